"""CSV and TSV. The plan names the columns, so the header is the row that holds them."""

import csv
import io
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

# Cells of unused columns, such as notes or embeddings, may be longer than the default allows.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class _Header:
    cells: list[str]
    delimiter: str
    row: int
    lines: int


def read_delimited(text: str, source: str, names: Sequence[str]) -> Table:
    """The named columns as text. Empty rows are skipped; no other row ever is."""
    content = text.encode()
    header = _find_header(content, source, names)
    positions = locate(header.cells, names, source)
    lines = _lines(content)
    quoted = "".join(islice(lines, header.lines)).rstrip().endswith('"')
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)

    chunks: dict[str, list[pa.Array]] = {name: [] for name in names}
    kept, ragged = [], []
    shift: int | None = None
    for numbers, batch in _batches(reader, header.row + 1, source):
        if shift is None:
            shift = _row_names(batch[0], header, quoted)
        width = len(header.cells) + shift
        if set(map(len, batch)) != {width}:
            least = shift + max(at for at, cell in enumerate(header.cells, 1) if cell.strip())
            ragged += [
                f"row {number} has {len(cells)}"
                for number, cells in zip(numbers, batch, strict=True)
                if len(cells) < least or "".join(cells[width:]).strip()
            ]
        if ragged:
            continue
        kept.append(np.array(numbers))
        for name, at in positions.items():
            cells = list(map(itemgetter(at + shift), batch))
            chunks[name].append(pa.array(cells, pa.large_string()))
    if ragged:
        more = f" and {len(ragged) - 8:,} more rows differ" if len(ragged) > 8 else ""
        raise InputError(
            f"{source}: the header has {len(header.cells)} cells, but {', '.join(ragged[:8])}"
            f"{more}. Complete or remove those rows, and put quotes around any cell that holds "
            f"{header.delimiter!r}."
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
        for row, cells in enumerate(islice(reader, MOST_ROWS_ABOVE_HEADER + 1), start=1):
            header = _Header(cells, delimiter, row, reader.line_num)
            found = len(wanted & set(map(plain, cells)))
            if found == len(wanted):
                return header
            if "".join(cells).strip():
                candidates.append(((found, delimiter != " ", len(cells), -row), header))
    if not candidates:
        raise InputError(f"{source} is empty. Export the data again.")
    return max(candidates, key=itemgetter(0))[1]


def _batches(
    reader: Iterator[list[str]], first: int, source: str
) -> Iterator[tuple[list[int], list[list[str]]]]:
    """The rows that are not empty, with their numbers as a spreadsheet counts them."""
    numbers: list[int] = []
    batch: list[list[str]] = []
    number = first - 1
    try:
        for number, cells in enumerate(reader, start=first):
            if (cells and cells[0].strip()) or "".join(cells).strip():
                numbers.append(number)
                batch.append(cells)
                if len(batch) == _BATCH:
                    check_size(number - first, source)
                    yield numbers, batch
                    numbers, batch = [], []
    except csv.Error:
        raise InputError(
            f"{source}, row {number + 1}: a quotation mark is not closed at the end of its cell. "
            'Put quotes around the whole cell, and write "" for a quotation mark inside it.'
        ) from None
    if batch:
        yield numbers, batch


def _row_names(first: list[str], header: _Header, quoted: bool) -> int:
    """1 if rows start with a name that has no header cell, as R's write.table writes them.

    Between commas an extra cell may also be a decimal comma, so there R's quotes must be present.
    """
    extra = len(first) == len(header.cells) + 1 and bool(first[-1].strip())
    return int(extra and (quoted or header.delimiter != ","))
