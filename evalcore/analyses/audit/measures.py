"""The records that only an audit has, for one period."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from evalcore.analyses.audit import bins, grades
from evalcore.analyses.audit.baseline import Baseline, ComparedFigures
from evalcore.analyses.audit.cohort import Cohort, Slice
from evalcore.analyses.audit.settings import Audit
from evalcore.analyses.audit.statistics import backtests, stability
from evalcore.analyses.audit.statistics.stability import Spread
from evalcore.cases.dataset import feature
from evalcore.inference.arrays import Floats, Ints, totals
from evalcore.inference.comparison import mover, tested
from evalcore.inference.estimate import Inference, NotEstimable, estimated, two_sided_p
from evalcore.outcomes.binary.statistics import auc
from evalcore.outcomes.binary.tasks import Record, record
from evalcore.outcomes.binary.views import Scores, View
from evalcore.results.privacy import blank
from evalcore.study.options import TOO_SMALL

#: With fewer expected events, the test of a grade would miss a doubled rate half the time.
FEW_EXPECTED = 3


def _tested(difference: Callable[[], Inference]) -> Inference:
    return tested(difference())


def _change(sides: Callable[[], ComparedFigures]) -> Inference:
    return sides().change


def _ratio(sides: Callable[[], ComparedFigures]) -> Inference:
    now, then, r, change = sides()
    return replace(backtests.ratio(now, then, r), p=change.p, method=change.method)


class Measures:
    def __init__(
        self, cohort: Cohort, baseline: Baseline, audit: Audit, *, is_baseline: bool
    ) -> None:
        self.cohort, self.baseline, self.audit = cohort, baseline, audit
        self.is_baseline = is_baseline
        self.study = cohort.study
        self.binned = cohort.binned(baseline.snapshot["bins"])

    def records(self) -> Iterator[Record]:
        for piece in self.cohort.slices:
            yield from self._stability(piece)
            if self.cohort.all.has_prevalence:
                yield from self._prevalence(piece)
            for name in self.cohort.scores:
                yield from self._discrimination(piece, name)
                if self.cohort.all.has_prevalence:
                    yield from self._grades(piece, name)
                    yield from self._alerts(piece, name)

    def _record(
        self,
        piece: Slice,
        rows: Ints,
        name: str | None,
        metric: str,
        method: str,
        infer: Callable[[], Inference],
        **fields: Any,
    ) -> Record:
        cohort = self.cohort
        result = estimated(infer, 1 - self.study.intervals.level, method)
        scores = cohort.scores[name or self.study.champion]
        view = View(cohort.sample, scores, rows, *piece[:2])
        if piece[0] is not None and "too_small" not in fields:
            parts = view.sample.classes if metric.startswith("auc") else [view.sample.everyone]
            fields["too_small"] = min(part.subjects for part in parts) < TOO_SMALL
        return record(view, metric, result, classifier=name, **fields)

    def _stability(self, piece: Slice) -> Iterator[Record]:
        for key, spread in self.cohort.spreads(self.binned, piece).items():
            (kind, name), then = key, self.baseline.spread(piece, key)
            owner, at = (name, None) if kind == "score" else (None, {kind: name})
            make = partial(self._record, piece, piece[2], owner, at=at)
            if not self.is_baseline:
                yield make("psi", "chi_square", partial(self._psi, key, spread, then))
            if key == self._graded(self.study.champion):
                before = stability.herfindahl(then).estimate if then.size else None
                concentration = partial(stability.herfindahl, spread)
                yield make("herfindahl", "bound", concentration, versus_estimate=before)
            if kind == "grade" and piece[0] is None and not self.is_baseline:
                yield make("herfindahl_ratio", "mover", partial(self._crowding, spread, then))

    def _psi(self, key: tuple[str, str], now: Spread, then: Spread) -> Inference:
        found = stability.psi(now, self.baseline.comparable(self.cohort, then))
        [frozen] = (b for b in self.baseline.snapshot["bins"] if (b["kind"], b["name"]) == key)
        if key[0] != "score" and not (frozen["levels"] or frozen["edges"]):
            note = "No interval: the baseline’s values are too rare to be given bins."
            return replace(found, limits=None, note=note)
        return found

    def _crowding(self, now: Spread, then: Spread) -> Inference:
        if not self.baseline.comparable(self.cohort, then).size:
            raise NotEstimable("the baseline has no grades")
        indices = stability.herfindahl(now), stability.herfindahl(then)
        return replace(backtests.ratio(*indices, 0), p=tested(mover(*indices, 0)).p)

    def _changes(self, piece: Slice, rows: Ints, name: str | None) -> Iterator[Record]:
        """The change from the baseline in a classifier's AUC or, without a name, in prevalence."""
        if self.is_baseline:
            return
        baseline = self.baseline
        ways = {"mover": baseline.sides}
        if not baseline.cohort:
            ways = {"unpaired": baseline.stored_sides} | ways
        metrics = {"auc_change" if name else "prevalence_change": _change}
        if name is None and piece[0] is None:
            metrics["prevalence_ratio"] = _ratio
        for number, (method, way) in enumerate(ways.items()):
            sides = cache(partial(way, self.cohort, piece, name))
            for metric, compare in metrics.items():
                found = self._record(piece, rows, name, metric, method, partial(compare, sides))
                with suppress(NotEstimable):
                    now, then, *_ = sides()
                    found |= {"classifier_estimate": now.estimate, "versus_estimate": then.estimate}
                yield found | {"primary": not number}

    def _prevalence(self, piece: Slice) -> Iterator[Record]:
        rows = self.cohort.known(piece[2])
        sample = self.cohort.sample.take(rows)
        counts = {"numerator": sample.positives.count, "denominator": len(rows)}
        rate = partial(backtests.event_rate, sample)
        yield self._record(piece, rows, None, "prevalence", "wilson", rate, **counts)
        yield from self._changes(piece, rows, None)

    def _discrimination(self, piece: Slice, name: str) -> Iterator[Record]:
        view = self.cohort.view(self.cohort.scores[name], piece)
        yield from self._changes(piece, view.rows, name)
        if not self.is_baseline:
            yield self._ecb_test(piece, view)

    @cached_property
    def _ranked_grades(self) -> Scores | None:
        """The champion's grades as scores, if both the period and the baseline have grades."""
        risks = self.baseline.snapshot["risks"]
        return grades.as_scores(self.cohort, risks) if risks and self.audit.grade else None

    def _ecb_test(self, piece: Slice, view: View) -> Record:
        """On grades where there are any. The baseline's AUC is taken as a constant."""
        name, sides = view.scores.name, dict[str, float]()
        ranks = self._ranked_grades if name == self.study.champion else None
        view = self.cohort.view(ranks, piece) if ranks else view

        def infer() -> Inference:
            if not view.both_classes:
                raise NotEstimable("it needs outcomes of both classes")
            area, baseline = auc.placed(view.ranking), self.baseline
            before = (
                baseline.grade_area(piece) if ranks else baseline.figure(piece, name)["estimate"]
            )
            if not area.se:
                raise NotEstimable("the variance is 0, or rests on one subject")
            sides.update(classifier_estimate=area.estimate, versus_estimate=before)
            statistic, note = (
                (before - area.estimate) / area.se,
                "On grades." if ranks else "On scores.",
            )
            return Inference(estimate=statistic, method="ecb", p=two_sided_p(statistic), note=note)

        at = {"grade": self.audit.grade} if ranks else None
        found = self._record(piece, view.rows, name, "auc_ecb_test", "ecb", infer, at=at)
        if found["p"] is not None:
            found["p_one_sided"] = found["p"] / 2 if found["estimate"] > 0 else 1 - found["p"] / 2
        return found | sides

    def _graded(self, name: str) -> tuple[str, str]:
        """The plan's grades are the champion's. Other grades are bins of scores."""
        own = self.audit.grade and name == self.study.champion
        return ("grade", self.audit.grade or "") if own else ("score", name)

    def _predicted(self, name: str) -> Floats | None:
        if self.audit.predicted and name == self.study.champion:
            return self.cohort.predicted
        scores = self.cohort.scores[name]
        if not scores.forecasts:
            return None
        return View(self.cohort.sample, scores, np.arange(len(scores.values))).forecast.probability

    @cached_property
    def _predictions(self) -> dict[str, Floats | None]:
        return {name: self._predicted(name) for name in self.cohort.scores}

    @cached_property
    def _grading(self) -> dict[str, tuple[Ints, list[str]]]:
        """Each row's grade, and their names. A grade is tested even if the baseline lacks it."""
        frozen = {b["name"]: b for b in self.baseline.snapshot["bins"] if b["kind"] == "score"}
        found, sample = {}, self.cohort.sample
        for name, scores in self.cohort.scores.items():
            kind, column = self._graded(name)
            values = scores.values if kind == "score" else self.cohort.column(feature(column))
            own = frozen.get(name) if kind == "score" else None
            own = own or bins.frozen(kind, column, values, sample)
            found[name] = bins.codes_of(values, own)[0], own["names"]
        return found

    def unpredicted(self) -> dict[str | None, float]:
        """The champion's events without a predicted rate over those expected: in all, by grade."""
        predicted, cohort = self._predictions[self.study.champion], self.cohort
        if predicted is None or not np.isnan(predicted).any():
            return {}
        codes, names = self._grading[self.study.champion]
        weights = cohort.sample.weights * cohort.labelled
        events, expected = (
            totals(codes, weights * each, len(names)).tolist()
            for each in (cohort.sample.truth & np.isnan(predicted), np.nan_to_num(predicted))
        )
        places = zip(
            [None, *names], [sum(events), *events], [sum(expected), *expected], strict=True
        )
        return {grade: top / bottom for grade, top, bottom in places if bottom}

    def _grades(self, piece: Slice, name: str) -> Iterator[Record]:
        predicted = self._predictions[name]
        if predicted is None:
            return
        rows = self.cohort.known(piece[2])
        rows = rows[~np.isnan(predicted[rows])]
        parts: list[tuple[str | None, Ints]] = [(None, rows)]
        codes, names = self._grading[name]
        parts += [(names[number], rows[codes[rows] == number]) for number in np.unique(codes[rows])]
        for grade, own_rows in parts:
            sample, fields = self.cohort.sample.take(own_rows), dict[str, Any]()
            infer: Callable[[], Inference] = partial(backtests.event_rate, sample)
            if len(own_rows):
                rate = sample.everyone.mean(predicted[own_rows])
                found, low, size = backtests.jeffreys_test(sample, rate)
                infer = partial(replace, found)
                fields = {"versus_estimate": rate, "p_one_sided": low}
                fields["too_small"] = size * rate < FEW_EXPECTED
            fields |= {"numerator": sample.positives.count, "denominator": len(own_rows)}
            at = None if grade is None else {"grade": grade}
            rated = self._record(
                piece, own_rows, name, "event_rate", "jeffreys", infer, at=at, **fields
            )
            yield blank(rated) if at and sample.everyone.subjects == 1 else rated

    @cached_property
    def _alerted(self) -> dict[str, Floats]:
        """The budget is spent on all of the period's cases, with or without an outcome."""
        sample, budget = self.cohort.sample, self.audit.alert_budget
        if budget >= 1 and len(sample):
            budget /= len(sample) if sample.weight is None else float(sample.weight.sum())
        return {
            name: backtests.alerts(scores.sign * scores.values, sample.weights, budget)
            for name, scores in self.cohort.scores.items()
        }

    @cached_property
    def _values(self) -> dict[str, Floats]:
        values = {"": np.ones(len(self.cohort.sample))}
        if self.audit.value:
            values["value_"] = self.cohort.column(feature(self.audit.value)).to_numpy(float)
        return values

    def _alerts(self, piece: Slice, name: str) -> Iterator[Record]:
        rows, champion = self.cohort.known(piece[2]), self.study.champion
        sample, alerted = self.cohort.sample.take(rows), self._alerted[name][rows]
        make = partial(self._record, piece, rows, at={"budget": self.audit.alert_budget})
        first, second = sorted((name, champion), key=list(self.cohort.scores).index)
        for prefix, values in self._values.items():
            value, recall = values[rows], f"{prefix}recall_at_budget"
            precision = partial(backtests.precision, sample, alerted, value)
            yield make(name, f"{prefix}precision_at_budget", "wilson", precision)
            yield make(name, recall, "score", partial(backtests.recall, sample, alerted, value))
            if name != champion:
                one, other = (self._alerted[each][rows] for each in (first, second))
                gain = partial(backtests.recall, sample, one, value, other)
                yield make(
                    first, recall, "score", partial(_tested, gain), versus=second, paired=True
                )
