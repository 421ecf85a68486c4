"""Where the author's text goes. None of it is dropped."""

from collections.abc import Collection
from typing import get_args

from markupsafe import Markup

from evalcore.document.blocks import Block
from evalcore.document.markup import read_blocks
from evalcore.report.author_slots import SLOTS
from evalcore.report.extension import Context, SectionPlan
from evalcore.report.guidance import GUIDANCE
from evalcore.study.dossier import Topic


def marked(context: Context, name: str) -> Markup:
    """The author's text for a section or a topic, marked as theirs; or nothing."""
    text = context.authored.text.get(name)
    return (
        Markup() if text is None else Markup('<div class="authored">{}</div>').format(Markup(text))
    )


def blocks(context: Context, name: str) -> list[Block]:
    return read_blocks(marked(context, name))


def topics(context: Context) -> list[str]:
    """The parts of the study's description that are written or, in a draft, still wanted."""
    dossier, wanted = context.study.submission, set(context.authored.text)
    for name in dossier.guidance if dossier and context.is_draft else ():
        wanted |= {answer[1:] for answer in GUIDANCE[name][1].values() if answer.startswith("+")}
    return [topic for topic in get_args(Topic) if topic in wanted]


def notes_section(context: Context, sections: Collection[str]) -> list[SectionPlan]:
    """For the text of parts that the report lacks, if there is any."""
    placed = {*sections, *(get_args(Topic) if "study" in sections else ())}
    if not context.result.failed:
        placed.add("summary")
    headings = {
        name: SLOTS[name].heading if name in SLOTS else name.replace("_", " ").capitalize()
        for name in context.authored.text
        if name not in placed
    }
    plan = SectionPlan("notes", "The author’s notes", 720, lambda _: {"headings": headings})
    return [plan] if headings else []
