"""Excel workbooks. A cell is the value that is stored, not the rounded one that is shown."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from evalcore.data.column import Table, Wanted, check_size, from_cells, no_rows
from evalcore.data.header import HEAD, Header, best_header, find_header
from evalcore.errors import InputError, listed, suggestion
from evalcore.study.fields import plain
from evalcore.study.files import check_unpacked

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


def read_workbook(
    content: bytes, source: str, wanted: Wanted | None, sheet: str | None, packed: int
) -> Table:
    """The columns of the named sheet, or else of the one sheet that holds them."""
    try:
        _check_archive(content, source, packed)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        found = list(_headers(book, _sheet_names(book, sheet, source), wanted, source))
    except InputError:
        raise
    except (*_DAMAGE, ValueError) as error:
        raise InputError(
            f"{source} cannot be read as an xlsx workbook ({error}). Save the table again, in a "
            "workbook of its own or as CSV."
        ) from None
    complete = [each.name for header, each in found if header.complete]
    if len(complete) > 1:
        raise InputError(
            f"{source}: the sheets {listed(complete)} each hold the plan's columns. Name one, "
            "like `read: {sheet: NAME}`."
        )
    header, chosen = best_header(found, source)
    place = f"{source}, sheet {chosen.name!r}" if len(book.sheet_names) > 1 else source
    return _read_sheet(chosen, header, place, wanted)


def _check_archive(content: bytes, source: str, packed: int) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()), packed, source)
        # This also shows that no member is larger than it says.
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged!r} is damaged")


def _sheet_names(book: CalamineWorkbook, named: str | None, source: str) -> list[str]:
    names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if named is None or len(names) == 1:
        return names
    if chosen := [name for name in names if plain(name) == plain(named)]:
        return chosen
    raise InputError(f"{source}: read.sheet: there is no {named!r}. {suggestion(named, names)}")


def _headers(
    book: CalamineWorkbook, names: list[str], wanted: Wanted | None, source: str
) -> Iterator[tuple[Header, CalamineSheet]]:
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        head = [list(map(_heading, cells)) for cells in islice(_rows(sheet), HEAD)]
        if header := find_header(head, wanted, source):
            yield header, sheet


def _heading(cell: Any) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    """From row 1, and from the first column in use. An error such as #DIV/0! is not a blank."""
    return sheet.iter_rows(preserve_errors=True) if sheet.start else iter(())


def _read_sheet(sheet: CalamineSheet, header: Header, source: str, wanted: Wanted | None) -> Table:
    check_size(sheet.total_height, source)
    layout = header.layout(wanted, source)
    layout.refuse_data_in(header.titles, source)
    above = len(header.titles) + 1
    numbers = []
    columns: dict[int, list[Any]] = {at: [] for at in layout.positions.values()}
    for number, cells in enumerate(islice(_rows(sheet), above, None), start=above + 1):
        if cells.count("") < len(cells) and any(str(cell).strip() for cell in cells):
            numbers.append(number)
            for at, column in columns.items():
                column.append(cells[at])
    if not numbers:
        raise no_rows(source)
    rows = np.array(numbers)
    # Cells merged down a column show one value in every row, but store it only in the first.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        merged = columns.get(left - (sheet.start or (0, 0))[1])
        first, end = map(int, np.searchsorted(rows, [top + 1, bottom + 2]))
        if merged and first < end and rows[first] == top + 1:
            merged[first:end] = [merged[first]] * (end - first)
    return {
        name: from_cells(source, name, columns.pop(at), rows)
        for name, at in layout.positions.items()
    }
