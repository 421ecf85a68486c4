"""What a reader sees in a published page, figure, workbook or PDF, read back as text."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser

from evalcore.writers.docx.zipped import unpacked

_BLOCKS = {"p", "li", "dt", "dd", "th", "td", "figcaption", "h1", "h2", "h3", "div", "section"}
#: Marks and cross-references, which move with the layout, and what is no part of the text.
_PASSED_OVER = {"style", "title", "nav", "sup", "a", "pre"}


@dataclass(frozen=True)
class Block:
    """A paragraph or a cell. A cell's place is its table, its row's heading and its column."""

    section: str
    place: tuple[str, ...]
    classes: tuple[str, ...]
    text: str


@dataclass
class Page(HTMLParser):
    blocks: list[Block] = field(default_factory=list)
    #: By section, the classes and word of each verdict, status and light.
    badges: dict[str, list[str]] = field(default_factory=dict)
    images: list[str] = field(default_factory=list)
    #: What a PDF may repeat on any page: the title, and the headers of tables.
    repeated: list[str] = field(default_factory=list)
    #: The last preformatted text under provenance, which is the plan.
    plan: str = ""

    def __post_init__(self) -> None:
        super().__init__()
        self._open: list[str] = []
        self._text: list[str] = []
        self._classes: tuple[str, ...] = ()
        self._section = self._table = self._row = self._column = self._badge = ""

    @classmethod
    def of(cls, html: str) -> "Page":
        page = cls()
        page.feed(html)
        page._end_block("")
        return page

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        classes = tuple(given.get("class", "").split())
        if tag in _BLOCKS:
            self._end_block("")
            self._classes, self._column = classes, given.get("data-label", "")
        if tag == "pre" and self._section == "provenance":
            self.plan = ""
        if tag in (*_PASSED_OVER, "thead"):
            self._open.append(tag)
        elif tag == "section":
            self._section = given.get("id", "")
        elif tag == "table":
            self._table = given.get("aria-labelledby", "")
        elif tag == "tr":
            self._row = ""
        elif tag == "img":
            self.images.append(given.get("src", ""))
            self.blocks.append(Block(self._section, ("alt",), (), given.get("alt", "")))
        elif "status" in classes:
            self._badge = " ".join(classes)

    def handle_data(self, data: str) -> None:
        if self._badge:
            self.badges.setdefault(self._section, []).append(f"{data} ({self._badge})")
            self._badge = ""
        if {"title", "thead"}.intersection(self._open):
            self.repeated.append(data)
        if "pre" in self._open and self._section == "provenance":
            self.plan += data
        if _PASSED_OVER.isdisjoint(self._open):
            self._text.append(data)

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_block(tag)
        if self._open[-1:] == [tag]:
            self._open.pop()
        if tag == "table":
            self._table = self._row = ""

    def _end_block(self, tag: str) -> None:
        text = re.sub(r"\b(Table|Figure|section) \d+", r"\1", " ".join("".join(self._text).split()))
        if text and tag != "h2":
            place = self._table, self._row, self._column
            self.blocks.append(Block(self._section, place, self._classes, text))
        if tag == "th":
            self._row += text
        self._text, self._classes = [], ()


def exhibit_words(html: str) -> dict[str, list[str]]:
    """By the name that heads it, such as `Table 3`, all the words of a table or a figure."""
    tables = re.findall(
        r'(?s)<p class="caption".*?</table>\s*</div>\s*(?:<p class="notes">.*?</p>)?', html
    )
    found = {}
    for markup in (*tables, *re.findall(r"(?s)<figcaption>.*?</figcaption>", html)):
        marked = markup.replace("<sup>", " [").replace("</sup>", "]")
        words = unescape(re.sub(r"<[^>]*>", "", re.sub(r"<(t[dh]|p)\b", r" \g<0>", marked))).split()
        found[" ".join(words[:2]).rstrip(".")] = words
    return found


def page_text(content: bytes) -> list[str]:
    return [block.text for block in Page.of(content.decode()).blocks]


def figure_text(content: bytes) -> list[str]:
    return [unescape(each) for each in re.findall(r"<text\b[^>]*>([^<]*)", content.decode())]


def holds_only_its_parts(content: bytes) -> bool:
    """Of two zips in one file, one program may open the first and another the second."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
    # A part has a header of 30 bytes and an entry of 46 in the index, which ends with 22.
    due = 22 + sum(76 + 2 * len(each.filename.encode()) + each.compress_size for each in parts)
    return len(content) == due


def workbook_sheets(content: bytes) -> dict[str, dict[str, str]]:
    """By sheet and place, each cell that is not empty. One far cell would make a grid vast."""
    parts = {
        name: part.decode() for name, part in unpacked(content).items() if name.endswith(".xml")
    }
    strings = [
        unescape(re.sub(r"<[^>]*>", "", each))
        for each in re.findall(r"<si>(.*?)</si>", parts.get("xl/sharedStrings.xml", ""), re.DOTALL)
    ]
    sheets: dict[str, dict[str, str]] = {}
    for number, name in enumerate(re.findall(r'<sheet name="([^"]*)', parts["xl/workbook.xml"]), 1):
        cells = sheets.setdefault(name, {})
        xml = parts[f"xl/worksheets/sheet{number}.xml"]
        for place, kind, inside in re.findall(r'<c r="(\w+)"([^>]*)(?<!/)>(.*?)</c>', xml):
            if place in cells:
                raise ValueError(f"it has the cell {place} twice")
            value = re.sub(r"<[^>]*>", "", inside)
            cells[place] = strings[int(value)] if 't="s"' in kind else value
    return sheets


def workbook_text(content: bytes) -> list[str]:
    sheets = workbook_sheets(content).items()
    return [f"{name}!{place} {text}" for name, cells in sheets for place, text in cells.items()]


def pdf_pages(content: bytes) -> list[str]:
    """The text of each page, without the page numbers, which move with the fonts."""
    from pypdf import PdfReader

    numbers = re.compile(r"Page \d+ of \d+|(\s+\.){2,}\s*\d+$", re.MULTILINE)
    return [numbers.sub("", page.extract_text()) for page in PdfReader(io.BytesIO(content)).pages]
