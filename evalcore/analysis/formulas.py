"""Figures whose intervals come from a formula."""

from collections.abc import Iterable
from itertools import chain

from evalcore.analysis.tasks import (
    Record,
    Task,
    overall_tasks,
    pair_tasks,
    record,
    slice_tasks,
    task_record,
)
from evalcore.analysis.views import Evaluated
from evalcore.stats.auc import wald_method
from evalcore.stats.comparison import all_equal, difference_interval
from evalcore.stats.estimate import Estimate
from evalcore.stats.metrics import LikelihoodRatio, Share
from evalcore.stats.proportions import proportion_interval
from evalcore.stats.ratios import ratio_interval
from evalcore.study.schema import Intervals


def by_formula(task: Task, alpha: float) -> Estimate:
    return task.not_estimable() or _interval(task, alpha).noting(task.remark())


def _interval(task: Task, alpha: float) -> Estimate:
    view, value = task.view, task.metric.value
    if task.versus:
        return difference_interval(view.auc, task.versus.auc, task.method, alpha)
    if isinstance(value, Share):
        hits, among = task.rows(value)
        return proportion_interval(task.estimate(), view.sample, hits, among, task.method, alpha)
    if isinstance(value, LikelihoodRatio):
        shares, tally = (value.in_positives, value.in_negatives), view.ranking.observed(task.cut)
        p1, p0 = (float(share(tally)[0]) for share in shares)
        hits = task.rows(shares[0])[0] | task.rows(shares[1])[0]
        return ratio_interval(p1, p0, view.sample, hits, alpha)
    return view.auc.interval(task.method, alpha)


def _records(tasks: Iterable[Task], intervals: Intervals) -> list[Record]:
    alpha = 1 - intervals.level
    return [task_record(task, by_formula(task, alpha)) for task in tasks if not task.resampled]


def metric_records(test: Evaluated, intervals: Intervals) -> list[Record]:
    return _records(chain(overall_tasks(test, intervals), slice_tasks(test, intervals)), intervals)


def auc_records(test: Evaluated, intervals: Intervals) -> list[Record]:
    """Only each classifier's AUC, for the checks that need no more."""
    return _records((Task(view, "auc", "envelope") for view in test.overall), intervals)


def comparison_records(test: Evaluated, intervals: Intervals) -> list[Record]:
    """Every pair's difference in AUC, and the test that all AUCs are equal."""
    if len(test.classifiers) < 2:
        return []
    views = test.shared(test.overall)
    note = "Not estimable: the cases that all classifiers scored lack a class."
    result, df = (
        all_equal([view.auc for view in views])
        if views[0].both_classes
        else (Estimate(method=wald_method(test.sample), note=note), None)
    )
    return [
        *_records(pair_tasks(test, intervals), intervals),
        record(views[0], "auc_all_equal", result, classifier=None, df=df),
    ]
