"""The text of the study file that `evalcore init` writes."""

import re
import sys
from collections.abc import Iterator, Sequence

import yaml

from evalcore import resources
from evalcore.cases.proposal import Profile, Proposal
from evalcore.errors import InputError
from evalcore.files.dates import dates
from evalcore.study.fields import label_form
from evalcore.study.keys import Read

_ROLES = {
    "case": "identifies each case",
    "subject": "the patient or customer; intervals then allow for their several cases",
    "split": "train, tune or test; without it every row is test",
    "site": "where the case comes from",
    "date": "when the case arose",
    "fingerprint": "a digest of the case's content, to find copies",
    "weight": "sampling weights",
    "classifier": "the name of the classifier that the row is of",
}
_DIRECTION = "or lower, if low scores suggest the positive class; it is never inferred"
_DECLARATIONS = [
    ("# threshold: 0.5", "or a rule, like {specificity: 0.9, split: tune}"),
    ("# developed_on: {feature_selection: train, fitting: train, threshold: tune}", ""),
    ("# parameters: 30", "the number of input features or fitted parameters"),
]

#: A line of YAML, and the comment after it.
Line = tuple[str, str]


def study_text(
    proposal: Proposal, paths: list[str], splits: list[str], positive: list[str], read: Read
) -> str:
    """`splits` has each path's split, or is empty."""
    lines = _lines(proposal, paths, splits, positive, read)
    return "".join(f"{line}  # {note}\n" if note else f"{line}\n" for line, note in lines)


def _quoted(text: str) -> str:
    """One line of YAML that means this text to any reader, and is safe in a comment."""
    bare = re.fullmatch(r"[A-Za-z_](?:[\w./ -]*\w)?", text, re.ASCII)
    if bare and yaml.safe_load(text) == text:
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).strip()


def _list(texts: Sequence[str]) -> str:
    return _quoted(texts[0]) if len(texts) == 1 else f"[{', '.join(map(_quoted, texts))}]"


def _lines(
    proposal: Proposal, paths: list[str], splits: list[str], positive: list[str], read: Read
) -> Iterator[Line]:
    yield f"# yaml-language-server: $schema={resources.SCHEMA.as_uri()}", ""
    yield "# The columns are proposals, from their names and values. Check each one.", ""
    yield "title: Classifier evaluation", ""
    yield "# date: 2027-01-15", "printed on the report"
    yield "data:" if splits else f"data: {_list(paths)}", ""
    for split in dict.fromkeys(splits):
        yield (
            f"  {split}: {_list([p for p, s in zip(paths, splits, strict=True) if s == split])}",
            "",
        )
    yield from _truth(proposal.truth, positive)
    yield from _columns(proposal, read, by_file=bool(splits))
    yield "sampling: cohort", "or enriched, if the numbers in each class were fixed by design"
    yield from _classifiers(proposal)
    groups = [*proposal.subgroups, *filter(None, [proposal.roles.get("site")])]
    chosen = [p.name for p in groups if len(p.labels) > 1 and not _each_differs(p)]
    others = [p.name for p in proposal.spare if len(p.labels) > 1][:10]
    note = f"columns with few values: {_list(others)}" if others else ""
    yield f"\nsubgroups: {_list(chosen)}" if chosen else "\n# subgroups: [sex]", note
    yield "# Numbers need cuts, like {column: age, cuts: [40, 65]}.", ""
    if stated := read.model_dump(exclude_defaults=True):
        yield "\nread:", ""
        yield from ((f"  {key}: {_quoted(value)}", "") for key, value in stated.items())


def _each_differs(profile: Profile) -> bool:
    return profile.unique and profile.distinct > 10


def _truth(truth: Profile, positive: list[str]) -> Iterator[Line]:
    yield "\ntruth:", ""
    yield f"  column: {_quoted(truth.name)}", ""
    others = [x for x in truth.labels if label_form(x) not in map(label_form, positive)]
    if truth.zero_one and not positive:
        yield "  # 1 or true is the positive class.", ""
        return
    if positive:
        yield f"  positive: {_list(positive)}", ""
    else:
        yield "  positive:", f"TO CONFIRM: write here which of {_list(truth.labels)}"
    if len(others) > (1 if positive else 2):
        yield "  negative:", f"TO CONFIRM: which of {_list(others)}"
        yield "  exclude:", "any that are neither, such as unsure"


def _columns(proposal: Proposal, read: Read, *, by_file: bool) -> Iterator[Line]:
    yield "\ncolumns:", "each one enables hygiene checks"
    for role, meaning in _ROLES.items():
        profile = proposal.roles.get(role)
        if profile and role == "date" and not _readable_dates(profile, read):
            note = "its dates are unclear: also add read: {date_format: '%d/%m/%Y'} or the like"
            yield f"  # date: {_quoted(profile.name)}", note
        elif profile:
            yield f"  {role}: {_quoted(profile.name)}", meaning
        elif role != "classifier" and not (role == "split" and by_file):
            yield f"  # {role}:", meaning


def _readable_dates(profile: Profile, read: Read) -> bool:
    try:
        dates(profile.columns, read.date_format)
    except InputError:
        return False
    return True


def _classifiers(proposal: Proposal) -> Iterator[Line]:
    yield "\nclassifiers:", ""
    for number, (name, found) in enumerate(proposal.classifiers.items()):
        lines: list[Line] = []
        if isinstance(found, dict):
            pairs = (f"{_quoted(label)}: {_quoted(p.name)}" for label, p in found.items())
            lines.append((f"probabilities: {{{', '.join(pairs)}}}", ""))
        else:
            lines += [(f"score: {_quoted(found.name)}", ""), ("direction: higher", _DIRECTION)]
            if found.shares:
                lines.append(("# scale: probability", "if it is the positive class's probability"))
        yield f"  {_quoted(name)}:", ""
        for line, note in lines + _DECLARATIONS * (number == 0):
            yield f"    {line}", note * (number == 0)
    if others := [p.name for p in proposal.spare if p.numeric][:10]:
        yield f"  # Other columns of numbers: {_list(others)}", ""
