"""Finding the header among a table's first rows.

The plan names the columns, so the header is the row that holds them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from evalcore.errors import InputError
from evalcore.files.column import Wanted
from evalcore.study.fields import one_line, plain

#: The rows in which a header is looked for.
HEAD = 101
MOST_COLUMNS = 100_000
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*(e[+-]?\d+)?%?", re.IGNORECASE)

T = TypeVar("T")


@dataclass(frozen=True)
class Layout:
    """Where the plan's columns are in a row, and how many cells a row has."""

    positions: dict[str, int]
    least: int
    most: int

    def fits(self, cells: list[str]) -> bool:
        return len(cells) >= self.least and not "".join(cells[self.most :]).strip()

    def looks_like_data(self, cells: list[str]) -> bool:
        needed = [cells[at].strip() for at in self.positions.values()] if self.fits(cells) else []
        return any(_NUMBER.fullmatch(cell) for cell in needed) and sum(map(bool, needed)) > 1

    def refuse_data_in(self, titles: list[list[str]], source: str) -> None:
        for number, cells in enumerate(titles, start=1):
            if self.looks_like_data(cells):
                raise InputError(
                    f"{source}, row {number}: this looks like data, but is above the header. Move "
                    "the header to the top, or remove the row."
                )


@dataclass(frozen=True)
class Header:
    cells: list[str]
    #: The rows above it.
    titles: list[list[str]]
    #: Whether it holds every required column.
    complete: bool
    #: How well it fits, for choosing among headers that are not complete.
    merit: int
    unlikely: bool = False

    def layout(self, wanted: Wanted | None, source: str) -> Layout:
        positions = (wanted or every_column(self.cells)).locate(self.cells, source)
        named = max(at for at, cell in enumerate(self.cells, start=1) if cell.strip())
        return Layout(positions, named, len(self.cells))


def every_column(cells: Iterable[str]) -> Wanted:
    """The columns that a plan could name: those with a name that no other has."""
    return Wanted([name for name, n in Counter(map(one_line, cells)).items() if name and n == 1])


def find_header(head: Sequence[list[str]], wanted: Wanted | None, source: str) -> Header | None:
    """The first row that holds all the names or, to explain what is missing, the most of them."""
    if max(map(len, head), default=0) > MOST_COLUMNS:
        raise InputError(f"{source} is over the limit of {MOST_COLUMNS:,} columns. Export fewer.")
    rows = [at for at, cells in enumerate(head) if "".join(cells).strip()]
    if not rows:
        return None
    if wanted is None:
        return _likely_header(head, rows)
    names = set(map(plain, wanted.required))
    found = {}
    for at in rows:
        found[at] = len(names & set(map(plain, head[at])))
        if found[at] == len(names):
            return Header(head[at], list(head[:at]), True, found[at])
    at = max(rows, key=lambda at: (found[at], _filled(head[at])))
    return Header(head[at], list(head[:at]), False, found[at])


def _likely_header(head: Sequence[list[str]], rows: list[int]) -> Header:
    """Without a plan: of the rows that are about as full as usual, the fullest without a number."""
    usual = sorted(_filled(head[at]) for at in rows)[len(rows) // 2]
    full = [at for at in rows if _filled(head[at]) >= max(usual - 1, min(usual, 2))]
    wordy = [at for at in full if not any(_NUMBER.fullmatch(cell.strip()) for cell in head[at])]
    at = max(wordy, key=lambda at: _filled(head[at]), default=full[0])
    width = len(head[at])
    alike = sum(len(head[row]) in (width, width + 1) for row in rows if row >= at)
    return Header(head[at], list(head[:at]), False, alike if _filled(head[at]) > 1 else 0)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def best_header(candidates: Iterable[tuple[Header, T]], source: str) -> tuple[Header, T]:
    """Of the ways to read a file, the first with a complete header, or else the nearest to one."""
    seen = []
    for candidate in candidates:
        if candidate[0].complete:
            return candidate
        seen.append(candidate)
    if not seen:
        raise InputError(f"{source} is empty. Export the data again.")
    return max(seen, key=lambda c: (c[0].merit, not c[0].unlikely, _filled(c[0].cells)))
