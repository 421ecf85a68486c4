"""Stacking users' tables into the canonical tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from evalcore.data import labels
from evalcore.data.column import Column, Table, check_size, refuse
from evalcore.data.model import EXCLUSIONS, OCCASION_KEY, SPLITS, Dataset, absent, covariate
from evalcore.data.values import numbers
from evalcore.stats.arrays import Bools, Floats, Ints, canonical_order
from evalcore.study.schema import Classifier, Study


def ingest(tables: Sequence[Table], study: Study) -> tuple[Dataset, pd.DataFrame]:
    """The canonical tables, and the file and row from which each case came.

    The origins stay apart so that the canonical tables depend on nothing but the cases.
    """

    def stack(name: str) -> list[Column]:
        return [table[name] for table in tables]

    truth = stack(study.truth.column)
    sizes = [len(column.rows) for column in truth]
    size, columns, decimal = sum(sizes), study.columns, study.read.decimal
    check_size(size, "data")

    kind = labels.classes(truth, study.truth)
    split = pd.Categorical.from_codes(np.full(size, SPLITS.index("test"), np.int8), SPLITS)
    if columns.split:
        split = labels.splits(stack(columns.split), study.read.splits)
    weight = np.full(size, np.nan)
    if columns.weight:
        needed = (split == "test") & (kind <= labels.POSITIVE)
        weight = _weights(stack(columns.weight), needed, decimal)
    reasons = [kind == labels.NO_TRUTH, kind == labels.EXCLUDED, weight == 0]

    cases = pd.DataFrame(
        {
            "case": labels.identifiers(stack(columns.case)) if columns.case else absent(size),
            "period": absent(size),
            "subject": labels.identifiers(stack(columns.subject))
            if columns.subject
            else absent(size),
            "split": split,
            "truth": pd.arrays.BooleanArray(kind == labels.POSITIVE, kind > labels.POSITIVE),
            "weight": weight,
            "excluded": pd.Categorical.from_codes(np.select(reasons, [0, 1, 2], -1), EXCLUSIONS),
        }
    )
    for subgroup in study.subgroups:
        found = stack(subgroup.column)
        values = numbers(found, decimal) if subgroup.cuts else labels.levels(found)
        cases[covariate(subgroup.column)] = values
    scores = {
        name: _scores(stack(classifier.score), classifier, decimal)
        for name, classifier in study.classifiers.items()
    }

    order = _row_order(
        cases["case"] if columns.case else None,
        kind,
        weight if columns.weight else None,
        *scores.values(),
        *(cases[name] for name in cases.columns.drop(["case", "truth", "weight"])),
    )
    origins = pd.DataFrame(
        {
            "file": pd.Categorical([column.source for column in truth]).repeat(sizes)[order],
            "row": np.concatenate([column.rows for column in truth])[order],
        }
    )
    return Dataset(cases.take(order).reset_index(drop=True), _long(scores, order)), origins


def _row_order(*columns: Any) -> Ints:
    """The order in which rows meet the bootstrap's draws, whatever their order in the files.

    Give the case, class, weight, scores and other columns in that order, so that adding a
    classifier or a subgroup moves as little as can be. None stands for an absent column.
    """
    return canonical_order(
        column.factorize(sort=True)[0] if isinstance(column, pd.Series) else column
        for column in columns
        if column is not None
    )


def _weights(columns: Sequence[Column], needed: Bools, decimal: str | None) -> Floats:
    values = numbers(columns, decimal)
    refuse(
        columns,
        (values < 0) | (needed & np.isnan(values)),
        "a missing or negative weight",
        "Give every test row a weight of 0 or more.",
    )
    refuse(
        columns,
        needed & (values > 0) & (values < 1e-12 * values[needed].max(initial=0)),
        "a weight under a trillionth of the largest",
        "Correct the weights, or give these rows 0 to exclude them.",
    )
    return values


def _scores(columns: Sequence[Column], classifier: Classifier, decimal: str | None) -> Floats:
    values = numbers(columns, decimal)
    if classifier.scale == "probability":
        refuse(
            columns,
            (values < 0) | (values > 1),
            "a probability outside 0 to 1",
            "Correct the value, or declare `scale: score` or `scale: logit`.",
        )
    return values


def _long(scores: dict[str, Floats], order: Ints) -> pd.DataFrame:
    ordered = [values[order] for values in scores.values()]
    rows = [np.flatnonzero(~np.isnan(values)).astype(np.int32) for values in ordered]
    codes = np.repeat(np.arange(len(rows), dtype=np.int8), [len(part) for part in rows])
    return pd.DataFrame(
        {
            "row": np.concatenate(rows),
            "classifier": pd.Categorical.from_codes(codes, list(scores)),
            **{name: absent(len(codes)) for name in OCCASION_KEY},
            "score": np.concatenate([v[at] for v, at in zip(ordered, rows, strict=True)]),
        },
        copy=False,
    )
