"""Which figures a study asks for, by which methods, and the record that each becomes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from evalcore.analysis.views import Evaluated, View
from evalcore.stats import bootstrap
from evalcore.stats.arrays import Bools
from evalcore.stats.auc import wald_method
from evalcore.stats.estimate import Estimate
from evalcore.stats.metrics import METRICS, LikelihoodRatio, Metric, Share, auc
from evalcore.stats.sample import Sample
from evalcore.study.schema import Intervals

Record = dict[str, Any]

#: Restated for the worst and the best case when scores are missing.
SCENARIO_METRICS = ("auc", "sensitivity", "specificity")


@dataclass(frozen=True, eq=False)
class Task:
    """One figure by one method. With `versus`, the figure is `view` minus `versus`."""

    view: View
    name: str
    method: str
    primary: bool = True
    threshold: float | None = None
    versus: View | None = None
    scenario: str | None = None
    #: Why the figure has no meaning in this study, if so.
    withheld: str | None = None

    @property
    def metric(self) -> Metric:
        return METRICS[self.name]

    @property
    def views(self) -> list[View]:
        return [self.view, self.versus] if self.versus else [self.view]

    @property
    def resampled(self) -> bool:
        return self.method in bootstrap.METHODS

    @property
    def cut(self) -> float | None:
        """The threshold on the ranking's scale, where higher means positive."""
        return None if self.threshold is None else self.view.scores.cuts[self.threshold]

    def value(self, view: View) -> float:
        return float(self.metric(view.ranking.observed(self.cut))[0])

    def estimate(self) -> float:
        return self.value(self.view) - (self.value(self.versus) if self.versus else 0)

    def rows(self, share: Share) -> tuple[Bools, Bools]:
        assert self.cut is not None
        return share.rows(self.view.sample.truth, self.view.ranking.called(self.cut))

    def not_estimable(self) -> Estimate | None:
        """The result, with its reason, if the figure is withheld or is 0/0."""
        if self.withheld:
            return Estimate(method=self.method, note=self.withheld)
        if not math.isnan(self.estimate()):
            return None
        view, value = self.view, self.metric.value
        if not len(view.rows):
            cause = "no case has a score"
        elif isinstance(value, Share) and value.among in ("tp fp", "tn fn"):
            cause = f"no case was called {'positive' if value.among == 'tp fp' else 'negative'}"
        elif not view.both_classes:
            cause = f"there are no {'negative' if view.positives else 'positive'} cases"
        else:
            cause = "no case had this result"
        return Estimate(method=self.method, note=f"Not estimable: {cause}.")

    def remark(self) -> str | None:
        """What a reader needs to know about a figure even though it can be estimated."""
        if self.versus:
            first, second = (view.ranking for view in self.views)
            same = np.array_equal(first.order, second.order)
            if same and np.array_equal(first.vertices, second.vertices):
                return "The two classifiers give an identical ranking."
        elif self.name == "auc" and self.view.scores.bare_calls:
            return "The scores are only 0 and 1, so this AUC is only the balanced accuracy."
        return None


def record(view: View, metric: str, result: Estimate, **fields: Any) -> Record:
    """A record of `results.json`. Every record has every field."""
    return {
        "classifier": view.scores.name,
        "versus": None,
        "group": view.group,
        "level": view.level,
        "period": None,
        "reader": None,
        "split": None,
        "metric": metric,
        "at": None,
        "estimate": result.estimate,
        "se": result.se,
        "lower": result.lower,
        "upper": result.upper,
        "p": result.p,
        "p_adjusted": None,
        "method": result.method,
        "primary": True,
        "n": len(view.rows),
        "positives": view.positives,
        "numerator": None,
        "denominator": None,
        "classifier_estimate": None,
        "versus_estimate": None,
        "df": None,
        "replicates_dropped": result.replicates_dropped,
        "note": result.note,
    } | fields


def task_record(task: Task, result: Estimate) -> Record:
    fields: Record = {"primary": task.primary}
    if task.threshold is not None:
        fields["at"] = {"threshold": task.threshold}
    if isinstance(task.metric.value, Share) and not task.withheld:
        hits, among = task.rows(task.metric.value)
        fields |= {"numerator": int(hits.sum()), "denominator": int(among.sum())}
    if task.versus:
        fields["versus"] = task.versus.scores.name
        if result.estimate is not None:
            fields["classifier_estimate"], fields["versus_estimate"] = map(task.value, task.views)
    name = f"{task.name}_{task.scenario}" if task.scenario else task.name
    return record(task.view, name, result, **fields)


def auc_methods(chosen: str, sample: Sample, *, difference: bool = False) -> list[str]:
    """The primary method first, then those with which readers reconcile other software."""
    wald = wald_method(sample)
    aliases = {"delong": wald, "obuchowski": wald, "envelope": "mover" if difference else chosen}
    return list(dict.fromkeys([aliases.get(chosen, chosen), wald, "bca", "percentile"]))


def _methods(metric: Metric, intervals: Intervals, sample: Sample) -> list[str]:
    if metric.value is auc:
        return auc_methods(intervals.auc, sample)
    if isinstance(metric.value, Share):
        return list(dict.fromkeys([intervals.proportion, "wilson"]))
    return ["log" if isinstance(metric.value, LikelihoodRatio) else "bca"]


def _view_tasks(
    test: Evaluated, view: View, intervals: Intervals, scenario: str | None = None
) -> Iterator[Task]:
    for threshold in (None, *view.scores.thresholds):
        for name in SCENARIO_METRICS if scenario else METRICS:
            metric = METRICS[name]
            if (metric.over == "curve") != (threshold is None):
                continue
            withheld = None
            if metric.prevalent and not test.has_prevalence:
                withheld = "Not given: it depends on prevalence, which enriched sampling has set."
            methods = _methods(metric, intervals, test.sample)
            for method in methods[:1] if scenario else methods:
                primary = method == methods[0]
                yield Task(view, name, method, primary, threshold, None, scenario, withheld)


def overall_tasks(test: Evaluated, intervals: Intervals) -> Iterator[Task]:
    for view in test.overall:
        yield from _view_tasks(test, view, intervals)


def pair_tasks(test: Evaluated, intervals: Intervals) -> Iterator[Task]:
    methods = auc_methods(intervals.auc, test.sample, difference=True)
    for pair in combinations(test.overall, 2):
        first, second = test.shared(pair)
        for method in methods:
            yield Task(first, "auc", method, method == methods[0], versus=second)


def slice_tasks(test: Evaluated, intervals: Intervals) -> Iterator[Task]:
    """Scenarios and subgroups. Their views are made one at a time, and are not kept."""
    for scenario, view in test.scenarios():
        yield from _view_tasks(test, view, intervals, scenario)
    for view in test.subgroups():
        yield from _view_tasks(test, view, intervals)
