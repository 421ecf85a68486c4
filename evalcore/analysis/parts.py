"""The lists of `results.json` that come from formulas: per classifier, and between classifiers."""

from collections import defaultdict
from typing import get_args

import numpy as np

from evalcore.analysis import descriptions, geometry
from evalcore.analysis.agenda import Agenda
from evalcore.analysis.contrasts import contrast_records
from evalcore.analysis.formulas import (
    Sides,
    all_equal_record,
    formula_records,
    resubstitution_records,
)
from evalcore.analysis.tasks import Record
from evalcore.analysis.views import View
from evalcore.study.analyses import Compared

Part = dict[str, list[Record]]


def per_classifier(agenda: Agenda) -> Part:
    test, alpha = agenda.test, agenda.alpha
    part: Part = defaultdict(list, thresholds=test.tuning)
    for view in test.overall():
        part["estimates"] += formula_records(agenda.of_view(view), alpha)
        part["confusion"] += descriptions.confusion(view, len(test.sample))
        if view.both_classes:
            part["curves"].append(descriptions.describe(view, agenda))
        if view.both_classes and not test.agreement:
            part["estimates"] += geometry.slope_records(view, alpha)
            part["best_points"] += geometry.best_points(view, agenda)
            part["hulls"].append(geometry.convex_hull([view], agenda))
    part["estimates"] += formula_records(agenda.scenarios(), alpha)
    part["estimates"] += resubstitution_records(test, agenda.study)
    for group, views in test.subgroups():
        for view, rows in zip(views, np.bincount(group.codes).tolist(), strict=True):
            part["estimates"] += formula_records(agenda.of_view(view), alpha)
            part["confusion"] += descriptions.confusion(view, rows)
        part["estimates"] += contrast_records(agenda, group, views)
    return part


def between_classifiers(agenda: Agenda) -> Part:
    test = agenda.test
    # In a reader study, the modalities count too, and their analysis checks.
    if agenda.study.comparison.margins and not agenda.study.columns.reader:
        agenda.check_margins()
    if len(test.classifiers) < 2:
        return {}
    views = list(test.overall())
    shared = test.shared(views)
    hybrid = shared[0].both_classes and not test.agreement
    return {
        "estimates": pair_records(agenda, views),
        "dominance": list(geometry.dominance(views, agenda)),
        "hulls": [geometry.convex_hull(shared, agenda)] if hybrid else [],
    }


def pair_records(agenda: Agenda, views: list[View]) -> list[Record]:
    test = agenda.test
    # Figures on all rows serve every pair, so taking one metric at a time keeps the fewest. With
    # missing scores each pair has rows of its own, which are ranked once for all its metrics.
    complete = all(scores.present.all() for scores in test.classifiers)
    batches = (
        (agenda.differences(views, [name]) for name in get_args(Compared))
        if complete
        else (
            agenda.differences([first, second])
            for number, first in enumerate(views)
            for second in views[number + 1 :]
        )
    )
    estimates = [
        each for tasks in batches for each in formula_records(tasks, agenda.alpha, Sides())
    ]
    return [*estimates, all_equal_record(test, views)] if views[1:] else []
