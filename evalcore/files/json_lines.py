"""JSON Lines: an object per case. Objects may also span lines, or be the items of one array."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse
from typing import Any

import numpy as np
import pyarrow as pa

from evalcore.errors import InputError
from evalcore.files.column import Column, Number, Table, Wanted, check_size, from_cells
from evalcore.files.header import MOST_COLUMNS, every_column
from evalcore.study.fields import one_line, plain

_BATCH = 512
_COMMENT = r"(?:#|//|```)[^\r\n]*+"
_OPENING = re.compile(rf'(?:\s|{_COMMENT})*+(\[\s*)?(?=\{{\s*["}}])')
_BETWEEN = re.compile(rf"(?:[\s,\ufeff]|{_COMMENT})*+")
#: An object is a tuple of its pairs, so that a key given twice can be seen.
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_float=Number, parse_int=Number, parse_constant=str
)


def is_json(text: str) -> bool:
    return bool(_OPENING.match(text))


def read_json_lines(text: str, source: str, wanted: Wanted | None) -> Table:
    """A row's number is the line on which its object starts. A key that is absent is a blank."""
    if wanted is None:
        wanted = every_column(_flat(next(_objects(text, source))[1], source, 1))
    names, watch = wanted.names, wanted.watch

    # Objects usually share their keys, and so where the columns are among them.
    @lru_cache(maxsize=1024)
    def positions(keys: tuple[str, ...]) -> list[int]:
        if len(header) < MOST_COLUMNS:
            header.update((plain(key), one_line(key)) for key in keys)
        found = Wanted((), names).locate(keys, f"{source}, row {line}")
        held.update(found)
        return [found.get(name, -1) for name in names]

    header: dict[str, str] = {}
    held: set[str] = set()
    chunks: dict[str, list[Column]] = {name: [] for name in names}
    lines: list[int] = []
    batch: list[list[Any]] = []
    watched: dict[str, list[Any]] = defaultdict(list)
    unwatched: set[str] = set()

    def store() -> None:
        check_size(len(lines), source)
        for name, cells in zip(names, zip(*batch, strict=True), strict=False):
            chunks[name].append(from_cells(source, name, cells, np.empty(0, int)))
        batch.clear()
        if watch:
            unwatched.update(k for k, own in watched.items() if not watch.see(source, k, own))
            watched.clear()

    for line, pairs in _objects(text, source):
        record = _flat(pairs, source, line)
        cells = [*record.values(), None]
        batch.append([cells[at] for at in positions(tuple(record))])
        lines.append(line)
        for key in filterfalse(unwatched.__contains__, record) if watch else ():
            watched[key].append(record[key])
        if len(batch) == _BATCH:
            store()
    store()
    Wanted([name for name in wanted.required if name not in held]).locate(
        [cell for cell in header.values() if cell not in names], source
    )
    rows = np.array(lines)
    return {name: _joined(chunks.pop(name), rows) for name in names if name in held}


def _joined(chunks: list[Column], rows: Any) -> Column:
    values = pa.concat_arrays([chunk.values for chunk in chunks])
    stored = np.concatenate([chunk.stored for chunk in chunks if chunk.stored is not None])
    return Column(chunks[0].source, chunks[0].name, values, rows, stored=stored)


def _objects(text: str, source: str) -> Iterator[tuple[int, Any]]:
    opening = _OPENING.match(text)
    assert opening
    start, end = opening.end(), len(text.rstrip())
    if opening[1]:
        if text[end - 1] != "]":
            raise InputError(f"{source}: its JSON array is not closed. Export the data again.")
        end -= 1
    newline = "\n" if "\n" in text else "\r"
    line = text.count(newline, 0, start) + 1
    while start < end:
        try:
            value, after = _DECODER.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = getattr(error, "msg", "too deeply nested")
            raise InputError(f"{source}, row {line}: not JSON ({cause}). Correct it.") from None
        if not isinstance(value, tuple):
            raise InputError(f"{source}, row {line}: not a JSON object. Give one per case.")
        yield line, value
        gap = _BETWEEN.match(text, after)
        after = gap.end() if gap else after
        line, start = line + text.count(newline, start, after), after


def _flat(pairs: Any, source: str, line: int) -> dict[str, Any]:
    """`{"p": {"a": 1}, "q": [2]}` has the columns `p.a` and `q.0`."""
    record, pending = {}, list(pairs)
    for key, value in pending:
        if isinstance(value, tuple | list):
            inner = value if isinstance(value, tuple) else enumerate(value)
            pending += [(f"{key}.{name}", item) for name, item in inner]
        elif key in record:
            raise InputError(f"{source}, row {line}: the key {key!r} is given twice. Keep one.")
        else:
            record[key] = value
    return record
