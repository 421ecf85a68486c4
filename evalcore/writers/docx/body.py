"""A document's blocks as Word's paragraphs and tables."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from docx.oxml.shape import CT_Inline
from docx.shared import Emu
from PIL import Image as Bitmap

from evalcore.document.blocks import (
    Block,
    Definitions,
    Divider,
    Document,
    Facts,
    Figure,
    Footnote,
    Group,
    Heading,
    Item,
    ItemList,
    Paragraph,
    ParagraphStyle,
    Preformatted,
    Table,
    Text,
    plain,
)
from evalcore.writers.docx import catalogue
from evalcore.writers.docx.elements import EMU_PER_TWIP, Element, W, printable, put, value, w, words
from evalcore.writers.docx.numbering import LEVELS, LIST_STEP, UNNUMBERED, Numbering, numbered
from evalcore.writers.docx.package import LONGEST_PROPERTY, WordPackage
from evalcore.writers.docx.plots import DPI
from evalcore.writers.docx.styles import Styles
from evalcore.writers.docx.tables import Tables
from evalcore.writers.docx.template import DRAWN_WIDTH, Image, Template
from evalcore.writers.docx.text import Bookmarks, Look, Runs
from evalcore.writers.docx.widths import Ruler

_PARAGRAPHS: dict[ParagraphStyle, str] = {
    "aside": "Report Aside",
    "alert": "Report Alert",
    "slot": "Report Placeholder",
    "verdict met": "Report Verdict Met",
    "verdict caution": "Report Verdict Caution",
    "verdict missed": "Report Verdict Missed",
}
_ABREAST = {"full": 1, "half": 2, "third": 3}
#: The share of the page's height that a plot may take, so that its caption fits under it.
_TALLEST = 0.85
#: In twips.
_ROOMY = 100


@dataclass(frozen=True)
class Surroundings:
    """What a block stands in."""

    runs: Runs
    #: The style of a plain paragraph here.
    style: str = "Body Text"
    is_authored: bool = False
    #: How many lists it is in.
    depth: int = 0
    #: Whether a heading here may have a number, such as 3.1, if its style gives one.
    numbers_headings: bool = False


class Body:
    def __init__(
        self,
        document: Document,
        template: Template,
        package: WordPackage,
        plots: Mapping[str, bytes],
    ) -> None:
        self.styles, self.page = Styles(template), template.page
        self.numbering = Numbering(template.numbering, self.styles)
        self.bookmarks = Bookmarks(document)
        self.runs = Runs(self.styles, self.bookmarks, package.body, self._footnote)
        self._in_footnotes = Runs(self.styles, self.bookmarks, package.footnotes)
        self._ruler, self._plots = Ruler(self.styles), plots
        names = [style.name for style in catalogue.STYLES]
        #: The styles that keep their distance from a table above them.
        self._roomy = {self.styles.id(n) for n in names if self.styles.space_before(n) >= _ROOMY}

    def blocks(self, blocks: Sequence[Block], place: Surroundings) -> list[Element]:
        return [element for block in blocks for element in self._block(block, place)]

    def spaced(self, elements: Sequence[Element]) -> Iterator[Element]:
        """Word joins two tables that touch, and a table has no space of its own below it."""
        for element, after in zip(elements, [*elements[1:], None], strict=False):
            yield element
            if element.tag == W + "tbl" and (
                after is None or after[0][0].get(W + "val") not in self._roomy
            ):
                yield self.runs.paragraph("Report Table End", [])

    def _block(self, block: Block, place: Surroundings) -> Iterator[Element]:
        tables = Tables(place.runs, self._ruler, self.page.text_width)
        match block:
            case Paragraph():
                style = _PARAGRAPHS.get(block.style, place.style)
                indent = None
                if style == "List Continue" and place.depth > 1:
                    indent = w("ind", left=LIST_STEP * min(place.depth, LEVELS))
                yield self._paragraph(style, block.content, place, indent)
            case Heading():
                yield self._heading(block, place)
            case ItemList():
                yield from self._list(block, place)
            case Definitions() if block.items:
                yield tables.definitions(block)
            case Facts() if block.items:
                yield tables.facts(block)
            case Preformatted():
                yield self._preformatted(block.text, place)
            case Divider():
                yield place.runs.paragraph("Report Rule", [])
            case Group():
                yield from self._group(block, place)
            case Table():
                yield from self._table(block, tables, place)
            case Figure():
                yield from self._figure(block, place.runs)

    def _paragraph(
        self, style: str, text: Text, place: Surroundings, *own: Element | None
    ) -> Element:
        style = _style(style, place)
        return place.runs.paragraph(style, place.runs.of(text, Look(style)), *own)

    def _heading(self, heading: Heading, place: Surroundings) -> Element:
        style = f"heading {min(max(heading.level - 1, 1), 5)}"
        has_number = value(self.styles.find(style, "w:pPr//w:numId")) not in (None, "0")
        keeps_it = place.numbers_headings and heading.level > 2
        number = numbered(UNNUMBERED) if has_number and not keeps_it else None
        paragraph = self._paragraph(style, heading.content, place, number)
        paragraph[1:] = self.bookmarks.around(heading.id, paragraph[1:])
        return paragraph

    def _list(self, items: ItemList, place: Surroundings) -> Iterator[Element]:
        level = min(place.depth, LEVELS - 1)
        if items.style == "findings":
            style, series = "Report Finding", None
        elif items.start is None:
            style, series = "List Bullet", self.numbering.bullets
        else:
            style = "Bibliography" if items.style == "papers" else "List Number"
            series = self.numbering.counting(items.start, level)
        inside = replace(place, style="List Continue", depth=place.depth + 1)
        for item in items.items:
            text, rest = _first_paragraph(item)
            first = self._paragraph(style, text, place, numbered(series, level) if series else None)
            first[1:] = self.bookmarks.around(item.id, first[1:])
            yield first
            yield from self.blocks(rest, inside)

    def _preformatted(self, text: str, place: Surroundings) -> Element:
        lines = text.rstrip("\n").expandtabs(4).split("\n")
        runs = [w("r", w("br") if n else None, words(line)) for n, line in enumerate(lines)]
        return place.runs.paragraph(_style("Report Code", place), runs)

    def _group(self, group: Group, place: Surroundings) -> list[Element]:
        if group.style == "authored":
            return self.blocks(group.blocks, replace(place, is_authored=True))
        if group.style == "quotation":
            return self.blocks(group.blocks, replace(place, style="Quote"))
        signed = [
            replace(each, layout=("signatures",)) if isinstance(each, Table) else each
            for each in group.blocks
        ]
        elements = self.blocks(signed, place)
        for paragraph in elements[:-1]:
            if paragraph.tag == W + "p":
                put(paragraph[0], w("keepNext"))
        return elements

    def _table(self, table: Table, tables: Tables, place: Surroundings) -> Iterator[Element]:
        if table.caption:
            label = self._label("Table", table.number, f"table {table.id}", place.runs, "caption")
            text = place.runs.of([" ", *table.caption], Look("caption"))
            yield place.runs.paragraph("caption", [*label, *text], w("keepNext"))
        if table.rows:
            style = "Report Tight Table" if "tight" in table.layout else "Report Table"
            about = printable(plain(table.caption))[:LONGEST_PROPERTY]
            yield tables.table(table, "Report Author Table" if place.is_authored else style, about)
        if table.notes:
            yield self._paragraph("Report Table Note", table.notes, place)

    def _figure(self, figure: Figure, runs: Runs) -> Iterator[Element]:
        """Plots keep their printed size unless the page is too small for it."""
        rows: list[list[Element]] = []
        size = ""
        for plot in figure.pictures:
            png = self._plots[plot.svg]
            height = size_of(png)[1] / DPI * 1440
            scale = min(
                1, self.page.text_width / DRAWN_WIDTH, self.page.text_height * _TALLEST / height
            )
            if plot.size != size or len(rows[-1]) == _ABREAST[size]:
                rows.append([])
            size = plot.size
            rows[-1].append(picture(png, plot.file, plot.alt, DPI / scale, runs))
        for row in rows:
            # Many rows may break between pages.
            kept = w("keepNext") if len(rows) <= 2 or row is rows[-1] else None
            yield runs.paragraph("Report Figure", row, kept)
        look = Look("Report Figure Caption")
        caption = [
            *self._label("Figure", figure.number, "", runs, look.paragraph),
            *runs.of([" ", *figure.title] if figure.title else [], look.within("Report Label")),
            *runs.of([" ", *figure.caption], look),
        ]
        yield runs.paragraph(look.paragraph, caption, w("keepNext", val=0))

    def _label(self, kind: str, number: int, place: str, runs: Runs, style: str) -> list[Element]:
        look = Look(style, ("Report Label",))
        field = runs.field(rf"SEQ {kind} \* ARABIC", str(number), look)
        marked = self.bookmarks.around(place, field)
        return [*runs.of([f"{kind} "], look), *marked, *runs.of(["."], look)]

    def _footnote(self, note: Footnote) -> int:
        runs, look = self._in_footnotes, Look("footnote text")
        text, rest = _first_paragraph(Item(note.blocks))
        mark = runs.run(w("footnoteRef"), look.within("footnote reference"))
        first = runs.paragraph(look.paragraph, [mark, *runs.of([" ", *text], look)])
        others = self.spaced(self.blocks(rest, Surroundings(runs, look.paragraph)))
        number = len(runs.story.root) + 1
        runs.story.root.append(w("footnote", first, *others, id=number))
        return number


def picture(png: bytes, name: str, alt: str, dpi: float, runs: Runs) -> Element:
    width, height = (Emu(round(pixels / dpi * 1440 * EMU_PER_TWIP)) for pixels in size_of(png))
    known_as = runs.story.refer(Image(png))
    inline = CT_Inline.new_pic_inline(0, known_as, printable(name), width, height)
    inline.docPr.set("descr", printable(alt))
    # Without these, LibreOffice leaves room at each side, and two plots do not fit a line.
    inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
    return w("r", w("drawing", inline))


def size_of(png: bytes) -> tuple[int, int]:
    with Bitmap.open(io.BytesIO(png)) as image:
        return image.size


def _style(name: str, place: Surroundings) -> str:
    return catalogue.authored(name) if place.is_authored and name in catalogue.AUTHORED else name


def _first_paragraph(item: Item) -> tuple[Text, Sequence[Block]]:
    """The text that stands beside a bullet or a footnote's number, and the blocks after it."""
    if item.blocks and isinstance(first := item.blocks[0], Paragraph):
        return first.content, item.blocks[1:]
    return [], item.blocks
