"""Taking the test set out of the canonical tables."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from evalcore.analysis.views import Evaluated, Group, Scores
from evalcore.data.labels import UNKNOWN
from evalcore.data.model import Dataset, covariate
from evalcore.stats.arrays import Bools, Ints
from evalcore.stats.sample import Sample
from evalcore.study.schema import Study, Subgroup


def select(data: Dataset, study: Study) -> Evaluated:
    rows = data.analysed
    weight = data.cases["weight"].to_numpy()[rows] if study.columns.weight else None
    classifiers = []
    for name, classifier in study.classifiers.items():
        cuts = [cut for cut in classifier.threshold if isinstance(cut, float)]
        scores = Scores(name, data.score(name)[rows], classifier.direction, cuts)
        if scores.bare_calls and not scores.thresholds:
            scores = replace(scores, thresholds=[1.0 if scores.direction == "higher" else 0.0])
        classifiers.append(scores)
    return Evaluated(
        Sample(data.positive[rows], weight, _subjects(data, rows)),
        classifiers,
        [_group(each, data.cases[covariate(each.column)][rows]) for each in study.subgroups],
        enriched=study.sampling == "enriched",
    )


def _subjects(data: Dataset, rows: Bools) -> Ints | None:
    if data.has("subject"):
        return data.cases["subject"][rows].factorize(sort=True)[0]
    if data.has("case"):
        # Under a waiver a case may have several rows, which are not independent.
        cases, codes = np.unique(data.case_numbers[rows], return_inverse=True)
        if len(cases) < len(codes):
            return codes
    return None


def _group(subgroup: Subgroup, values: pd.Series) -> Group:
    """The levels that occur in the test set, in reading order, with the unknown level last."""
    if subgroup.cuts:
        cuts = [repr(cut).removesuffix(".0") for cut in subgroup.cuts]
        between = [f"{low} to <{high}" for low, high in pairwise(cuts)]
        names = [f"<{cuts[0]}", *between, f"≥{cuts[-1]}", UNKNOWN]
        codes = np.where(values.isna(), len(names) - 1, np.digitize(values, subgroup.cuts))
        used = np.unique(codes).tolist()
    else:
        codes, distinct = values.factorize()
        names = list(distinct)
        used = sorted(range(len(names)), key=lambda code: _reading_order(names[code]))
    position = np.zeros(len(names), np.int16)
    position[used] = range(len(used))
    return Group(subgroup.column, [names[code] for code in used], position[codes])


def _reading_order(level: str) -> tuple[bool, list[str | float], str]:
    """Numbers within a name sort by value, so that site 2 comes before site 10."""
    parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", level.casefold())
    return level == UNKNOWN, [float(p) if i % 2 else p for i, p in enumerate(parts)], level
