"""From the plan's criteria to the figures that decide them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NoReturn

from evalcore.analyses.readers.design import ReaderStudy
from evalcore.analyses.readers.estimates import Arm, Slice
from evalcore.errors import InputError, listed, suggestion
from evalcore.inference.arrays import Bools
from evalcore.outcomes.binary.calls import MATCHED, gives_calls, unlike
from evalcore.outcomes.binary.metrics import METRICS, RESTATED
from evalcore.outcomes.binary.selection import find_level
from evalcore.outcomes.binary.task_planner import HEADLINE, TaskPlanner
from evalcore.outcomes.binary.tasks import Record, Task
from evalcore.outcomes.binary.views import Scores, View
from evalcore.study.dossier import Criterion
from evalcore.study.fields import from_percent, label_form

#: Goals outside these can never be missed or never be met, as 80 for 80% cannot.
_UNBOUNDED = (
    *("lr_positive", "lr_negative", "false_per_true_positive", "utility", "snr", "log_loss"),
    *("calibration_intercept", "calibration_slope", "observed_over_expected", "net_benefit"),
)
_SIGNED = (
    *("gini", "snr", "youden", "mcc", "partial_auc_mcclish", "utility", "net_benefit"),
    *("calibration_intercept", "calibration_slope"),
)


@dataclass(frozen=True)
class Claim:
    """One figure that a criterion is about, and the same with missing scores at their extremes."""

    number: int
    criterion: Criterion
    #: A panel's figure comes ready made, and its extreme is the guarded interval.
    observed: Task | Record
    extremes: Sequence[Task | Record]


class _Reader:
    """Finds what one criterion names, or says why it cannot."""

    def __init__(
        self, planner: TaskPlanner, number: int, criterion: Criterion, panel: ReaderStudy | None
    ) -> None:
        self.planner, self.number, self.criterion, self.panel = planner, number, criterion, panel
        self.scores = {each.name: each for each in planner.test.classifiers}
        self.metric = METRICS[criterion.name]

    def refuse(self, fault: str) -> NoReturn:
        raise InputError(f"criteria[{self.number}]: {fault}")

    def claims(self) -> Iterator[Claim]:
        criterion = self.criterion
        goals = [goal for goal in (criterion.above, criterion.below) if goal is not None]
        if criterion.name not in _UNBOUNDED and max(map(abs, goals)) >= 1:
            self.refuse(f"{criterion.metric} cannot pass 1. Write 80% as 0.8.")
        self._check_side()
        if self.planner.test.agreement and criterion.name not in HEADLINE:
            self.refuse(f"{criterion.metric} needs a reference standard. Judge percent agreement.")
        names = [
            criterion.classifier or next(iter(self.planner.study.classifiers)),
            *criterion.versus,
        ]
        if not self.scores.keys() >= set(names):
            yield from self._of_panel(names)
            return
        own = self.scores[names[0]]
        others: list[Scores | None] = [self.scores[name] for name in criterion.versus]
        for other, (level, rows) in product(others or [None], self._levels()):
            matched = other is not None and self._is_matched([own], [other])
            extremes = []
            complete = own.present.all() if rows is None else own.present[rows].all()
            if not complete and self.planner.study.acceptance.missing == "worst_case":
                truth, better = self.planner.test.sample.truth, self.metric.better
                usual = better and (criterion.below if better > 0 else criterion.above) is None
                extremes = [own.filled(truth, right=each) for each in (False, True)[: 2 - usual]]
            observed, *tasks = (
                self._task(each, other, level, rows, matched=matched) for each in (own, *extremes)
            )
            yield Claim(self.number, criterion, observed, tasks)

    def _check_side(self) -> None:
        """Refuse a goal that a worse classifier meets more easily, or that none can miss."""
        criterion, goal = self.criterion, self.criterion.above
        if goal is None or criterion.below is not None:
            return
        if self.metric.better < 0:
            like = f"`below: {abs(goal):g}`"
            self.refuse(
                f"less {criterion.metric} is better, so `above` rewards harm. Write {like}."
            )
        if goal < 0 and not criterion.versus and criterion.name not in _SIGNED:
            self.refuse(
                f"{criterion.metric} is never under 0, so this goal cannot be missed. For a "
                "margin, name the other classifier in `versus`."
            )

    def _of_panel(self, names: list[str]) -> Iterator[Claim]:
        panel, criterion, study = self.panel, self.criterion, self.planner.study
        if not panel:
            self.refuse("a criterion is judged on the test split, and the data have none.")
        arms = {arm.name: arm for arm in panel.arms}
        matched = [
            self._is_matched(arms[names[0]].readers, arms[each].readers) for each in names[1:]
        ]
        if criterion.name not in HEADLINE and not (matched and all(matched)):
            self.refuse("only auc, sensitivity and specificity are estimated for readers.")
        if not panel.read.all() and study.acceptance.missing == "worst_case":
            self.refuse(
                f"no reader scored {(~panel.read).sum():,} of the test cases, and readers have no "
                "worst case. Supply the readings, or set `acceptance: {missing: excluded}`."
            )
        if any(arms[name].standalone and arms[names[0]].standalone for name in names[1:]):
            self.refuse("give readers and standalone classifiers criteria of their own.")
        keys = ["threshold", *["versus_threshold"] * len(criterion.versus)]
        sides = []
        for name, key in zip(names, keys, strict=True):
            view = self.planner.test.view(arms[name].readers[0])
            if criterion.name in HEADLINE and self._point(view):
                self.refuse("readers’ rates do not depend on prevalence. Remove it.")
            sides.append((arms[name], self._threshold(view, getattr(criterion, key), key)))
        others: Sequence[Arm | None] = sides[1:]
        for other, (level, rows) in product(others or [None], self._levels()):
            among = panel.read if rows is None else panel.read & rows
            piece = Slice(panel, study, among, (criterion.group, level))
            own = criterion.name, sides[0]
            found, *wider = piece.difference(*own, other) if other else [piece.mean(*own)]
            yield Claim(self.number, criterion, found, wider)

    def _is_matched(self, first: Sequence[Scores], second: Sequence[Scores]) -> bool:
        """Whether a score is set against yes/no calls, which is fair only at the calls' point."""
        if self.metric.basis != "ranking" or not unlike(first, second):
            return False
        criterion = self.criterion
        calls, score = (first, second) if gives_calls(first) else (second, first)
        cause = f"{calls[0].name!r} gives only yes/no calls"
        if criterion.name not in MATCHED:
            remedy = (
                "Judge `sensitivity_at_specificity` with no `specificity`, which compares them at "
                "the calls’ own operating point, or judge both"
            )
            self.refuse(
                f"{cause}, which have no curve, so {criterion.metric} would favour "
                f"{score[0].name!r} even if it were no better. "
                f"{'Judge both' if self.planner.test.agreement else remedy} rates at a threshold."
            )
        for key in ("specificity", "sensitivity", "prevalence", "risk"):
            if getattr(criterion, key):
                self.refuse(f"{cause}, so they are compared at its own point. Remove `{key}`.")
        return True

    def _levels(self) -> list[tuple[str | None, Bools | None]]:
        """Without `level`, a criterion holds in every level of its group."""
        name, groups = self.criterion.group, {each.name: each for each in self.planner.test.groups}
        if name is None:
            return [(None, None)]
        if name not in groups:
            hint = suggestion(name, groups) if groups else "Add it to subgroups."
            self.refuse(f"{name!r} is not a subgroup column. {hint}")
        group = groups[name]
        # A level that the test set lacks has no rows, so its criterion is not met.
        levels = [find_level(x, group.levels, group.exact) or x for x in self.criterion.level]
        codes = {level: code for code, level in enumerate(group.levels)}
        levels = levels or [*group.levels, *group.unlabelled]
        return [(level, group.codes == codes.get(level, -1)) for level in levels]

    def _task(
        self,
        own: Scores,
        other: Scores | None,
        level: str | None,
        rows: Bools | None,
        *,
        matched: bool,
    ) -> Task:
        planner, criterion = self.planner, self.criterion
        views = [planner.test.view(each, rows) for each in (own, other) if each]
        if other and planner.study.comparison.cases == "shared":
            both = own.present & other.present
            shared = [
                planner.test.view(each, both if rows is None else both & rows)
                for each in (own, other)
            ]
            views = shared if both.any() else views
        named = criterion.threshold, criterion.versus_threshold
        sides = [
            planner.task(
                replace(view, group=criterion.group, level=level),
                criterion.name,
                self._threshold(view, name, key),
                **({} if matched else self._point(view)),
            )
            for view, name, key in zip(
                views, named, ("threshold", "versus_threshold"), strict=False
            )
        ]
        return planner.versus(*sides) if other else sides[0]

    def _threshold(self, view: View, named: str | None, key: str) -> float | None:
        scores, metric = view.scores, self.criterion.metric
        if self.metric.basis != "table":
            if named:
                self.refuse(f"{metric} does not depend on a threshold. Remove `{key}`.")
            return None
        if not scores.thresholds:
            self.refuse(f"{metric} needs a threshold, and {scores.name!r} has none. Give it one.")
        if named is None and len(scores.thresholds) == 1:
            return scores.thresholds[0]
        choices = self._choices(scores)
        # Ratings may differ only in case, as Aa and AA do.
        found = {cut for name, cut in choices if name == named}
        found = found or {cut for name, cut in choices if named and _same(name, named)}
        if len(found) != 1:
            self.refuse(
                f"set `{key}` to one of the thresholds of {scores.name!r}: "
                f"{listed(name for name, _ in choices)}."
            )
        return found.pop()

    def _choices(self, scores: Scores) -> list[tuple[str, float]]:
        """A name for each threshold. A rule goes by its kind, with its target if that is needed."""
        classifier = self.planner.study.classifiers[scores.name]
        declared = [cut for cut in classifier.threshold if isinstance(cut, float)]
        ratings = classifier.ratings
        choices = [(ratings[int(cut) - 1] if ratings else repr(cut), cut) for cut in declared]
        tuned = [each for each in self.planner.test.tuning if each["classifier"] == scores.name]
        for each in tuned:
            alone = sum(other["rule"] == each["rule"] for other in tuned) == 1
            detail = "" if alone else f" {each['target'] or each['prevalence']}"
            choices.append((each["rule"] + detail, each["threshold"]))
        return choices or [(repr(cut), cut) for cut in scores.thresholds]

    def _point(self, view: View) -> dict[str, Any]:
        criterion, kind, name = self.criterion, self.metric.points, self.criterion.metric
        if self.metric.basis == "forecast" and not view.scores.forecasts:
            self.refuse(f"{name} needs probabilities. Declare the `scale` of {view.scores.name!r}.")
        if "worth" in self.metric.needs and not self.planner.study.utilities:
            self.refuse(f"{name} needs `utilities`. Add them.")
        keys = ("prevalence", "specificity", "sensitivity", "risk")
        point = {key: value for key in keys if (value := getattr(criterion, key))}
        allowed = {"range": keys[1:3], None: keys[:1] * (criterion.name in RESTATED)}.get(
            kind, [kind]
        )
        if len(point) > 1 or not set(point) <= set(allowed):
            self.refuse(f"{name} is not estimated at {listed(point)}. Remove it.")
        if kind and not point:
            planned = self.planner.points[kind]
            if len(planned) != 1:
                self.refuse(f"say where {name} is estimated, with `{allowed[0]}`.")
            return planned[0]
        for key in point.keys() & keys[1:3]:
            values = point[key]
            if kind == "range" and not (len(values) == 2 and 0 <= values[0] < values[1] <= 1):
                self.refuse(f"write the range of {key} like [0.9, 1].")
            if kind != "range" and not (len(values) == 1 and 0 < values[0] < 1):
                self.refuse(f"write the {key} as one number, like 0.9.")
            point[key] = values if kind == "range" else values[0]
        return point


def _same(name: str, typed: str) -> bool:
    try:
        return float(name) == float(from_percent(typed))
    except ValueError:
        return label_form(name) == label_form(typed)


def claims(planner: TaskPlanner, panel: ReaderStudy | None = None) -> Iterator[Claim]:
    for number, criterion in enumerate(planner.study.criteria, 1):
        yield from _Reader(planner, number, criterion, panel).claims()
