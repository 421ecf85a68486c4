"""The lists of `results.json` that come from formulas: per classifier, and between classifiers."""

from collections import defaultdict
from typing import get_args

import numpy as np

from evalcore.analyses.subgroups.contrasts import contrast_records
from evalcore.outcomes.binary import curve_records as descriptions
from evalcore.outcomes.binary import geometry
from evalcore.outcomes.binary.formulas import (
    Sides,
    all_equal_record,
    formula_records,
    resubstitution_records,
)
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.tasks import Record
from evalcore.outcomes.binary.views import View
from evalcore.study.options import Compared

Part = dict[str, list[Record]]


def per_classifier(planner: TaskPlanner) -> Part:
    test, alpha = planner.test, planner.alpha
    part: Part = defaultdict(list, thresholds=test.tuning)
    for view in test.overall():
        part["estimates"] += formula_records(planner.of_view(view), alpha)
        part["confusion"] += descriptions.confusion(view, len(test.sample))
        if view.both_classes:
            part["curves"].append(descriptions.describe(view, planner))
        if view.both_classes and not test.agreement:
            part["estimates"] += geometry.slope_records(view, alpha)
            part["best_points"] += geometry.best_points(view, planner)
            part["hulls"].append(geometry.convex_hull([view], planner))
    part["estimates"] += formula_records(planner.scenarios(), alpha)
    part["estimates"] += resubstitution_records(test, planner.study)
    for group, views in test.subgroups():
        for view, rows in zip(views, np.bincount(group.codes).tolist(), strict=True):
            part["estimates"] += formula_records(planner.of_view(view), alpha)
            part["confusion"] += descriptions.confusion(view, rows)
        part["estimates"] += contrast_records(planner, group, views)
    return part


def between_classifiers(planner: TaskPlanner) -> Part:
    test = planner.test
    # In a reader study, the modalities count too, and their analysis checks.
    if planner.study.comparison.margins and not planner.study.columns.reader:
        planner.check_margins()
    if len(test.classifiers) < 2:
        return {}
    views = list(test.overall())
    shared = test.shared(views)
    hybrid = shared[0].both_classes and not test.agreement
    return {
        "estimates": pair_records(planner, views),
        "dominance": list(geometry.dominance(views, planner)),
        "hulls": [geometry.convex_hull(shared, planner)] if hybrid else [],
    }


def pair_records(planner: TaskPlanner, views: list[View]) -> list[Record]:
    test = planner.test
    # Figures on all rows serve every pair, so taking one metric at a time keeps the fewest. With
    # missing scores each pair has rows of its own, which are ranked once for all its metrics.
    complete = all(scores.present.all() for scores in test.classifiers)
    batches = (
        (planner.differences(views, [name]) for name in get_args(Compared))
        if complete
        else (
            planner.differences([first, second])
            for number, first in enumerate(views)
            for second in views[number + 1 :]
        )
    )
    estimates = [
        each for tasks in batches for each in formula_records(tasks, planner.alpha, Sides())
    ]
    return [*estimates, all_equal_record(test, views)] if views[1:] else []
