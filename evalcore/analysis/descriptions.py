"""What the report draws and counts besides estimates: curves, histograms and 2x2 tables."""

from itertools import chain
from typing import Any

import numpy as np

from evalcore.analysis.views import Evaluated, View
from evalcore.stats import curves
from evalcore.stats.arrays import Floats
from evalcore.stats.metrics import rows_in
from evalcore.study.schema import Intervals

Points = dict[str, list[float]]


def describe(test: Evaluated, intervals: Intervals) -> dict[str, list[dict[str, Any]]]:
    return {
        "confusion": [
            _confusion(view, threshold)
            for view in chain(test.overall, test.subgroups())
            for threshold in view.scores.thresholds
        ],
        "curves": [
            _curves(view, 1 - intervals.level, test.has_prevalence)
            for view in test.overall
            if view.both_classes
        ],
    }


def _confusion(view: View, threshold: float) -> dict[str, Any]:
    """Numbers of rows, never weighted."""
    truth, called = view.sample.truth, view.ranking.called(view.scores.cuts[threshold])
    return {
        "classifier": view.scores.name,
        "group": view.group,
        "level": view.level,
        "at": {"threshold": threshold},
        **{cell: int(rows_in(cell, truth, called).sum()) for cell in ("tp", "fn", "fp", "tn")},
    }


def _points(**series: Floats) -> Points:
    return {name: values.tolist() for name, values in series.items()}


def _curves(view: View, alpha: float, has_prevalence: bool) -> dict[str, Any]:
    """No point carries a score, so that no row can be read back from a curve."""
    sample, scores = view.sample, view.scores.values[view.rows]
    fpr, tpr = curves.roc(view.ranking)
    band = precision_recall = prevalence = None
    if view.auc.df >= 1:
        lower, upper = curves.roc_band(view.ranking, view.auc, alpha)
        band = _points(fpr=curves.BAND_GRID, lower=lower, upper=upper)
    if has_prevalence:
        recall, precision = curves.precision_recall(view.ranking)
        precision_recall = _points(recall=recall, precision=precision)
        prevalence = float(np.average(sample.truth, weights=sample.weights))
    edges = curves.histogram_edges(scores)
    positive, negative = (
        curves.histogram(scores[rows], sample.weights[rows], edges)
        for rows in (sample.truth, ~sample.truth)
    )
    return {
        "classifier": view.scores.name,
        "prevalence": prevalence,
        "roc": _points(fpr=fpr, tpr=tpr),
        "roc_band": band,
        "precision_recall": precision_recall,
        "histogram": _points(edges=edges, positive=positive, negative=negative),
    }
