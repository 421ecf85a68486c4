"""Joining the rows of several sources into cases, by identifier and never by position.

A source is the data, the truth's files, a classifier's files or, in the long layout, the rows of
one classifier. A record is a row of a source. Sources that disagree on a case's split or class, or
that repeat it, give the case several rows, so that hygiene sees the fault.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evalcore.files.column import check_size
from evalcore.inference.arrays import Bools, Ints

UNKNOWN = -1
_KEY = ["case", "split", "kind"]


@dataclass(frozen=True, eq=False)
class Pairing:
    """Pairs of a record and a row of the cases that it contributes to, in the records' order."""

    record: Ints
    row: Ints
    #: Each row's case, split and class; the last two may be UNKNOWN.
    case: Ints
    split: Ints
    kind: Ints
    #: For each pair, the first record of its source that has the same case, split and class.
    leader: Ints
    #: For each pair, whether another source has more such records.
    outnumbered: Bools

    def unpairable(self, varies: Bools) -> Bools:
        """The pairs whose row would depend on the order of the files.

        `varies` marks those whose record differs from its leader. If only the source with the most
        repeats has any that differ, every way of pairing them with the others gives the same rows.
        """
        varying = np.isin(self.leader, self.leader[varies])
        sources = np.bincount(self.row, varying, len(self.case))[self.row]
        return varying & ((sources > 1) | self.outnumbered)

    def first(self, among: Bools) -> Ints:
        """For each row, the first of its records among those marked, or -1."""
        found = np.full(len(self.case), -1)
        pairs = np.flatnonzero(among[self.record])[::-1]
        found[self.row[pairs]] = self.record[pairs]
        return found


def join(source: Ints, case: Ints, split: Ints, kind: Ints) -> Pairing:
    """Each argument has a code per record. One that lacks a split or class takes its case's."""
    records = pd.DataFrame({"source": source, "case": case, "split": split, "kind": kind})
    records["record"] = np.arange(len(records))
    records = _completed(_completed(records, "split", ["case"]), "kind", ["case", "split"])
    records = records.sort_values("record", kind="stable", ignore_index=True)
    records["key"] = records.groupby(_KEY, sort=False).ngroup()
    groups = records.groupby(["key", "source"], sort=False)
    group, repeat = groups.ngroup().to_numpy(), groups.cumcount().to_numpy()
    key, size = records["key"].to_numpy(), np.bincount(group)[group]

    # A key has as many rows as the source that repeats it most. Each source's last record of the
    # key also serves the rows that it has none of its own for.
    rows = np.zeros(key.max() + 1, int)
    np.maximum.at(rows, key, size)
    serves = np.where(repeat == size - 1, rows[key] - repeat, 1)
    check_size(int(max(rows.sum(), serves.sum() - len(key))), "data")
    pair = np.repeat(np.arange(len(key)), serves)
    further = np.arange(len(pair)) - np.repeat(np.cumsum(serves) - serves, serves)
    row = (np.cumsum(rows) - rows)[key[pair]] + repeat[pair] + further
    of_row = np.zeros(rows.sum(), int)
    of_row[row] = pair
    case, split, kind = (records[name].to_numpy()[of_row] for name in _KEY)
    record, leader = records["record"].to_numpy(), groups["record"].transform("first").to_numpy()
    return Pairing(record[pair], row, case, split, kind, leader[pair], (size < rows[key])[pair])


def _completed(records: pd.DataFrame, column: str, by: list[str]) -> pd.DataFrame:
    """FileRecords that lack a value get a copy for each value that others of their case have."""
    lacking = records[column] == UNKNOWN
    if not lacking.any():
        return records
    known = records.loc[~lacking, [*by, column]].drop_duplicates()
    filled = records[lacking].drop(columns=column).merge(known, on=by, how="left")
    filled[column] = filled[column].fillna(UNKNOWN).astype(records[column].dtype)
    return pd.concat([records[~lacking], filled])
