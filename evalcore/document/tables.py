"""Building a table row by row. Its caption and its note are wording, and come from a template."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from evalcore.document.blocks import (
    Cell,
    CellStyle,
    Inline,
    Layout,
    Row,
    RowGroup,
    RowStyle,
    Span,
    Table,
    Text,
    plain,
)
from evalcore.document.numbering import Mentions

#: A table of more rows may break between pages, since it would leave most of one empty.
_MOST_ROWS, _MOST_TIGHT_ROWS = 11, 18


def detail(text: object) -> Text:
    """Grey words after others, or nothing for none."""
    return [" ", Span("detail", [str(text)])] if text else []


def heading(*content: Inline, styles: tuple[CellStyle, ...] = (), span: int = 1) -> Cell:
    return Cell(list(content), is_heading=True, styles=styles, span=span)


def cell(*content: Inline, styles: tuple[CellStyle, ...] = ()) -> Cell:
    return Cell(list(content), styles=styles)


def text_cell(*content: Inline) -> Cell:
    return Cell(list(content), styles=("text",))


def figure_cell(
    *content: Inline, value: float | None = None, styles: tuple[CellStyle, ...] = ()
) -> Cell:
    return Cell(list(content), value, styles=("figure", *styles))


def count_cell(count: int | None, lacking: str = "–") -> Cell:
    return figure_cell(lacking if count is None else f"{count:,}", value=count)


def blanks(count: int) -> list[Cell]:
    return [Cell() for _ in range(count)]


class TableBuilder:
    def __init__(self, name: str, *layout: Layout) -> None:
        self._table = Table(name, [], [], layout)
        self._notes = Mentions()
        self._labels: list[str] = []

    def head(
        self,
        texts: Iterable[str | None],
        figures: Iterable[str | None] = (),
        labels: Mapping[str, str] | None = None,
    ) -> "TableBuilder":
        """Columns of text, then of figures; None is no column. `labels` are short for a phone."""
        cells = [heading(each) for each in texts if each is not None]
        cells += [heading(each, styles=("figure",)) for each in figures if each is not None]
        return self.head_row(cells, labels)

    def head_row(
        self, cells: Sequence[Cell], labels: Mapping[str, str] | None = None
    ) -> "TableBuilder":
        self._table.head.append(Row(list(cells)))
        names = (plain(each.content) for each in cells)
        self._labels = [(labels or {}).get(name, name) for name in names]
        return self

    def group(self, *title: Inline, together: bool = False) -> None:
        """Begins a group of rows, under a title if one is given."""
        rows = [Row([heading(*title, span=len(self._labels))], ("heading",))] if title else []
        self._table.body.append(RowGroup(rows, together))

    def row(self, *cells: Cell, styles: Iterable[RowStyle | None] = ()) -> None:
        if not self._table.body:
            self.group()
        if "stack" in self._table.layout:
            for each, label in zip(cells, self._labels, strict=True):
                if each.content and not each.is_heading:
                    each.label = each.label or label
        self._table.body[-1].rows.append(Row(list(cells), tuple(filter(None, styles))))

    def letter(self, note: str) -> str:
        """The mark of a note under the table."""
        return self._notes.letter(note)

    def done(self) -> Table:
        table, notes = self._table, Text()
        for note in self._notes.items:
            notes += [" "] * bool(notes)
            notes += [Span("superscript", [self._notes.letter(note)]), f"\u00a0{note}"]
        most = _MOST_TIGHT_ROWS if "tight" in table.layout else _MOST_ROWS
        if len(table.rows) > most and "long" not in table.layout:
            table = replace(table, layout=(*table.layout, "long"))
        return replace(table, notes=notes)
