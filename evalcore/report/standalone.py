"""A page that is of no study, such as that of `evalcore diff`, from one template of wording."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evalcore.document.blocks import Block, Document, Heading, Section, plain
from evalcore.document.numbering import numbered
from evalcore.document.wording import Wording
from evalcore.results.format1 import Json
from evalcore.writers.html import write_html


@dataclass(frozen=True, kw_only=True)
class StandalonePage:
    #: The command that writes it.
    command: str
    #: Its wording, in which each `<h2>` begins a section.
    template: str
    #: A template of further CSS.
    style: str | None = None
    #: What stands above the title.
    kind: str
    title: str
    #: For the browser's tab and the head of each printed page, if the title will not do.
    short_title: str | None = None
    numbers_sections: bool = False

    def html(self, values: Mapping[str, Any], software: Json, run: str) -> str:
        summary, sections = self._divided(Wording().blocks(self.template, values))
        document = Document(
            title=self.title,
            kind=self.kind,
            date=None,
            logo=None,
            paper="a4",
            footer=f"evalcore {software['versions']['evalcore']} · run {run[:12]}",
            summary=summary,
            guide=[],
            sections=sections,
        )
        return write_html(
            numbered(document),
            "standalone/frame.html",
            page=self,
            short_title=self.short_title or self.title,
            # The stylesheet takes the paper from a study, and the footer from its provenance.
            study={"report": {"paper": document.paper}},
            provenance={"software": software, "run": run},
        )

    def _divided(self, blocks: list[Block]) -> tuple[list[Block], list[Section]]:
        summary: list[Block] = []
        sections: list[Section] = []
        for block in blocks:
            if isinstance(block, Heading) and block.level == 2:
                number = str(len(sections) + 1) if self.numbers_sections else ""
                sections.append(Section(block.id, number, plain(block.content), []))
            else:
                (sections[-1].blocks if sections else summary).append(block)
        return summary, sections
