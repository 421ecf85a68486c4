"""The canonical tables, on which everything after ingest works.

`cases` has a row for every record that was read, in an order that does not depend on the files':

    case, period    together the key of a case; null where the plan names no such column
    subject         null where the plan names no subject column
    split           train, tune or test
    truth           null where the label is missing or excluded
    weight          null where the plan names no weight column
    excluded        why a row takes no part in any figure; null for the rest
    covariate:NAME  text, or numbers where the subgroup has cuts

`scores` has a row for every score that is present:

    row             the position in `cases`. It stands for (case, period), and also works for
                    data without identifiers and for duplicates
    classifier, reader, repeat, replicate
                    who scored, and on which occasion; the last three are null for a locked model
    score           as given, whatever the classifier's direction
"""

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from evalcore.stats.arrays import Bools, Floats, Ints

SPLITS = ("train", "tune", "test")
EXCLUSIONS = ("no_truth", "excluded_label", "zero_weight")
CASE_KEY = ("case", "period")
OCCASION_KEY = ("reader", "repeat", "replicate")


def covariate(name: str) -> str:
    return f"covariate:{name}"


def absent(rows: int) -> pd.Categorical:
    """An all-null column that costs a byte per row."""
    return pd.Categorical.from_codes(np.full(rows, -1, np.int8), pd.Index([], dtype="str"))


@dataclass(frozen=True, eq=False)
class Dataset:
    cases: pd.DataFrame
    scores: pd.DataFrame

    def has(self, column: str) -> bool:
        return bool(self.cases[column].notna().any())

    @cached_property
    def case_numbers(self) -> Ints:
        """0, 1, 2, ... for the distinct keys. It needs a case column, by which rows are sorted."""
        keys = self.cases[[column for column in CASE_KEY if self.has(column)]]
        return np.cumsum((keys != keys.shift()).any(axis=1).to_numpy()) - 1

    @property
    def in_test(self) -> Bools:
        return (self.cases["split"] == "test").to_numpy()

    @property
    def analysed(self) -> Bools:
        """The test set: rows of the test split that are not excluded."""
        return self.in_test & self.cases["excluded"].isna().to_numpy()

    @property
    def positive(self) -> Bools:
        return self.cases["truth"].to_numpy(bool, na_value=False)

    def score(self, classifier: str) -> Floats:
        """A classifier's score for each row of `cases`; NaN where it has none."""
        own = (self.scores["classifier"] == classifier).to_numpy()
        values = np.full(len(self.cases), np.nan)
        values[self.scores["row"].to_numpy()[own]] = self.scores["score"].to_numpy()[own]
        return values


def to_parquet(table: pd.DataFrame) -> bytes:
    return table.to_parquet(index=False, compression="lz4", use_dictionary=False)


def from_parquet(content: bytes) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(content))
