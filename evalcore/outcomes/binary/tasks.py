"""One figure by one method, and the record that it becomes."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from evalcore.inference import bootstrap
from evalcore.inference.estimate import Estimate, Inference, NotEstimable
from evalcore.outcomes.binary.calls import MATCHED, UNFAIR, UNTESTED, unlike
from evalcore.outcomes.binary.metrics import Metric
from evalcore.outcomes.binary.views import View
from evalcore.study.options import TOO_SMALL

Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Task:
    view: View
    name: str
    metric: Metric
    method: str
    primary: bool = True
    threshold: float | None = None
    #: Where it is estimated, apart from the threshold, such as at a prevalence.
    point: dict[str, Any] = field(default_factory=dict)
    #: What else the metric's function takes.
    settings: dict[str, Any] = field(default_factory=dict)
    #: The same figure of another classifier or level, to be subtracted.
    versus: "Task | None" = None
    scenario: str | None = None
    #: Why the figure has no meaning in this study, if so.
    withheld: str | None = None

    @property
    def sides(self) -> list["Task"]:
        if not self.versus:
            return [self]
        return [replace(self, versus=None, method=self.versus.method), self.versus]

    @property
    def unlike(self) -> bool:
        """Whether it sets a score's curve against that of yes/no calls."""
        if not self.versus or self.metric.basis != "ranking":
            return False
        return unlike([self.view.scores], [self.versus.view.scores])

    @property
    def unfair(self) -> bool:
        return self.unlike and self.name not in MATCHED

    @property
    def resampled(self) -> bool:
        return self.method in bootstrap.METHODS

    def without_bootstrap(self) -> "Task":
        return replace(self, method=self.metric.default) if self.resampled else self

    @property
    def paired(self) -> bool:
        """Whether both sides of a difference rest on the same rows."""
        return self.versus is not None and np.array_equal(self.view.rows, self.versus.view.rows)

    @property
    def basis(self) -> Any:
        if not len(self.view.rows):
            raise NotEstimable("no case has a score")
        if self.threshold is not None:
            return self.view.table(self.threshold)
        return self.view.ranking if self.metric.basis == "ranking" else self.view.forecast

    def infer(self) -> Inference:
        """This side's own figure by its method or, if that has no formula, by the default."""
        methods = self.metric.methods
        function = methods.get(self.method, methods[self.metric.default])
        return function(self.basis, **self.point, **self.settings)

    def failure(self, error: NotEstimable | None = None) -> Estimate:
        return Estimate(method=self.method, note=self.withheld or f"Not estimable: {error}.")

    def remark(self) -> str | None:
        """What a reader needs to know about a figure even though it can be estimated."""
        if self.unfair:
            return UNFAIR
        if self.versus and self.view.scores.name != self.versus.view.scores.name:
            if not self.paired:
                return "Unpaired: each classifier is taken on the cases that it scored."
            first, second = self.view.ranking, self.versus.view.ranking
            same = self.metric.basis == "ranking" and np.array_equal(first.order, second.order)
            if same and np.array_equal(first.vertices, second.vertices):
                return "The two classifiers give an identical ranking."
        elif self.metric.basis == "ranking" and self.view.scores.bare_calls:
            if self.name == "auc":
                return "The scores are only 0 and 1, so this AUC is only the balanced accuracy."
            return "The scores are only 0 and 1, so the curve is straight lines through one point."
        return None

    def too_small(self) -> bool:
        parts, share = self.view.sample.classes, self.metric.share
        try:
            needed = [self.basis.part(share.among)] if share else parts
        except NotEstimable:
            return True
        return min(part.subjects for part in needed) < TOO_SMALL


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
        "df": result.df,
        "replicates_dropped": result.replicates_dropped,
        "note": result.note,
        "versus_threshold": None,
        "versus_level": None,
        "paired": None,
        "margin": None,
        "superior": None,
        "non_inferior": None,
        "too_small": None,
        "p_one_sided": None,
    } | fields


def _cases_of_either(first: View, second: View) -> Record:
    rows = np.zeros(len(first.whole), bool)
    rows[first.rows] = rows[second.rows] = True
    counts = (int(np.count_nonzero(each)) for each in (rows, rows & first.whole.truth))
    return dict(zip(("n", "positives"), counts, strict=True))


def task_record(task: Task, result: Estimate, sides: list[float] | None = None) -> Record:
    """`sides` are the two figures of a difference."""
    view, versus, name, share = task.view, task.versus, task.name, task.metric.share
    at = task.point if task.threshold is None else {"threshold": task.threshold, **task.point}
    fields: Record = {"primary": task.primary, "at": at or None}
    if view.group is not None:
        fields["too_small"] = any(side.too_small() for side in task.sides)
    if versus:
        if not task.paired:
            fields |= _cases_of_either(view, versus.view)
        fields |= dict(zip(("classifier_estimate", "versus_estimate"), sides or (), strict=False))
        if view.scores.name == versus.view.scores.name:
            name, fields["versus_level"] = f"{name}_difference", versus.view.level
        else:
            fields["versus"], fields["versus_threshold"] = versus.view.scores.name, versus.threshold
            fields["paired"] = task.paired
        if task.unfair and task.primary:
            fields |= UNTESTED
    elif share and not task.metric.derive and task.threshold is not None and not task.withheld:
        counts = share.totals(view.table(task.threshold).counts)
        fields |= dict(zip(("numerator", "denominator"), counts, strict=True))
    return record(view, f"{name}_{task.scenario}" if task.scenario else name, result, **fields)
