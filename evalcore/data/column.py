"""A column as it was found in a file, with what is needed to point at one of its cells."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from evalcore.errors import InputError, listed, suggestion
from evalcore.stats.arrays import Bools, Ints
from evalcore.study.fields import one_line

MOST_ROWS = 20_000_000


@dataclass(frozen=True, eq=False)
class Column:
    source: str
    name: str
    values: pa.Array
    #: The number by which the user knows each row.
    rows: Ints
    #: The file's delimiter, if it has one. It hints at the decimal mark.
    delimiter: str | None = None

    def refuse(self, bad: Bools, cause: str, remedy: str) -> None:
        """Raise one error for all the cells marked bad, if there are any."""
        found = np.flatnonzero(bad)
        if not len(found):
            return
        cells = [self.values[int(index)].as_py() for index in found[:8]]
        places = ", ".join(
            f"row {self.rows[index]} ({'blank' if cell in (None, '') else listed([cell])})"
            for index, cell in zip(found, cells, strict=False)
        )
        more = f" and {len(found) - len(cells):,} more rows" if len(found) > len(cells) else ""
        raise InputError(
            f"{self.source}, column {self.name!r}: {cause} in {places}{more}. {remedy}"
        )


def refuse(columns: Sequence[Column], bad: Bools, cause: str, remedy: str) -> None:
    """`Column.refuse` for one column of several stacked files."""
    starts = np.cumsum([len(column.rows) for column in columns])[:-1]
    for column, part in zip(columns, np.split(bad, starts), strict=True):
        column.refuse(part, cause, remedy)


#: The columns that a plan needs, from one file, under the plan's names for them.
Table = dict[str, Column]


def plain(name: str) -> str:
    """A name without the differences of case and spacing that people do not mean."""
    return one_line(name).casefold()


def locate(header: Sequence[str], names: Sequence[str], source: str) -> dict[str, int]:
    """The position of each named column. An exact match comes before one that ignores case."""
    exact, loose = [one_line(cell) for cell in header], [plain(cell) for cell in header]
    positions: dict[str, int] = {}
    faults = []
    for name in names:
        found = [at for at, cell in enumerate(exact) if cell == name]
        found = found or [at for at, cell in enumerate(loose) if cell == plain(name)]
        if len(found) == 1 and found[0] in positions.values():
            faults.append(f"{name!r} is a second spelling of a column in the plan. Correct it.")
        elif len(found) == 1:
            positions[name] = found[0]
        elif found:
            faults.append(f"{len(found)} columns are named {name!r}. Rename all but one.")
        else:
            spare = [cell for cell in exact if cell and cell not in names] or exact
            faults.append(f"there is no column {name!r}. {suggestion(name, spare)}")
    if faults:
        raise InputError("\n".join(f"{source}: {fault}" for fault in faults))
    return positions


def check_size(rows: int, source: str) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"{source} is over the limit of {MOST_ROWS:,} rows. Evaluate a sample.")
