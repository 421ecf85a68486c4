"""CSV and TSV. The plan names the columns, so the header is the row that holds them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

import numpy as np
import pyarrow as pa

from evalcore.data.column import Column, Table, check_size, locate, plain
from evalcore.errors import InputError

DELIMITERS = ",\t;| "
MOST_ROWS_ABOVE_HEADER = 100
#: Rows of a larger batch would live long enough to set off the garbage collector.
_BATCH = 512
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*(e[+-]?\d+)?%?", re.IGNORECASE)

# Cells of unused columns, such as notes or embeddings, may be longer than the default allows.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class _Header:
    cells: list[str]
    delimiter: str
    #: The rows above it, and how many lines they and it take.
    titles: list[list[str]]
    lines: int


@dataclass(frozen=True)
class _Layout:
    """Where the plan's columns are in a row, and how many cells a row has."""

    positions: dict[str, int]
    least: int
    most: int

    def fits(self, cells: list[str]) -> bool:
        return len(cells) >= self.least and not "".join(cells[self.most :]).strip()

    def looks_like_data(self, cells: list[str]) -> bool:
        needed = [cells[at].strip() for at in self.positions.values()] if self.fits(cells) else []
        return any(_NUMBER.fullmatch(cell) for cell in needed) and sum(map(bool, needed)) > 1


def read_delimited(text: str, source: str, names: Sequence[str]) -> Table:
    """The named columns as text. Titles and empty rows are skipped; no other row ever is."""
    content = text.encode()
    header = _find_header(content, source, names)
    layout = _layout(content, header, locate(header.cells, names, source))
    for number, cells in enumerate(header.titles, start=1):
        if layout.looks_like_data(cells):
            raise InputError(
                f"{source}, row {number}: this looks like data, but is above the header. Move the "
                "header to the top, or remove the row."
            )

    chunks: dict[str, list[pa.Array]] = {name: [] for name in names}
    kept, ragged = [], []
    for numbers, batch in _batches(content, header, layout, source):
        if set(map(len, batch)) != {layout.most}:
            pairs = zip(numbers, batch, strict=True)
            ragged += [f"row {n} has {len(cells)}" for n, cells in pairs if not layout.fits(cells)]
        if ragged:
            continue
        kept.append(np.array(numbers))
        for name, at in layout.positions.items():
            chunks[name].append(pa.array(list(map(itemgetter(at), batch)), pa.large_string()))
    if ragged:
        more = f" and {len(ragged) - 8:,} more rows differ" if len(ragged) > 8 else ""
        raise InputError(
            f"{source}: the header has {len(header.cells)} cells, but {', '.join(ragged[:8])}"
            f"{more}. Give each column a name and each row all its cells, and put quotes around "
            f"any cell that holds {header.delimiter!r}."
        )
    if not kept:
        raise InputError(f"{source} has a header but no rows. Export the data again.")
    rows = np.concatenate(kept)
    return {
        name: Column(source, name, pa.concat_arrays(chunks.pop(name)), rows, header.delimiter)
        for name in names
    }


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _find_header(content: bytes, source: str, names: Sequence[str]) -> _Header:
    """The first row that holds all the names or, to explain what is missing, the most of them."""
    wanted = {plain(name) for name in names}
    candidates = []
    for delimiter in DELIMITERS:
        head = islice(_lines(content), 2 * MOST_ROWS_ABOVE_HEADER)
        reader = csv.reader(head, delimiter=delimiter, skipinitialspace=True)
        titles: list[list[str]] = []
        for cells in islice(reader, MOST_ROWS_ABOVE_HEADER + 1):
            header = _Header(cells, delimiter, titles, reader.line_num)
            titles = [*titles, cells]
            found = len(wanted & set(map(plain, cells)))
            if found == len(wanted):
                return header
            if "".join(cells).strip():
                candidates.append(((found, delimiter != " ", len(cells), -len(titles)), header))
    if not candidates:
        raise InputError(f"{source} is empty. Export the data again.")
    return max(candidates, key=itemgetter(0))[1]


def _layout(content: bytes, header: _Header, positions: dict[str, int]) -> _Layout:
    """R's write.table starts each row with a quoted number that has no cell in the header."""
    last, first = [*islice(_lines(content), header.lines - 1, header.lines + 1), ""][:2]
    cells = next(csv.reader([first], delimiter=header.delimiter), [])
    extra = len(cells) == len(header.cells) + 1 and bool(cells[-1].strip())
    shift = int(extra and last.rstrip().endswith('"') and bool(re.match(r'"\d+"', first)))
    named = max(at for at, cell in enumerate(header.cells, start=1) if cell.strip())
    shifted = {name: at + shift for name, at in positions.items()}
    return _Layout(shifted, named + shift, len(header.cells) + shift)


def _batches(
    content: bytes, header: _Header, layout: _Layout, source: str
) -> Iterator[tuple[list[int], list[list[str]]]]:
    """The rows that are not empty, with their numbers as a spreadsheet counts them."""
    lines, delimiter = islice(_lines(content), header.lines, None), header.delimiter
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    numbers: list[int] = []
    batch: list[list[str]] = []
    number = above = ahead = len(header.titles) + 1
    try:
        for number, cells in enumerate(reader, start=above + 1):
            if number - reader.line_num != ahead:
                # This row spans lines. Two stray quotes, such as ditto marks, do that too.
                ahead = number - reader.line_num
                spanned = (line.split(delimiter) for line in delimiter.join(cells).splitlines())
                if sum(map(layout.looks_like_data, spanned)) > 1:
                    raise _stray_quote(source, number)
            if (cells and cells[0].strip()) or "".join(cells).strip():
                numbers.append(number)
                batch.append(cells)
                if len(batch) == _BATCH:
                    check_size(number - above, source)
                    yield numbers, batch
                    numbers, batch = [], []
    except csv.Error:
        raise _stray_quote(source, number + 1) from None
    if batch:
        yield numbers, batch


def _stray_quote(source: str, row: int) -> InputError:
    return InputError(
        f"{source}, row {row}: a quotation mark is not closed at the end of its cell. Put quotes "
        'around the whole cell, and write "" for a quotation mark inside it.'
    )
