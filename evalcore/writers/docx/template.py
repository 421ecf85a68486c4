"""All that a Word document has before it has any text: styles, page, headers and footers."""

from dataclasses import dataclass, field
from typing import Literal

from evalcore.writers.docx.elements import Element, w

Edge = Literal["header", "footer"]
#: The pages that a header or a footer is for.
Pages = Literal["default", "first", "even"]
#: The 160 mm that plots are drawn for, in twips.
DRAWN_WIDTH = 9071


@dataclass(frozen=True)
class PageSetup:
    """In twips. A header and a footer are at their distance from the paper's edge."""

    width: int
    height: int
    top: int
    bottom: int
    left: int
    right: int
    header: int = 624
    footer: int = 624
    gutter: int = 0

    @property
    def text_width(self) -> int:
        return self.width - self.left - self.right - self.gutter

    @property
    def text_height(self) -> int:
        # A negative margin is one that a tall header does not push back.
        return self.height - abs(self.top) - abs(self.bottom)


PAPERS = {
    "a4": PageSetup(11906, 16838, top=1361, bottom=1247, left=1417, right=1418),
    "letter": PageSetup(12240, 15840, top=1247, bottom=1134, left=1584, right=1585),
}


@dataclass(frozen=True)
class Image:
    content: bytes
    extension: Literal["png", "emf", "wmf"] = "png"


@dataclass
class Story:
    """A flow of text that is a part of its own: the body, the footnotes, a header or a footer."""

    root: Element
    #: The pictures and addresses that it uses, by the id that it knows them by.
    targets: dict[str, Image | str] = field(default_factory=dict)

    def refer(self, target: Image | str) -> str:
        # Those of the form rId1 are left to the parts that the package relates to it.
        name = f"target{len(self.targets) + 1}"
        self.targets[name] = target
        return name


@dataclass
class Template:
    page: PageSetup
    styles: Element = field(default_factory=lambda: w("styles"))
    numbering: Element = field(default_factory=lambda: w("numbering"))
    theme: Element | None = None
    #: Those that can appear on a page.
    pages: tuple[Pages, ...] = ("default", "first")
    margins: dict[tuple[Edge, Pages], Story] = field(default_factory=dict)
