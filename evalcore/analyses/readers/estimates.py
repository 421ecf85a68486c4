"""The records of a reader study: each modality's panel, comparisons, single readers, agreement."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations
from typing import Any

import numpy as np

from evalcore.analyses.readers.design import Modality, ReaderStudy
from evalcore.analyses.readers.statistics import agreement, covariance
from evalcore.analyses.readers.statistics.orh import Panel, Reading
from evalcore.analyses.training.statistics.estimators import area
from evalcore.inference.arrays import Bools, Floats
from evalcore.inference.comparison import tested
from evalcore.inference.estimate import NO_VARIANCE, Estimate, Inference, NotEstimable, estimated
from evalcore.inference.unseen import guarded, guarded_difference
from evalcore.outcomes.binary.calls import MATCHED, UNFAIR, UNTESTED, Matching, unlike
from evalcore.outcomes.binary.formulas import formula_records
from evalcore.outcomes.binary.metrics import METRICS
from evalcore.outcomes.binary.statistics import curves, table
from evalcore.outcomes.binary.task_planner import HEADLINE, TaskPlanner
from evalcore.outcomes.binary.tasks import Record, Task, record
from evalcore.outcomes.binary.views import Scores, View
from evalcore.study.options import TOO_SMALL
from evalcore.study.schema import Study

#: A modality, or a standalone classifier as if every reader had given its scores, at a threshold.
Arm = tuple[Modality, float | None]
_MEANS = {"orh": Panel.mean, "orh_logit": Panel.logit_mean}
_UNANIMOUS = "The readers do not differ, so the interval is one reader’s, for new cases only."
_SIDES = ("classifier_estimate", "versus_estimate")
_GRID = np.linspace(0, 1, 201)


class Slice:
    """The cases that the panel read, or those of one subgroup."""

    def __init__(
        self,
        design: ReaderStudy,
        study: Study,
        among: Bools,
        place: tuple[str | None, str | None] = (None, None),
    ) -> None:
        self._design, self._study, self._place = design, study, place
        self._rows = np.flatnonzero(among)
        self._alpha = 1 - study.intervals.level
        self._views: dict[Scores, View] = {}

    def view(self, scores: Scores) -> View:
        if scores not in self._views:
            self._views[scores] = View(self._design.test.sample, scores, self._rows, *self._place)
        return self._views[scores]

    def _require_scores(self, scores: Scores) -> None:
        if missing := int(np.count_nonzero(~scores.present[self._rows])):
            raise NotEstimable(f"“{scores.name}” has no score for {missing:,} of the panel’s cases")

    def _reading(self, scores: Scores, metric: str, threshold: float | None) -> Reading:
        view, method = self.view(scores), self._study.readers.covariance
        self._require_scores(scores)
        if threshold is None:
            view.sample.require_both_classes()
            return Reading(area(view.ranking), partial(covariance.of_auc, view.ranking, method))
        share, calls = getattr(table, metric), view.table(threshold)
        among, hits = calls.part(share.among), calls.rows(share.hits)
        error = partial(covariance.of_share, view.sample, among, hits, method)
        return Reading(among.mean(hits), error)

    def _panel(self, metric: str, arms: Sequence[Arm]) -> Panel:
        readings = [[self._reading(s, metric, cut) for s in arm.readers] for arm, cut in arms]
        sample = self.view(arms[0][0].readers[0]).sample
        part = {"sensitivity": sample.positives, "specificity": sample.negatives}
        df = part.get(metric, sample.everyone).df
        return Panel(readings, fixed=self._study.readers.effect == "fixed", df=df)

    def _record(
        self, arm: Arm, metric: str, infer: Callable[[], Inference], method: str = "orh"
    ) -> Record:
        result = estimated(infer, self._alpha, method)
        view, at = self.view(arm[0].readers[0]), _at(arm[1])
        found = record(view, metric, result.noting(arm[0].remark), at=at)
        if view.group is not None:
            positive, negative = (part.subjects for part in view.sample.classes)
            fewest = {"sensitivity": positive, "specificity": negative}
            found["too_small"] = fewest.get(metric, min(positive, negative)) < TOO_SMALL
        return found

    def means(self) -> Iterator[Record]:
        for modality in self._design.modalities:
            for metric, arm in _figures(modality):
                for method in _MEANS:
                    yield self.mean(metric, arm, method)

    def mean(self, metric: str, arm: Arm, method: str | None = None) -> Record:
        chosen = self._study.readers.interval
        method = method or chosen

        def infer() -> Inference:
            mean = _MEANS[method](self._panel(metric, [arm]), 0)
            if mean.note == NO_VARIANCE and mean.estimate in (0, 1):
                one = self._own(arm[0].readers[0], metric, arm[1])
                return replace(mean, limits=one.limits, note=_UNANIMOUS)
            sample = self.view(arm[0].readers[0]).sample
            if method == "orh":
                return mean
            return guarded(self._with_unseen(mean, metric, arm), sample)

        return self._record(arm, metric, infer, method) | {"primary": method == chosen}

    def _pooled(self, metric: str, pair: Sequence[Arm] = ()) -> list[Arm]:
        """All modalities, if each has one such figure; else, or with a standalone, the pair."""
        arms = [_arms(modality, metric) for modality in self._design.modalities]
        if all(len(each) == 1 for each in arms) and not any(arm.standalone for arm, _ in pair):
            return [each[0] for each in arms]
        return list(pair)

    def differences(self) -> Iterator[Record]:
        for one, other in combinations(self._design.arms, 2):
            if one.standalone and other.standalone:
                continue
            if unlike(one.readers, other.readers) and not self._design.test.agreement:
                for metric in MATCHED:
                    yield from self.difference(metric, (one, None), (other, None))
            for metric in HEADLINE:
                ours, theirs = _arms(one, metric), _arms(other, metric)
                crossed = [(a, b) for a in ours for b in theirs]
                in_order = list(zip(ours, theirs, strict=False))
                for pair in crossed if 1 in (len(ours), len(theirs)) else in_order:
                    yield from self.difference(metric, *pair)

    def difference(self, metric: str, first: Arm, second: Arm) -> list[Record]:
        """The primary record, then any other on which a verdict must hold too.

        On plain rows the primary is the one that reviewers will recompute with other software,
        so the guard has a record of its own.
        """
        pair = {"versus": second[0].name, "versus_threshold": second[1], "paired": True}
        if metric in MATCHED:
            return [self._matched(metric, first, second) | pair]
        even = self.view(first[0].readers[0]).sample.even
        primary = self._plain(metric, first, second, guard=not even) | pair
        if metric == "auc" and unlike(first[0].readers, second[0].readers):
            return [primary | UNTESTED | {"note": UNFAIR}]
        if not even or self._study.readers.interval == "orh":
            return [primary]
        wider = self._plain(metric, first, second, guard=True) | pair
        return [primary, wider | {"method": "orh_guarded", "primary": False}]

    def _matched(self, metric: str, first: Arm, second: Arm) -> Record:
        ours, theirs = ([self.view(each) for each in arm.readers] for arm, _ in (first, second))
        matching, fields = Matching(metric, ours, theirs), dict[str, Any]()

        def infer() -> Inference:
            for view in (*ours, *theirs):
                self._require_scores(view.scores)
            fields.update(zip(_SIDES, matching.sides, strict=True), at=matching.point)
            gain = matching.difference(fixed=self._study.readers.effect == "fixed")
            return tested(replace(gain, method="orh"))

        return self._record(first, metric, infer) | fields

    def _plain(self, metric: str, first: Arm, second: Arm, *, guard: bool) -> Record:
        arms, sides = self._pooled(metric, [first, second]), [None, None]

        def infer() -> Inference:
            panel, places = self._panel(metric, arms), [arms.index(first), arms.index(second)]
            sides[:] = panel.values[places].mean(1).tolist()
            difference, sample = panel.difference(*places), self.view(first[0].readers[0]).sample
            if not guard:
                return difference
            one, other = (self._with_unseen(difference, metric, arm) for arm in (first, second))
            return tested(guarded_difference(difference, one, other, sample))

        found = self._record(first, metric, infer)
        found |= dict(zip(_SIDES, sides, strict=True))
        found["note"] = found["note"] or next(filter(None, (arm.remark for arm, _ in arms)), None)
        return found

    def _with_unseen(self, mean: Inference, metric: str, arm: Arm) -> Inference:
        """The readers' mean with what a guard needs: every reader fails on the unseen subject."""
        figures = [self._own(scores, metric, arm[1]) for scores in arm[0].readers]
        errors = [each.errors for each in figures if each.errors]
        grown = [each.with_unseen for each in figures if each.with_unseen]
        if not errors:
            return mean
        return replace(
            mean,
            errors=lambda: reduce(np.add, (each() for each in errors)) / len(errors),
            with_unseen=lambda unseen: sum(each(unseen) for each in grown) / len(grown),
            within=(0, 1),
            smooth=figures[0].smooth,
        )

    def _own(self, scores: Scores, metric: str, threshold: float | None) -> Inference:
        """One reader's figure, as if it were a classifier's."""
        known = METRICS[metric]
        return Task(self.view(scores), metric, known, known.default, True, threshold).infer()

    def models(self) -> Iterator[Record]:
        """For each figure that all modalities have once: the test of equality, the components."""
        for metric in HEADLINE:
            if not (arms := self._pooled(metric)):
                continue
            shared = {"classifier": None, "at": None}
            if len(arms) > 1:
                test = self._record(arms[0], "", lambda: self._panel(metric, arms).all_equal())  # noqa: B023
                yield test | shared | {"metric": f"{metric}_modalities_equal"}
            try:
                components = self._panel(metric, arms).components()
            except NotEstimable:
                continue
            for name, value in components.items():
                result, view = (
                    Estimate(estimate=value, method="orh"),
                    self.view(arms[0][0].readers[0]),
                )
                yield record(view, f"{metric}_{name}", result, **shared)

    def agreement(self, modality: Modality) -> Iterator[Record]:
        if len(modality.readers) > 1:
            yield from _agreement(self.view(modality.readers[0]), modality.readers, self._alpha)


def _at(threshold: float | None) -> Record | None:
    return None if threshold is None else {"threshold": threshold}


def _arms(modality: Modality, metric: str) -> list[Arm]:
    cuts = [None] if metric == "auc" else modality.readers[0].thresholds
    return [(modality, cut) for cut in cuts]


def _figures(modality: Modality) -> list[tuple[str, Arm]]:
    return [(metric, arm) for metric in HEADLINE for arm in _arms(modality, metric)]


def _agreement(
    view: View, readings: Sequence[Scores], alpha: float, suffix: str = ""
) -> Iterator[Record]:
    scores = np.array([each.sign * each.values[view.rows] for each in readings])
    figures: list[tuple[str, float | None, Callable[[], Inference]]] = [
        ("weighted_kappa", None, partial(agreement.kappa, view.sample, scores))
    ]
    for threshold in view.scores.thresholds:
        calls = scores >= np.array([[each.cuts[threshold]] for each in readings])
        figures += [
            ("reader_agreement", threshold, partial(agreement.same_call, view.sample, calls)),
            ("kappa", threshold, partial(agreement.kappa, view.sample, calls.astype(float))),
        ]
    for metric, cut, infer in figures:
        result = estimated(infer, alpha, "jackknife")
        yield record(view, metric + suffix, result, at=_at(cut))


def _curves(views: Sequence[View], readers: Sequence[str]) -> Iterator[Record]:
    """Each reader's ROC curve, then their mean sensitivity at each specificity."""
    name = views[0].scores.name
    for reader, view in zip(readers, views, strict=True):
        fpr, tpr = curves.roc(view.ranking)
        yield {"classifier": name, "reader": reader, "fpr": fpr.tolist(), "tpr": tpr.tolist()}
    heights: Floats = np.mean([np.interp(_GRID, *view.ranking.rates()) for view in views], axis=0)
    fpr, tpr = np.append(0, _GRID), np.append(0, heights)
    yield {"classifier": name, "reader": None, "fpr": fpr.tolist(), "tpr": tpr.tolist()}


def reader_part(design: ReaderStudy, study: Study) -> dict[str, list[Record]]:
    test, part = design.test, defaultdict[str, list[Record]](list)
    planner, whole = TaskPlanner(test, study), Slice(design, study, design.read)
    planner.check_margins(whole.view(modality.readers[0]) for modality in design.modalities)
    estimates = [*whole.means(), *whole.differences(), *whole.models()]
    for modality in design.modalities:
        views = [whole.view(scores) for scores in modality.readers]
        estimates += whole.agreement(modality)
        for reader, view, again in zip(design.readers, views, modality.repeats, strict=True):
            tasks = (task.without_bootstrap() for task in planner.figures(view, HEADLINE))
            own = list(formula_records(tasks, planner.alpha))
            if again:
                twice = test.view(view.scores, again.present)
                own += _agreement(twice, [view.scores, again], planner.alpha, "_within")
            estimates += [each | {"reader": reader} for each in own]
        if views[0].both_classes:
            part["reader_curves"] += _curves(views, design.readers)
    for group in test.groups:
        for code, level in enumerate(group.levels):
            if (among := design.read & (group.codes == code)).any():
                piece = Slice(design, study, among, (group.name, level))
                estimates += [*piece.means(), *piece.differences()]
    return {**part, "estimates": estimates}
