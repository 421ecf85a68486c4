"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, islice
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from evalcore.errors import InputError
from evalcore.files.column import Column, Table, Wanted, check_size, no_rows
from evalcore.files.header import HEAD, Header, Layout, best_header, find_header
from evalcore.files.watch import by_position
from evalcore.inference.arrays import Ints

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = ",\t;| "
#: Rows of a larger batch would live long enough to set off the garbage collector.
_BATCH = 512

# Cells of unused columns, such as notes or embeddings, may be longer than the default allows.
csv.field_size_limit(2**31 - 1)


def read_delimited(text: str, source: str, wanted: Wanted | None) -> Table:
    """The columns as text. Titles and empty rows are skipped; no other row ever is."""
    content = text.encode()
    header, delimiter = best_header(_headers(content, source, wanted), source)
    reader = _reader(_lines(content), delimiter)
    lines = max(reader.line_num for _ in islice(reader, len(header.titles) + 1))
    layout = _past_row_names(header.layout(wanted, source), content, lines, delimiter)
    layout.refuse_data_in(header.titles, source)

    chunks: dict[str, list[pa.Array]] = {name: [] for name in layout.positions}
    watch = wanted.watch if wanted else None
    row_names = layout.most - len(header.cells)
    watched = by_position(header.cells[: layout.least - row_names], row_names)
    kept, ragged, differing = [], list[str](), 0
    for numbers, batch in _batches(content, header, lines, delimiter, layout, source):
        if set(map(len, batch)) != {layout.most}:
            pairs = zip(numbers, batch, strict=True)
            found = [f"row {n} has {len(cells)}" for n, cells in pairs if not layout.fits(cells)]
            ragged, differing = [*ragged, *found][:8], differing + len(found)
        if ragged:
            continue
        kept.append(numbers)
        if watch:
            watched = watch.see_rows(source, watched, batch)
        for name, at in layout.positions.items():
            chunks[name].append(pa.array(list(map(itemgetter(at), batch)), pa.large_string()))
    if ragged:
        more = f" and {differing - 8:,} more rows differ" if differing > 8 else ""
        raise InputError(
            f"{source}: the header has {len(header.cells)} cells, but {', '.join(ragged)}"
            f"{more}. Give each column a name and each row all its cells, and put quotes around "
            f"any cell that holds {delimiter!r}."
        )
    if not kept:
        raise no_rows(source)
    rows = np.concatenate(kept)
    return {
        name: Column(source, name, pa.concat_arrays(chunks.pop(name)), rows, delimiter)
        for name in layout.positions
    }


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _reader(lines: Iterator[str], delimiter: str, *, strict: bool = False) -> "Reader":
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _headers(content: bytes, source: str, wanted: Wanted | None) -> Iterator[tuple[Header, str]]:
    """The best header under each delimiter."""
    for delimiter in DELIMITERS:
        head = list(islice(_reader(islice(_lines(content), 2 * HEAD), delimiter), HEAD))
        if header := find_header(head, wanted, source):
            # Spaces are in many cells, so they are the delimiter only when nothing else fits.
            yield replace(header, unlikely=delimiter == " "), delimiter


def _past_row_names(layout: Layout, content: bytes, lines: int, delimiter: str) -> Layout:
    """R's write.table starts each row with a quoted name that has no cell in the header."""
    last, first = [*islice(_lines(content), lines - 1, lines + 1), ""][:2]
    cells = next(csv.reader([first], delimiter=delimiter), [])
    extra = len(cells) == layout.most + 1 and bool(cells[-1].strip())
    # Between commas, a decimal comma also gives a row one cell more.
    name = re.match(r'"\d+"' if delimiter == "," else '"', first)
    if not (extra and name and last.rstrip().endswith('"')):
        return layout
    shifted = {name: at + 1 for name, at in layout.positions.items()}
    return Layout(shifted, layout.least + 1, layout.most + 1)


def _batches(
    content: bytes, header: Header, lines: int, delimiter: str, layout: Layout, source: str
) -> Iterator[tuple[Ints, list[list[str]]]]:
    """The rows that are not empty, with their numbers as a spreadsheet counts them."""
    reader = _reader(islice(_lines(content), lines, None), delimiter, strict=True)
    first = start = len(header.titles) + 2
    while True:
        batch: list[list[str]] = []
        line, unclosed = reader.line_num, False
        try:
            batch.extend(islice(reader, _BATCH))
        except csv.Error:
            unclosed = True
        if reader.line_num - line > len(batch):
            for number, cells in enumerate(batch, start):
                if _swallows_rows(cells, delimiter, layout):
                    raise _stray_quote(source, number)
        if unclosed:
            raise _stray_quote(source, start + len(batch))
        if not batch:
            return
        numbers = np.arange(start, start := start + len(batch))
        check_size(start - first, source)
        if not (all(batch) and all(map(str.strip, map(itemgetter(0), batch)))):
            filled = [bool("".join(cells).strip()) for cells in batch]
            numbers, batch = numbers[filled], list(compress(batch, filled))
        if batch:
            yield numbers, batch


def _swallows_rows(cells: list[str], delimiter: str, layout: Layout) -> bool:
    """A cell may span lines. But two stray quotes, such as ditto marks, make one that does too."""
    spanned = re.split("\r\n?|\n", delimiter.join(cells))
    return len(spanned) > 1 and sum(layout.looks_like_data(s.split(delimiter)) for s in spanned) > 1


def _stray_quote(source: str, row: int) -> InputError:
    return InputError(
        f"{source}, row {row}: a quotation mark is not closed at the end of its cell. Put quotes "
        'around the whole cell, and write "" for a quotation mark inside it.'
    )
