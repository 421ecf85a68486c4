"""Which figures a study asks for, and by which methods."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import Any, get_args

from evalcore.errors import InputError
from evalcore.inference.estimate import NotEstimable
from evalcore.outcomes.binary.calls import MATCHED, Matching, unlike
from evalcore.outcomes.binary.metrics import METRICS, RESTATED, Metric
from evalcore.outcomes.binary.statistics.auc import wald_method
from evalcore.outcomes.binary.tasks import Task
from evalcore.outcomes.binary.views import Evaluated, View
from evalcore.study.options import Compared
from evalcore.study.schema import Study

#: Restated for missing scores and without a waived overlap, and compared between subgroups.
HEADLINE = ("auc", "sensitivity", "specificity")
_ENRICHED = "Not given: it depends on prevalence, which enriched sampling has set."


def _operating_point(task: Task, other: Task) -> dict[str, float]:
    try:
        return Matching(task.name, [task.view], [other.view]).point
    except NotEstimable:
        return {}


class TaskPlanner:
    def __init__(self, test: Evaluated, study: Study) -> None:
        self.test = test
        self.study = study
        self.alpha = 1 - study.intervals.level
        ranges = [each.model_dump(exclude_none=True) for each in study.curve.partial_auc]
        self.points: dict[str | None, list[dict[str, Any]]] = {
            None: [{}],
            "range": [each for n, each in enumerate(ranges) if each not in ranges[:n]],
            "specificity": [{"specificity": each} for each in study.curve.specificity],
            "sensitivity": [{"sensitivity": each} for each in study.curve.sensitivity],
            "prevalence": [{"prevalence": each} for each in study.prevalence],
            "risk": [{"risk": each} for each in sorted(study.calibration.risks)],
        }
        worth = study.utilities and study.utilities.model_dump()
        self._settings = {"worth": worth, "bins": study.calibration.bins}

    def task(self, view: View, name: str, threshold: float | None = None, **point: Any) -> Task:
        """One figure by its primary method."""
        metric = (RESTATED if "prevalence" in point else METRICS)[name]
        settings: dict[str, Any] = {need: self._settings[need] for need in metric.needs}
        withheld = _ENRICHED if metric.prevalent and not self.test.has_prevalence else None
        method = self._methods(name, metric)[0]
        return Task(view, name, metric, method, True, threshold, point, settings, withheld=withheld)

    def versus(self, first: Task, second: Task) -> Task:
        """A difference between classifiers by its primary method."""
        task = replace(first, versus=second, method="mover")
        if task.unlike and task.name in MATCHED:
            return replace(task, method="matched", point=_operating_point(task, second))
        if task.name == "auc" and first.method != "envelope":
            return replace(task, method=first.method)
        if not (task.metric.paired and task.paired):
            return task
        if task.name == "auc":
            return replace(task, method=f"{wald_method(self.test.sample)}_guarded")
        return replace(task, method=next(iter(task.metric.paired)))

    def by_every_method(self, task: Task) -> Iterator[Task]:
        """The primary method, then those with which readers reconcile other software."""
        yield task
        others = self._methods(task.name, task.metric)[1:]
        if task.versus and task.name != "auc":
            others = list(task.metric.paired)[1:] if task.paired else []
        if task.name == "auc" and not task.versus and task.view.group is None:
            others += ["hanley_mcneil", "jackknife"]
        for method in others:
            extra = {"alpha": self.alpha} if method == "mercaldo_adjusted" else {}
            yield replace(task, method=method, primary=False, settings=task.settings | extra)

    def _methods(self, name: str, metric: Metric) -> list[str]:
        if not metric.chosen_by:
            return [*metric.methods, *(["bca"] if metric.of_tally else [])]
        chosen, wald = (
            getattr(self.study.intervals, metric.chosen_by),
            wald_method(self.test.sample),
        )
        if chosen in ("delong", "obuchowski"):
            chosen = wald
        others = [wald, "bca", "percentile"] if name == "auc" else []
        if metric.chosen_by == "proportion":
            others = ["wilson"]
        return list(dict.fromkeys([chosen, *others]))

    def figures(self, view: View, names: Iterable[str] | None = None) -> Iterator[Task]:
        """The primary task of everything that applies to a view, or of the metrics named."""
        metrics = [*METRICS.items(), *RESTATED.items()]
        if names is not None:
            metrics = [(name, METRICS[name]) for name in names]
        for threshold, (name, metric) in product((None, *view.scores.thresholds), metrics):
            if (
                (metric.basis == "table") == (threshold is not None)
                and (metric.basis != "forecast" or view.scores.forecasts)
                and (metric.in_subgroups or view.group is None)
                and (name in HEADLINE or not self.test.agreement)
                and all(self._settings[need] for need in metric.needs)
            ):
                for point in self.points[metric.points]:
                    yield self.task(view, name, threshold, **point)

    def of_view(self, view: View) -> Iterator[Task]:
        for task in self.figures(view):
            yield from self.by_every_method(task)

    def scenarios(self) -> Iterator[Task]:
        for scenario, view in self.test.scenarios():
            for task in self.figures(view, HEADLINE):
                yield replace(task, scenario=scenario)

    def pair(self, first: View, second: View) -> list[View]:
        """Two overall views on the rows on which they are compared."""
        shared = self.test.shared([first, second])
        own = self.study.comparison.cases == "own" or not len(shared[0].rows)
        return [first, second] if own else shared

    def differences(self, views: list[View], names: Iterable[str] | None = None) -> Iterator[Task]:
        """Every pair of overall views on every compared metric, by every method."""
        names = list(names or get_args(Compared))
        for pair in combinations(views, 2):
            first, second = self.pair(*pair)
            for name in names:
                for task in self._matched(first, second, name):
                    yield from self.by_every_method(task)
                    if task.versus and not first.scores.present.all():
                        yield self._worst_case(task, task.versus)

    def _matched(self, first: View, second: View, name: str) -> Iterator[Task]:
        """Thresholds are paired in the plan's order if there are as many, and else every way."""
        ours, theirs = (list(self.figures(view, [name])) for view in (first, second))
        if name in MATCHED and unlike([first.scores], [second.scores]):
            if not self.test.agreement:
                yield self.versus(self.task(first, name), self.task(second, name))
            return
        if METRICS[name].basis != "table":
            yield from map(self.versus, ours, theirs)
            return
        planned = [view.scores.planned or view.scores.thresholds for view in (first, second)]
        in_order = len(planned[0]) == len(planned[1])
        pairs = set(zip(*planned, strict=True) if in_order else product(*planned))
        for one, other in product(ours, theirs):
            if (one.threshold, other.threshold) in pairs:
                yield self.versus(one, other)

    def _worst_case(self, task: Task, other: Task) -> Task:
        """A classifier must not be superior, or meet a margin, by not scoring hard cases."""
        filled = task.view.scores.filled(self.test.sample.truth, right=False)
        among = other.view.scores.present if task.paired else None
        sides = (
            self.task(self.test.view(scores, among), task.name, side.threshold, **side.point)
            for scores, side in ((filled, task), (other.view.scores, other))
        )
        return replace(self.versus(*sides), scenario="worst_case")

    def check_margins(self, modalities: Iterable[View] = ()) -> None:
        """Refuse a margin that would be judged nowhere. Readers are compared on HEADLINE only."""
        locked, modalities = list(self.test.overall()), list(modalities)
        for name in self.study.comparison.margins:
            views = locked + modalities * (name in HEADLINE)
            if sum(any(self.figures(view, [name])) for view in views) < 2:
                needs = {"table": " with a threshold", "forecast": " that give probabilities"}
                raise InputError(
                    f"comparison.margins.{name}: this needs two classifiers"
                    f"{needs.get(METRICS[name].basis, '')}, and a point at which to compare them. "
                    "Complete the plan, or remove the margin."
                )
