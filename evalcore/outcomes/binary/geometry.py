"""What the shapes of the test set's ROC curves show: best points, hulls and slopes.

All of it is chosen on the test set, and so is exploratory.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from evalcore.inference.estimate import NotEstimable
from evalcore.outcomes.binary.layout import BestPoint, Hull, Mixture, Vertex
from evalcore.outcomes.binary.statistics import curves, hull, thresholds
from evalcore.outcomes.binary.statistics.prevalence import utility_terms
from evalcore.outcomes.binary.statistics.ratios import likelihood_ratio
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.tasks import view_record
from evalcore.outcomes.binary.tuning import best_slope
from evalcore.outcomes.binary.views import ClassifierView
from evalcore.results.records import Record


def _vertex(view: ClassifierView, vertex: int) -> Vertex:
    (fpr, tpr), cut = view.ranking.rates(), view.ranking.threshold(vertex)
    return {
        "classifier": view.scores.name,
        "threshold": None if cut is None else view.scores.sign * cut,
        "sensitivity": float(tpr[vertex]),
        "specificity": float(1 - fpr[vertex]),
    }


def best_points(view: ClassifierView, planner: TaskPlanner) -> Iterator[BestPoint]:
    """The best vertex by Youden's index and, with utilities, at each prevalence."""
    settings, sample = planner.settings, view.sample
    own = [sample.everyone.mean(sample.truth)] if planner.test.has_prevalence else []
    stated = [*settings.prevalence, *own] if settings.utilities else []
    for number, prevalence in enumerate([None, *stated]):
        slope = best_slope(planner.study, prevalence)
        point = _vertex(view, thresholds.for_slope(*view.ranking.rates(), slope))
        first, second, offset = (1.0, 1.0, -1.0)
        if prevalence and settings.utilities:
            first, second, offset = utility_terms(prevalence, settings.utilities.model_dump())
        yield {
            **point,
            "rule": "utility" if prevalence else "youden",
            "prevalence": prevalence,
            "stated": 0 < number <= len(settings.prevalence),
            "slope": slope,
            "value": first * point["sensitivity"] + second * point["specificity"] + offset,
            "always_negative": second + offset,
            "always_positive": first + offset,
        }


def convex_hull(views: list[ClassifierView], planner: TaskPlanner) -> Hull:
    """The hull of one classifier, or the hybrid of several, and how to reach each specificity."""
    corners = [_vertex(view, at) for view in views for at in hull.hull(*view.ranking.rates())]
    fpr, tpr = np.array([(1 - each["specificity"], each["sensitivity"]) for each in corners]).T
    kept = hull.hull(fpr, tpr)
    vertices, fpr, tpr = [corners[at] for at in kept], fpr[kept], tpr[kept]
    mixtures = []
    for specificity in planner.settings.curve.specificity:
        vertex, chance, sensitivity = hull.mixture(fpr, tpr, 1 - specificity)
        mixtures.append(
            Mixture(
                specificity=specificity,
                sensitivity=sensitivity,
                vertex=vertex,
                chance_of_next=chance,
            )
        )
    return {
        "classifier": views[0].scores.name if len(views) == 1 else None,
        "n": len(views[0].rows),
        "area": float(np.trapezoid(tpr, fpr)),
        "vertices": vertices,
        "mixtures": mixtures,
    }


def slope_records(view: ClassifierView, alpha: float) -> Iterator[Record]:
    """The likelihood ratio of each band of scores, which is the curve's slope there."""
    ranking, sign = view.ranking, view.scores.sign
    for start, stop in pairwise(curves.score_bands(ranking).tolist()):
        ends = sorted(sign * (ranking.threshold(vertex) or 0.0) for vertex in (start + 1, stop))
        hits = ranking.above(stop) & ~ranking.above(start)
        counts = int(np.count_nonzero(hits)), int(np.count_nonzero(hits & view.sample.truth))
        with suppress(NotEstimable):
            result = likelihood_ratio(view.sample, hits).at(alpha)
            record = view_record(view, "lr_band", result)
            yield replace(record, at={"score": ends}, n=counts[0], positives=counts[1])
