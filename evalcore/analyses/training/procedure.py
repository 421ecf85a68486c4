"""From the scores of a classifier's refits to records that describe its training procedure."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Literal

import numpy as np

from evalcore.analyses.training.fitting.worker import FitResult
from evalcore.analyses.training.layout import (
    TRAINING,
    FeatureSelection,
    SelectedFeature,
    TrainingDescription,
)
from evalcore.analyses.training.schedule import Schedule
from evalcore.analyses.training.settings import classifiers_of, settings_of
from evalcore.analyses.training.statistics import estimators as training
from evalcore.analyses.training.statistics.estimators import alone
from evalcore.analyses.training.statistics.refit_plan import PARTS
from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import Estimate, Inference, NotEstimable
from evalcore.outcomes.binary.statistics import auc
from evalcore.outcomes.binary.statistics.ranking import Ranking
from evalcore.outcomes.binary.tasks import view_record
from evalcore.outcomes.binary.views import ClassifierView, Scores
from evalcore.results.part import Part
from evalcore.results.records import Record, Scenario
from evalcore.study.fields import one_line

#: The cases that a refit is judged on: those it was fitted on, the other training cases, the test.
On = Literal["fitted", "held_out", "test"]
_UNWEIGHTED = "Unweighted: some training rows have no weight."
_OVERLAPPING = "No interval: the refits share their cases, so their spread understates the error."
_NO_TEST = "it needs a test split with both classes"


class Refits:
    """Some refits' AUCs, without those that failed or whose cases lack a class."""

    def __init__(self, positions: Sequence[int], areas: Sequence[float]) -> None:
        self._areas, self.planned = np.array(areas), list(positions)
        self._usable = np.isfinite(self._areas)
        self.positions = np.array(positions, int)[self._usable].tolist()
        self.dropped = len(self.planned) - len(self.positions)

    def require_enough(self) -> None:
        planned = len(self.planned)
        if 2 * self.dropped > planned or len(self.positions) < min(planned, 2):
            raise NotEstimable(f"{self._lost} failed or had one class to score")

    @property
    def areas(self) -> Floats:
        self.require_enough()
        return self._areas[self._usable]

    @property
    def _lost(self) -> str:
        return f"{self.dropped:,} of {len(self.planned):,} refits"

    @property
    def note(self) -> str | None:
        note = f"{self._lost} failed or had one class to score, and were left out."
        return note if self.dropped else None


class Procedure:
    """One classifier's outcomes, in the order of the schedule's refits."""

    def __init__(self, schedule: Schedule, name: str, outcomes: Sequence[FitResult]) -> None:
        settings = settings_of(schedule.study)
        assert settings
        self._schedule, self._name, self._outcomes = schedule, name, outcomes
        self._settings, self._classifier = settings, classifiers_of(schedule.study)[name]
        self._alpha = 1 - schedule.study.intervals.level
        self._df = schedule.train.everyone.df

    def _ranking(self, at: int, on: On) -> Ranking:
        schedule, scores = self._schedule, self._outcomes[at].scores
        assert scores is not None
        if on == "test":
            return Ranking(schedule.test, scores[len(schedule.train) :][: len(schedule.test)])
        rows = np.flatnonzero((schedule.counts(schedule.refits[at]) > 0) == (on == "fitted"))
        return Ranking(schedule.train.take(rows), scores[rows])

    def _refits(self, kind: str, on: On, share: float | None = None) -> Refits:
        wanted = enumerate(self._schedule.refits)
        positions = [at for at, each in wanted if each.kind == kind and share in (None, each.share)]
        lost = {at for at in positions if self._outcomes[at].scores is None}
        areas = [
            math.nan if at in lost else auc.estimate_of(self._ranking(at, on)) for at in positions
        ]
        return Refits(positions, areas)

    def _whole(self, on: On) -> float:
        return auc.estimate_of(self._ranking(0, on))

    def _size(self, refits: Refits) -> float:
        """The mean number of subjects in these fits."""
        return float(np.mean([self._schedule.refits[at].counts.sum() for at in refits.positions]))

    def _record(
        self,
        metric: str,
        on: On,
        refits: Refits | None,
        infer: Callable[[], Inference | Estimate],
        *,
        method: str,
    ) -> Record:
        """`method` is for a figure that proves not to be estimable."""
        schedule = self._schedule
        try:
            found = infer()
            result = found.at(self._alpha) if isinstance(found, Inference) else found
            if refits:
                result = replace(result, replicates_dropped=refits.dropped).noting(refits.note)
        except NotEstimable as error:
            result = Estimate(method=method, note=f"Not estimable: {error}.")
        sample = schedule.test if on == "test" else schedule.train
        if schedule.study.columns.weight and sample.weight is None:
            result = result.noting(_UNWEIGHTED)
        view = ClassifierView(sample, Scores(self._name, np.empty(0)), np.arange(len(sample)))
        split = None if on == "test" else "train"
        return replace(view_record(view, metric, result), analysis="training", split=split)

    def records(self) -> Iterator[Record]:
        if not (self._classifier.fitted and self._schedule.data.in_test.any()):
            # Where the locked model scored the training split too, its record is the primary one.
            locked = self._schedule.data.score(self._name)[self._schedule.rows]
            train = self._schedule.train
            own = len(set(train.truth[~np.isnan(locked[: len(train)])])) == 2
            own &= bool(self._schedule.data.in_test.any())
            record = self._record(
                "auc",
                "fitted",
                None,
                lambda: replace(auc.envelope(self._ranking(0, "fitted")), method="refit"),
                method="refit",
            )
            yield replace(record, scenario="resubstitution", primary=not own)
        for method in self._settings.methods:
            yield from getattr(self, f"_{method}")()

    def _bootstrap632(self) -> Iterator[Record]:
        refits, apparent = self._refits("bootstrap", "held_out"), self._whole("fitted")
        for metric in ("auc_out_of_bag", "auc_632", "auc_632_plus"):

            def infer(metric: str = metric) -> Inference:
                return training.bootstrapped(apparent, refits.areas, self._df)[metric]

            yield self._record(metric, "held_out", refits, infer, method="out_of_bag")

    def _cross_validation(self) -> Iterator[Record]:
        refits = self._refits("cross_validation", "held_out")
        yield self._record(
            "auc_cross_validation",
            "held_out",
            refits,
            lambda: training.cross_validated(refits.areas, self._settings.folds, self._df),
            method="nadeau_bengio",
        )

    def _jackknife(self) -> Iterator[Record]:
        schedule = self._schedule
        places: dict[str, On] = {"auc_jackknife": "fitted", "auc_jackknife_test": "test"}
        for metric, on in list(places.items())[: 1 + schedule.has_test]:
            refits = self._refits("jackknife", on)

            def infer(on: On = on, refits: Refits = refits) -> Inference:
                if refits.dropped:
                    raise NotEstimable("the jackknife needs every refit, and some have no AUC")
                left_out = np.array(
                    [1 - schedule.refits[at].counts.mean() for at in refits.positions]
                )
                # The jackknife's variance is the uncorrected figure's, and much bias remains.
                corrected = training.jackknifed(self._whole(on), refits.areas, left_out)
                return alone(corrected, "jackknife")

            yield self._record(metric, on, refits, infer, method="jackknife")

    def _learning_curve(self) -> Iterator[Record]:
        new: On = "test" if self._schedule.has_test else "held_out"
        yield from self._curve(None, new)
        yield from self._curve("resubstitution", "fitted")

    def _curve(self, scenario: Scenario | None, on: On) -> Iterator[Record]:
        points = {
            share: self._refits("learning_curve", on, share) for share in self._settings.shares
        }
        if on != "held_out":
            points[1.0] = self._refits("full", on)
        for share, refits in points.items():
            point = partial(self._point, refits, on)
            record = self._record("auc_learning_curve", on, refits, point, method="subsampling")
            size = self._size(refits) if refits.positions else None
            at = {"training_share": share, "training_size": size or None}
            yield replace(record, scenario=scenario, at=at)
        lines = {"fukunaga_hayes": [0.5, 1.0], "least_squares": list(points)}
        for number, method in enumerate(list(lines)[on == "held_out" :]):

            def infer(method: str = method) -> Inference:
                used = [points[share] for share in lines[method]]
                areas = np.array([refits.areas.mean() for refits in used])
                sizes = np.array([self._size(refits) for refits in used])
                return alone(training.extrapolated(sizes, areas), method)

            record = self._record("auc_extrapolated", on, points[0.5], infer, method=method)
            yield replace(record, scenario=scenario, primary=not number)

    def _point(self, refits: Refits, on: On) -> Inference | Estimate:
        mean = float(refits.areas.mean())
        if on != "test":
            return alone(mean, "subsampling", _OVERLAPPING)
        rankings = (self._ranking(at, on) for at in refits.positions)
        return training.mean_of_models(rankings, self._alpha)

    def _variance(self) -> Iterator[Record]:
        schedule = self._schedule
        refits = self._refits("bootstrap", "test") if schedule.has_test else None
        disjoint = self._refits("disjoint", "test")

        def mean() -> Inference:
            return alone(split().mean, split().method, _OVERLAPPING)

        @cache
        def split() -> training.VarianceParts:
            if not refits:
                raise NotEstimable(_NO_TEST)
            refits.require_enough()
            return self._split(refits.positions)

        def from_training() -> Inference:
            if not schedule.has_test:
                raise NotEstimable(_NO_TEST)
            if not schedule.can_be_quartered:
                raise NotEstimable("it needs four training subjects in each class")
            value = training.variance_from_training(*map(self._among_disjoint, PARTS))
            return _as_variance(value, "disjoint_parts")

        def from_test() -> Inference:
            return _as_variance(split().test, split().method)

        yield self._record("auc_refitted", "test", refits, mean, method="u_statistic")
        yield self._record(
            "auc_variance_training", "test", disjoint, from_training, method="disjoint_parts"
        )
        yield self._record("auc_variance_test", "test", refits, from_test, method="u_statistic")

    def _split(self, positions: Sequence[int]) -> training.VarianceParts:
        return training.split_variance(self._ranking(at, "test") for at in positions)

    def _among_disjoint(self, parts: int) -> list[float]:
        """For each round, the training part of the variance among its refits that did not fail."""
        refits = self._refits("disjoint", "test", 1 / parts)
        refits.require_enough()
        usable = set(refits.positions)
        rounds = (refits.planned[at : at + parts] for at in range(0, len(refits.planned), parts))
        kept = ([at for at in each if at in usable] for each in rounds)
        if found := [self._split(each).training for each in kept if len(each) > 1]:
            return found
        raise NotEstimable("no round of disjoint parts has two refits that did not fail")

    @cached_property
    def failures(self) -> dict[str, FitResult]:
        outcomes = enumerate(self._outcomes)
        return {self._schedule.name(at): each for at, each in outcomes if each.error}

    def description(self) -> TrainingDescription:
        schedule, classifier = self._schedule, self._classifier
        return {
            "classifier": self._name,
            "source": "trainer" if classifier.trainer else "refit_scores",
            "n": len(schedule.train),
            "positives": schedule.train.positives.count,
            "subjects": schedule.subjects,
            "refits": dict(Counter(refit.kind for refit in schedule.refits[1:])),
            "leave_out": schedule.leave_out if "jackknife" in self._settings.methods else None,
            "failures": [
                {"replicate": name, "error": publishable(each.error or "")}
                for name, each in self.failures.items()
            ],
            "selection": self._selection(classifier.features),
        }

    def _selection(self, features: Sequence[str]) -> FeatureSelection | None:
        """Over the refits of the first method, if any of them leaves a feature out."""
        refits = self._schedule.refits
        pairs = zip(refits, self._outcomes, strict=True)
        told = [each.selected for r, each in pairs if r.kind == refits[1].kind and not each.error]
        if not told or None in told or np.all(np.array(told)):
            return None
        whole: Sequence[bool | None] = self._outcomes[0].selected or [None] * len(features)
        counts = zip(features, np.array(told).sum(0).tolist(), whole, strict=True)
        rows = [
            SelectedFeature(feature=name, selected=n, in_full_fit=kept) for name, n, kept in counts
        ]
        return {"method": refits[1].kind, "refits": len(told), "features": rows}


def training_part(procedures: Iterable[Procedure]) -> Part:
    part = Part()
    for each in procedures:
        part.estimates += each.records()
        part.add(TRAINING, [each.description()])
    return part


def _as_variance(value: float, method: str) -> Inference:
    note = "Negative by chance: too small to tell from 0." if value < -1e-15 else None
    return Inference(estimate=value, method=method, note=note)


def publishable(error: str) -> str:
    """An error's first line, without the arrays, folders and addresses that it may quote."""
    line = error.partition("\n")[0][:1000]
    line = re.sub(r"\[.*(\]|$)", "[…]", line)
    line = re.sub(r"(?<![\w.])(?:[A-Za-z]:)?[/\\](?:[^/\\'\":]+[/\\])+", "", line)
    line = one_line(re.sub(r"\b0x[0-9a-fA-F]{6,}", "0x…", line))
    return line if len(line) <= 200 else f"{line[:199]}…"
