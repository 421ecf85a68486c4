"""The 2x2 table at one threshold, and its figures at the sample's own prevalence."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from evalcore.inference.arrays import Bools, Floats
from evalcore.inference.estimate import (
    ONE_SUBJECT,
    Inference,
    NotApplicable,
    NotEstimable,
    Unseen,
    critical_value,
)
from evalcore.inference.sample import Subset
from evalcore.inference.score_intervals import bounded_mean, proportion, reach
from evalcore.inference.unseen import guarded_if_uneven
from evalcore.inference.weighted_sum import WeightedSum
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.ratios import likelihood_ratio, tie
from evalcore.outcomes.binary.statistics.sweep import Tally

#: In the order of their codes, 2 x truth + call.
CELLS = ("tn", "fp", "fn", "tp")
_FEW = 3
_TEST_ONLY = "No interval: this is McNemar’s exact test alone."
_EMPTY = {
    "tp fn": "there are no positive cases",
    "tn fp": "there are no negative cases",
    "tp fp": "no case was called positive",
    "tn fn": "no case was called negative",
    "tp fp fn": "no case was positive or called positive",
}


class TwoByTwo:
    def __init__(self, sample: BinarySample, called: Bools) -> None:
        self.sample = sample
        self.called = called

    @cached_property
    def codes(self) -> np.typing.NDArray[np.uint8]:
        return 2 * self.sample.truth.view(np.uint8) + self.called.view(np.uint8)

    @cached_property
    def counts(self) -> dict[str, int]:
        """Numbers of rows, never weighted."""
        return {cell: int(np.count_nonzero(self.codes == n)) for n, cell in enumerate(CELLS)}

    @cached_property
    def weights(self) -> dict[str, float]:
        if self.sample.weight is None:
            return {cell: float(count) for cell, count in self.counts.items()}
        totals = np.bincount(self.codes, self.sample.weights, 4).tolist()
        return dict(zip(CELLS, totals, strict=True))

    def with_unseen(self, unseen: Unseen) -> dict[str, float]:
        """The cells' weights if the table also held these rows."""
        cells = dict(self.weights)
        negative, positive = unseen.weights
        cells["tp" if unseen.right else "fn"] += positive
        cells["tn" if unseen.right else "fp"] += negative
        return cells

    def rows(self, cells: str) -> Bools:
        """Which rows fall in the named cells."""
        bits = np.uint8(sum(1 << CELLS.index(cell) for cell in cells.split()))
        return ((bits >> self.codes) & 1).view(bool)

    def part(self, cells: str) -> Subset:
        sample = self.sample
        known = {"tp fn": sample.positives, "tn fp": sample.negatives}
        part = known.get(cells) or Subset(sample, self.rows(cells))
        if not part.count:
            raise NotEstimable(_EMPTY[cells])
        return part


@dataclass(frozen=True)
class Share:
    """The share of some cells of the table among others, such as "tp" among "tp fn"."""

    hits: str
    among: str

    def totals(self, cells: Mapping[str, Any]) -> list[Any]:
        """The numerator and the denominator."""
        return [sum(cells[cell] for cell in each.split()) for each in (self.hits, self.among)]

    def of_tally(self, tally: Tally) -> Floats:
        hits, among = self.totals({cell: getattr(tally, cell) for cell in CELLS})
        return hits / among

    def of(self, cells: Mapping[str, float]) -> float:
        hits, among = self.totals(cells)
        return float(hits / among)

    def __call__(self, table: TwoByTwo, method: str = "wilson") -> Inference:
        part = table.part(self.among)
        share = proportion(self.of(table.weights), table.rows(self.hits), part, method)
        share = replace(share, with_unseen=lambda unseen: self.of(table.with_unseen(unseen)))
        return guarded_if_uneven(share, table.sample)

    def _gains(self, first: TwoByTwo, second: TwoByTwo) -> Floats:
        return first.rows(self.hits).astype(float) - second.rows(self.hits)

    def tango(self, first: TwoByTwo, second: TwoByTwo) -> Inference:
        """Tango's interval for two classifiers on the same rows, which `among` must not split."""
        return bounded_mean(self._gains(first, second), first.part(self.among), (-1, 1), "tango")

    def paired(self, first: TwoByTwo, second: TwoByTwo) -> Inference:
        tango = replace(self.tango(first, second), method="tango_guarded")
        return WeightedSum.difference(self(first), self(second)).guarded(tango, first.sample)

    def mcnemar(self, first: TwoByTwo, second: TwoByTwo) -> Inference:
        """McNemar's exact test, which has no interval."""
        if not first.sample.simple:
            raise NotApplicable
        part = first.part(self.among)
        gains = self._gains(first, second)
        b, c = np.count_nonzero(gains > 0), np.count_nonzero(gains < 0)
        p = min(2 * float(special.bdtr(min(b, c), b + c, 0.5)), 1.0)
        return Inference(estimate=part.mean(gains), method="mcnemar", p=p, note=_TEST_ONLY)


sensitivity, specificity = Share("tp", "tp fn"), Share("tn", "tn fp")
ppv, npv = Share("tp", "tp fp"), Share("tn", "tn fn")
accuracy = Share("tp tn", "tp fn fp tn")
jaccard = Share("tp", "tp fp fn")


def lr_positive(table: TwoByTwo, method: str = "score") -> Inference:
    return likelihood_ratio(table.sample, table.called, method)


def lr_negative(table: TwoByTwo, method: str = "score") -> Inference:
    return likelihood_ratio(table.sample, ~table.called, method)


def f1(share: Inference) -> Inference:
    """F1 from Jaccard's index, which is a proportion."""
    return share.mapped(lambda j: 2 * j / (1 + j), slope=2 / (1 + share.estimate) ** 2)


def false_per_true(precision: Inference) -> Inference:
    """False positives per true positive, from the positive predictive value."""
    value = precision.estimate
    return precision.mapped(
        lambda p: (1 - p) / p if p else math.inf,
        rising=False,
        slope=1 / value / value if value else None,
        note=precision.note if value else "Infinite: there is no true positive.",
    )


def weighed_rates(table: TwoByTwo, first: float, second: float, offset: float = 0.0) -> Inference:
    """`first` x sensitivity + `second` x specificity + `offset`, for positive factors."""
    rates = sensitivity(table).scaled(first, offset), specificity(table).scaled(second)
    return _sum_of_rates(table, *rates)


def youden(table: TwoByTwo) -> Inference:
    first, second = _exact_near_ends(sensitivity, table), _exact_near_ends(specificity, table)
    return _sum_of_rates(table, first.scaled(1, -1), second)


def _sum_of_rates(table: TwoByTwo, of_positives: Inference, of_negatives: Inference) -> Inference:
    correlation = max(-tie(table.sample, table.called), 0)
    return WeightedSum((of_positives, of_negatives), (1, 1)).by_mover(correlation)


def _exact_near_ends(share: Share, table: TwoByTwo) -> Inference:
    """A rate within a few cases of 0 or 1 gets Clopper and Pearson's limit on that side.

    Wilson's falls short there (Brown, Cai and DasGupta 2001), and a sum of two falls shorter.
    """
    rate = share(table)
    usual, exact = rate.limits, share(table, "clopper_pearson").limits
    if not (usual and exact):
        return rate
    hits, among = share.totals(table.counts)

    def limits(alpha: float) -> tuple[float, float]:
        lower, upper = usual(alpha)
        if hits <= _FEW:
            lower = min(lower, exact(alpha)[0])
        if among - hits <= _FEW:
            upper = max(upper, exact(alpha)[1])
        return lower, upper

    return replace(rate, limits=limits)


def mean_worth(table: TwoByTwo, worth: dict[str, float]) -> Inference:
    """The mean over cases of what their cell is worth."""
    values = np.array([worth[cell] for cell in CELLS], float)
    bounds = values.min(), values.max()

    def with_unseen(unseen: Unseen) -> float:
        cells = table.with_unseen(unseen)
        return sum(worth[cell] * cells[cell] for cell in CELLS) / sum(cells.values())

    mean = bounded_mean(values[table.codes], table.sample.everyone, bounds)
    return guarded_if_uneven(replace(mean, with_unseen=with_unseen, within=bounds), table.sample)


def mcc(table: TwoByTwo) -> Inference:
    """Matthews's correlation, taken at the tables where its tangent reaches its score limits."""
    for margin in _EMPTY:
        table.part(margin)
    shares = np.array([table.weights[cell] for cell in CELLS])
    shares /= shares.sum()
    estimate, slopes = _matthews(shares)
    part = table.sample.everyone
    df = min(each.df for each in table.sample.classes)
    if df < 1:
        return Inference(estimate=estimate, method="score", note=ONE_SUBJECT)
    slopes = np.where(np.abs(slopes) < 1e-12, 0, slopes)
    size, seen = part.effective_size(slopes[table.codes]), shares > 0

    def limit(centred: Floats, c: float) -> float:
        d = reach(centred[seen], shares[seen], centred.min(), c)
        if not d:
            return estimate
        tilted = shares * d / np.maximum(d + c * (centred + d), 1e-200)
        lowest = centred <= centred.min() + 1e-12
        tilted[lowest] += (1 - tilted.sum()) / lowest.sum()
        return _matthews(tilted)[0]

    def limits(alpha: float) -> tuple[float, float]:
        c = critical_value(alpha, df) ** 2 / size
        return min(limit(slopes, c), estimate), max(limit(-slopes, c), estimate)

    def with_unseen(unseen: Unseen) -> float:
        cells = np.array([*table.with_unseen(unseen).values()])
        return _matthews(cells / cells.sum())[0]

    result = Inference(
        estimate=estimate,
        method="score",
        limits=limits,
        errors=lambda: part.errors(slopes[table.codes]),
        with_unseen=with_unseen,
        within=(-1, 1),
    )
    return guarded_if_uneven(result, table.sample)


def _matthews(shares: Floats) -> tuple[float, Floats]:
    """The correlation of a table whose cells sum to 1, and its slope in each cell."""
    tn, fp, fn, tp = np.maximum(shares, 0).tolist()
    real, called = np.array([tn + fp, fn + tp]), np.array([tn + fn, fp + tp])
    real, called = np.maximum(real, 1e-100), np.maximum(called, 1e-100)
    scale = math.sqrt(real.prod() * called.prod())
    value = max(-1.0, min((tp * tn - fp * fn) / scale, 1.0))
    margins = np.add.outer(1 / real, 1 / called).ravel()
    return value, np.array([tp, -fn, -fp, tn]) / scale - value * margins / 2
