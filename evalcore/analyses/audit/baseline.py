"""The frozen baseline: from its own rows, or as an earlier result stored it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from evalcore.analyses.audit.cohort import Cohort, Segment
from evalcore.analyses.audit.layout import FrozenEstimate, FrozenSegment, Snapshot
from evalcore.analyses.audit.snapshots import snapshot
from evalcore.analyses.audit.statistics.stability import Spread
from evalcore.inference.arrays import Floats, Ints
from evalcore.inference.estimate import Inference, Limits, NotEstimable, critical_value
from evalcore.inference.sample import correlation
from evalcore.inference.significance import tested
from evalcore.inference.weighted_sum import WeightedSum, mover
from evalcore.outcomes.binary import formulas
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.views import ClassifierView


class ComparedEstimates(NamedTuple):
    """A period's figure, the baseline's, their correlation, and the first minus the second."""

    now: Inference
    then: Inference
    r: float
    change: Inference


@dataclass(eq=False)
class Baseline:
    """`cohort` is None for an earlier result, whose rows are not to be had."""

    snapshot: Snapshot
    cohort: Cohort | None = None

    @classmethod
    def of(cls, cohort: Cohort) -> "Baseline":
        return cls(snapshot(cohort, areas=True), cohort)

    @cached_property
    def _segments(self) -> dict[tuple[str | None, str | None], FrozenSegment]:
        return {(each["group"], each["level"]): each for each in self.snapshot["slices"]}

    def spread(self, segment: Segment, key: tuple[str, str]) -> Spread:
        frozen = self._segments.get(segment.place)
        for each in frozen["spreads"] if frozen else ():
            if (each["kind"], each["name"]) == key:
                return Spread(np.array(each["shares"]), each["size"])
        return Spread(np.zeros(0), 0)

    def comparable(self, cohort: Cohort, then: Spread) -> Spread:
        """The baseline's spread, if a period's can be set against it."""
        if self.snapshot["enriched"] and cohort.all.has_prevalence:
            raise NotEstimable("the baseline is an enriched sample, with another mix of classes")
        if then.size and not then.shares[:-1].any():
            raise NotEstimable("the baseline has no values of it")
        return then

    def estimate(self, segment: Segment, name: str | None) -> FrozenEstimate:
        frozen = self._segments.get(segment.place)
        for each in frozen["figures"] if frozen else ():
            if each["classifier"] == name:
                return each
        enriched = name is None and self.snapshot["enriched"]
        raise NotEstimable(
            f"the baseline {'is an enriched sample' if enriched else 'has no such figure'}"
        )

    def grade_area(self, segment: Segment) -> float:
        frozen = self._segments.get(segment.place)
        area = frozen.get("grade_auc") if frozen else None
        if area is None:
            raise NotEstimable("the baseline has no such figure")
        return area

    def sides(self, cohort: Cohort, segment: Segment, name: str | None) -> ComparedEstimates:
        """From the baseline's rows, which tell the subjects who are in both."""
        now, rows = cohort.measured(segment, name)
        self.estimate(segment, name)
        if not self.cohort:
            raise NotEstimable("the baseline's rows are needed to find shared subjects")
        [own] = (each for each in self.cohort.segments if each.place == segment.place)
        then, own_rows = self.cohort.measured(own, name)
        errors = _aligned_errors(cohort, rows, now, self.cohort, own_rows, then)
        r = correlation(*errors) if errors else 0.0
        change = mover(now, then, r)
        if now.method in ("delong", "obuchowski"):
            change = replace(change, method=now.method)
        if name and errors and r:
            sample = cohort.sample.take(rows)
            difference = WeightedSum.difference(
                replace(now, errors=lambda: errors[0]), replace(then, errors=lambda: errors[1])
            )
            change = _on_the_same_cases(cohort, rows, self.cohort, own_rows, name) or (
                difference.guarded(change, sample)
            )
        return ComparedEstimates(now, then, r, tested(change))

    def stored_sides(self, cohort: Cohort, segment: Segment, name: str | None) -> ComparedEstimates:
        """From the baseline's stored limits, as if no subject were in both."""
        now, stored = cohort.measured(segment, name)[0], self.estimate(segment, name)
        then = Inference(
            estimate=stored["estimate"], method="stored", note="The baseline has no interval."
        )
        if stored["lower"] is not None and stored["upper"] is not None:
            ends, level = (stored["lower"], stored["upper"]), self.snapshot["level"]
            then = replace(then, limits=_rescaled(then.estimate, ends, level))
        return ComparedEstimates(
            now, then, 0, tested(replace(mover(now, then, 0), method="unpaired"))
        )


def _rescaled(value: float, ends: tuple[float, float], level: float) -> Limits:
    def limits(alpha: float) -> tuple[float, float]:
        factor = critical_value(alpha) / critical_value(1 - level)
        lower, upper = (value + factor * (end - value) for end in ends)
        return max(lower, 0.0), min(upper, 1.0)

    return limits


def _aligned_errors(
    one: Cohort, rows: Ints, first: Inference, other: Cohort, other_rows: Ints, second: Inference
) -> tuple[Floats, Floats] | None:
    """Two cohorts' errors over one list of subjects; None if nothing tells who is in both."""
    if one.identifiers is None or other.identifiers is None or not (first.errors and second.errors):
        return None
    sides = []
    for cohort, own, errors in ((one, rows, first.errors()), (other, other_rows, second.errors())):
        assert cohort.identifiers is not None
        subject = cohort.sample.subject
        firsts = own if subject is None else own[np.unique(subject[own], return_index=True)[1]]
        sides.append(pd.Series(errors, cohort.identifiers.iloc[firsts].to_numpy()))
    ours, theirs = sides[0].align(sides[1], fill_value=0)
    return ours.to_numpy(), theirs.to_numpy()


def _on_the_same_cases(
    one: Cohort, rows: Ints, other: Cohort, other_rows: Ints, name: str
) -> Inference | None:
    """A fixed set of cases that is scored again is compared as two classifiers are."""
    if len(rows) != len(other_rows):
        return None
    ours, theirs = _cases(one, rows), _cases(other, other_rows)
    if not np.array_equal(ours.to_numpy(), theirs.to_numpy()):
        return None
    now, before = one.scores[name], np.full(len(one.sample), np.nan)
    before[ours.index] = other.scores[name].values[theirs.index]
    planner = TaskPlanner(one.all, one.study)
    tasks = (
        planner.task(ClassifierView(one.sample, scores, rows), "auc").without_bootstrap()
        for scores in (now, replace(now, values=before))
    )
    return formulas.inferred(planner.versus(*tasks), formulas.InferenceCache())[0]


def _cases(cohort: Cohort, rows: Ints) -> pd.DataFrame:
    """Whose each row is, its outcome and its weight, sorted by those."""
    assert cohort.identifiers is not None
    facts = {"who": cohort.identifiers.iloc[rows].to_numpy(), "truth": cohort.sample.truth[rows]}
    frame = pd.DataFrame(facts | {"weight": cohort.sample.weights[rows]}, index=rows)
    return frame.sort_values(list(frame))
