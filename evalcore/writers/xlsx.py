"""tables.xlsx: a document's tables as printed, then the data tables at full precision."""

import datetime
import io
from collections.abc import Mapping, Sequence
from typing import Any

import xlsxwriter

from evalcore.document.blocks import Cell, Document, Figure, Table, Text, plain, walk

#: A longer table is left to its CSV file.
MOST_ROWS = 100_000
#: By name, each table's rows, which all have the same columns.
DataTables = Mapping[str, Sequence[Mapping[str, Any]]]


def _words(*texts: Text) -> str:
    return " ".join(" ".join(plain(text, marks=" [{}]") for text in texts).split())


def _columns(cell: Cell) -> list[str]:
    return [_words(cell.content, *cell.paragraphs), *[""] * (cell.span - 1)]


def _caption(exhibit: Table | Figure) -> str:
    title = exhibit.title if isinstance(exhibit, Figure) else []
    return _words([f"{exhibit.kind.capitalize()} {exhibit.number}."], title, exhibit.caption)


def write_xlsx(document: Document, data: DataTables) -> bytes:
    out = io.BytesIO()
    text_stays_text = {"strings_to_formulas": False, "strings_to_urls": False}
    book = xlsxwriter.Workbook(out, {"in_memory": True, **text_stays_text})
    day = document.date[0] if document.date else "1980-01-01"
    book.set_properties({"created": datetime.datetime.fromisoformat(day)})
    bold, head = book.add_format({"bold": True}), book.add_format({"bold": True, "bottom": 1})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})

    def sheet(name: str, rows: list[list[Any]], top: int = 0, style: Any = None) -> Any:
        made = book.add_worksheet(name)
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                if value is not None and value != "":
                    write = made.write_string if isinstance(value, str) else made.write
                    write(top + number, column, value, style if number else head)
        made.freeze_panes(top + 1, 0)
        for column in range(max(map(len, rows))):
            longest = max(len(str(row[column])) for row in rows[:200] if column < len(row))
            made.set_column(column, column, min(longest + 2, 90 if name == "Contents" else 45))
        return made

    nodes = list(walk(document.blocks))
    tables = {f"Table {t.number}": t for t in nodes if isinstance(t, Table) and t.number}
    contents = [["Sheet or files", "Holds"], *([name, _caption(t)] for name, t in tables.items())]
    contents += [
        [", ".join(picture.file for picture in figure.pictures), _caption(figure)]
        for figure in nodes
        if isinstance(figure, Figure)
    ]
    contents += [
        [name if len(rows) <= MOST_ROWS else f"tables/{name}.csv", "Data at full precision."]
        for name, rows in data.items()
    ]
    sheet("Contents", contents, style=wrapped)
    for name, table in tables.items():
        printed = [[text for cell in row.cells for text in _columns(cell)] for row in table.rows]
        made = sheet(name, printed, top=1, style=wrapped)
        made.write_string(0, 0, _caption(table), bold)
        made.write_string(len(printed) + 2, 0, _words(table.notes))
    for name, rows in data.items():
        if len(rows) <= MOST_ROWS:
            sheet(name, [list(rows[0]), *(list(row.values()) for row in rows)])
    book.close()
    return out.getvalue()
