"""tables.xlsx: the report's tables as printed, then the data tables at full precision."""

import datetime
import io
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any

import xlsxwriter

from evalcore.results.queries import Record

#: A longer table is left to its CSV file.
MOST_ROWS = 100_000


@dataclass
class _Exhibit:
    """A table, or a figure with its files as rows."""

    is_table: bool
    caption: str = ""
    notes: str = ""
    rows: list[list[str]] = field(default_factory=list)


class _Exhibits(HTMLParser):
    """Reads them back from the page, so that the workbook cannot differ from it."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.found: list[_Exhibit] = []
        self._current: _Exhibit | None = None
        self._text: list[str] = []
        self._part: str | None = None
        self._span = 1
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        kind = (given.get("class") or "").partition(" ")[0]
        if tag == "figure" or kind == "exhibit":
            self._current = _Exhibit(is_table=tag != "figure")
            self.found.append(self._current)
        elif kind == "authored" or tag == "section":
            self._current = None
        if not self._current:
            return
        if tag == "img":
            self._current.rows.append([given.get("data-file") or ""])
        elif tag == "tr":
            self._current.rows.append([])
        elif tag in ("th", "td", "figcaption") or (tag == "p" and kind in ("caption", "notes")):
            self._text, self._part = [], {"p": kind, "figcaption": "caption"}.get(tag, "cell")
            self._span = int(given.get("colspan") or 1)
        else:
            self._text.append({"sup": " [", "p": " "}.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self._text.append(data)

    def handle_endtag(self, tag: str) -> None:
        self._text.append("]" * (tag == "sup"))
        ends = ("th", "td") if self._part == "cell" else ("p", "figcaption")
        if self._current and self._part and tag in ends:
            text = " ".join("".join(self._text).split())
            if self._part == "cell":
                self._current.rows[-1] += [text, *[""] * (self._span - 1)]
            else:
                setattr(self._current, self._part, text)
            self._part = None


def make_workbook(page: str, tables: dict[str, list[Record]], date: datetime.date | None) -> bytes:
    out = io.BytesIO()
    text_stays_text = {"strings_to_formulas": False, "strings_to_urls": False}
    book = xlsxwriter.Workbook(out, {"in_memory": True, **text_stays_text})
    created = datetime.datetime.combine(date or datetime.date(1980, 1, 1), datetime.time())
    book.set_properties({"created": created})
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

    exhibits = _Exhibits(page).found
    printed = {f"Table {n}": each for n, each in enumerate((e for e in exhibits if e.is_table), 1)}
    contents = [["Sheet or files", "Holds"], *([name, e.caption] for name, e in printed.items())]
    contents += [
        [", ".join(row[0] for row in e.rows), e.caption] for e in exhibits if not e.is_table
    ]
    contents += [
        [name if len(rows) <= MOST_ROWS else f"tables/{name}.csv", "Data at full precision."]
        for name, rows in tables.items()
    ]
    sheet("Contents", contents, style=wrapped)
    for name, exhibit in printed.items():
        made = sheet(name, exhibit.rows, top=1, style=wrapped)
        made.write_string(0, 0, exhibit.caption, bold)
        made.write_string(len(exhibit.rows) + 2, 0, exhibit.notes)
    for name, rows in tables.items():
        if len(rows) <= MOST_ROWS:
            sheet(name, [list(rows[0]), *(list(row.values()) for row in rows)])
    book.close()
    return out.getvalue()
