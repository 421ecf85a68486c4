"""All the cases of one period or split, with or without an outcome, and their frozen bins."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from evalcore.analysis.selection import groups_of, in_reading_order, rows_of
from evalcore.analysis.views import View
from evalcore.data.labels import UNKNOWN
from evalcore.data.model import Dataset, covariate, feature
from evalcore.stats.arrays import Floats, Ints
from evalcore.stats.stability import BINS, Spread, quantile_edges
from evalcore.study.audit import MOST_COVARIATES, MOST_GRADES
from evalcore.study.schema import Study

Json = dict[str, Any]
#: A subgroup column and level, both None for all cases, and its rows.
Slice = tuple[str | None, str | None, Ints]

OTHER = "other"


class Cohort:
    def __init__(self, data: Dataset, study: Study, split: str | None = None) -> None:
        """Without `split`, the data are one partition."""
        rows = (data.cases["excluded"] != "zero_weight").to_numpy()
        self._rows = rows if split is None else rows & data.in_split(split)
        self._data, self.study = data, study
        self.all = rows_of(data, study, self._rows)
        self.sample = self.all.sample
        self.scores = {each.name: each for each in self.all.classifiers}
        self.labelled = data.usable[self._rows]

    def column(self, name: str) -> pd.Series:
        return self._data.cases[name][self._rows]

    @cached_property
    def identifiers(self) -> pd.Series | None:
        """What tells whether two periods share a subject."""
        role = next((role for role in ("subject", "case") if self._data.has(role)), None)
        return self.column(role) if role else None

    @property
    def predicted(self) -> Floats | None:
        """The champion's predicted rates, if the plan names a column of them."""
        name = self.study.audit and self.study.audit.predicted
        return self.column(feature(name)).to_numpy(float) if name else None

    @cached_property
    def slices(self) -> list[Slice]:
        found: list[Slice] = [(None, None, np.arange(len(self.sample)))]
        for group in groups_of(self._data, self.study, self._rows, crossed=True):
            found += [(group.name, *each) for each in group.rows()]
        return found

    def known(self, rows: Ints) -> Ints:
        """Those of some rows that have an outcome."""
        return rows[self.labelled[rows]]

    def view(self, name: str, piece: Slice) -> View:
        """A classifier on the rows of a slice that have a score and an outcome."""
        group, level, rows = piece
        scores, rows = self.scores[name], self.known(rows)
        return View(self.sample, scores, rows[scores.present[rows]], group, level)

    def variables(self) -> Iterator[tuple[str, str, Floats | pd.Series]]:
        """Whatever has a distribution to watch, by kind and name."""
        study = self.study
        for name, scores in self.scores.items():
            yield "score", name, scores.values
        columns = {each.column: covariate(each.column) for each in study.subgroups}
        if study.columns.site:
            columns.setdefault(study.columns.site, "site")
        if audit := study.audit:
            columns = {n: feature(n) for n in audit.covariates} | columns
            columns |= {n: feature(n) for n in study.features if n not in columns}
        for name, column in list(columns.items())[:MOST_COVARIATES]:
            values = self.column(column)
            yield "covariate", name, values.to_numpy(float) if values.dtype.kind == "f" else values
        if audit and audit.grade:
            yield "grade", audit.grade, self.column(feature(audit.grade))

    def frozen_bins(self) -> list[Json]:
        """Ten bins of numbers, or the commonest levels. What is missing has a bin of its own."""
        frozen = []
        for kind, name, values in self.variables():
            bins: Json = {"kind": kind, "name": name, "edges": None, "levels": None}
            if isinstance(values, np.ndarray):
                bins["edges"] = quantile_edges(values, self.sample).tolist()
            else:
                counts = values.value_counts()
                common = sorted(counts.index[counts > 0], key=lambda level: (-counts[level], level))
                common = [level for level in common if level != UNKNOWN]
                bins["levels"] = in_reading_order(
                    common[: MOST_GRADES if kind == "grade" else BINS]
                )
            frozen.append(bins)
        return frozen

    def binned(self, frozen: list[Json]) -> dict[tuple[str, str], tuple[Ints, int]]:
        """Each row's bin, and the number of bins, for the variables that the baseline has too."""
        values = {(kind, name): each for kind, name, each in self.variables()}
        return {
            key: _bins(values[key], bins)
            for bins in frozen
            if (key := (bins["kind"], bins["name"])) in values
        }

    def spreads(
        self, binned: dict[tuple[str, str], tuple[Ints, int]], piece: Slice
    ) -> dict[tuple[str, str], Spread]:
        group, _, rows = piece
        sample = self.sample.take(rows)
        return {
            key: Spread.of(sample, bins[rows], count)
            for key, (bins, count) in binned.items()
            if key != ("covariate", group)
        }


def _bins(values: Floats | pd.Series, bins: Json) -> tuple[Ints, int]:
    """The last bin holds what is missing, and for levels the one before it any that are new."""
    if bins["edges"] is not None:
        numbers = np.asarray(pd.to_numeric(values, errors="coerce"), float)
        count = len(bins["edges"]) + 2
        return np.where(
            np.isnan(numbers), count - 1, np.searchsorted(bins["edges"], numbers)
        ), count
    series, count = pd.Series(values), len(bins["levels"]) + 2
    codes = pd.Index(bins["levels"], dtype=object).get_indexer(series.astype(object))
    missing = (series.isna() | (series == UNKNOWN)).to_numpy()
    return np.where(missing, count - 1, np.where(codes < 0, count - 2, codes)), count


def bin_names(bins: Json) -> list[str]:
    if bins["edges"] is None:
        return [*bins["levels"], OTHER, UNKNOWN]
    edges = [f"{edge:.6g}" for edge in bins["edges"]]
    if len(set(edges)) < len(edges):
        edges = list(map(repr, bins["edges"]))
    if not edges:
        return ["all", UNKNOWN]
    between = [f">{low} to {high}" for low, high in pairwise(edges)]
    return [f"≤{edges[0]}", *between, f">{edges[-1]}", UNKNOWN]
