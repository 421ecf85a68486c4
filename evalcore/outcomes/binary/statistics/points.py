"""Figures at one point of the ROC curve whose threshold is itself estimated."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import ONE_SUBJECT, Inference, Unseen, critical_value
from evalcore.inference.score_intervals import wilson
from evalcore.inference.unseen import guarded_if_uneven
from evalcore.outcomes.binary.statistics.ranking import Ranking, with_rows
from evalcore.outcomes.binary.statistics.ratios import tie
from evalcore.outcomes.binary.statistics.table import TwoByTwo, weighed_rates

_ANGLES = np.linspace(0, np.pi / 2, 25)[:, None]
_SINES, _COSINES = np.sin(_ANGLES), np.cos(_ANGLES)
#: Rates this close differ only by rounding, as 1 - 0.9 does from 1/10.
SAME_RATE = 1e-12


def turned(fpr: Floats, tpr: Floats) -> tuple[Floats, Floats]:
    """The curve with the classes' roles swapped: specificity against the false-negative rate."""
    return 1 - tpr[::-1], 1 - fpr[::-1]


def height(x: Floats, y: Floats, at: Floats) -> Floats:
    """A curve's height, by straight lines between vertices; the top of a vertical stretch."""
    start = np.clip(np.searchsorted(x, at + SAME_RATE, side="right") - 1, 0, len(x) - 2)
    along = (at - x[start]) / np.maximum(x[start + 1] - x[start], 1e-200)
    along = np.where(at + SAME_RATE >= 1, 1, np.where(at - x[start] > SAME_RATE, along, 0))
    return np.where(at < 0, 0, y[start] + along * (y[start + 1] - y[start]))


def height_limit(x: Floats, y: Floats, at: Floats, sizes: Sequence[float], z: float) -> Floats:
    """A pointwise limit for the curve's height: the upper one for positive `z`.

    A point is inside if at some threshold the score statistics of the two rates have
    z1^2 + z2^2 <= z^2. That allows for the threshold being estimated, needs no density, and has
    width where the sample is perfect. `sizes` are those behind y and behind x.
    """
    seen = height(x, y, at + z * np.sqrt(at * (1 - at) / sizes[1]) * _SINES)
    limits = wilson(seen, sizes[0], z * _COSINES)
    return limits.max(axis=0) if z > 0 else limits.min(axis=0)


def sensitivity_at(ranking: Ranking, specificity: float) -> Inference:
    return _rate_at(ranking, 1 - specificity, swap=False)


def specificity_at(ranking: Ranking, sensitivity: float) -> Inference:
    return _rate_at(ranking, 1 - sensitivity, swap=True)


def passed(ranking: Ranking, rate: float, *, swap: bool) -> Floats:
    """How much of each row lies before the point at which the curve reaches a rate."""
    x, _ = turned(*ranking.rates()) if swap else ranking.rates()
    along = (rate + SAME_RATE - x[:-1]) / np.maximum(np.diff(x), 1e-200)
    share = np.clip(along, 0, 1).round(6)[:: -1 if swap else 1]
    return ranking.to_rows(share, share)


def _rate_at(ranking: Ranking, rate: float, *, swap: bool) -> Inference:
    x, y = turned(*ranking.rates()) if swap else ranking.rates()
    sample, at, way = ranking.sample, np.array([rate]), -1 if swap else 1
    free, fixed = sample.classes[::way]
    estimate = float(height(x, y, at)[0])
    df = min(free.df, fixed.df)
    if df < 1:
        return Inference(estimate=estimate, method="score", note=ONE_SUBJECT)

    sizes = [float(free.count), float(fixed.count)]
    if not sample.simple:
        hits = passed(ranking, rate, swap=swap)
        widening = 1 - min(tie(sample, hits), 0)
        sizes = [part.effective_size(hits) / widening for part in (free, fixed)]

    def limits(alpha: float) -> tuple[float, float]:
        z = critical_value(alpha, df)
        lower, upper = (float(height_limit(x, y, at, sizes, side * z)[0]) for side in (-1, 1))
        return lower, upper

    def errors() -> Floats:
        ends = np.clip(rate + np.array([-2, 2]) * math.sqrt(rate * (1 - rate) / sizes[1]), 0, 1)
        slope = np.ptp(height(x, y, ends)) / np.ptp(ends)
        hits = passed(ranking, rate, swap=swap)
        return free.errors(hits) - slope * fixed.errors(hits)

    def with_unseen(unseen: Unseen) -> float:
        curve = with_rows(*ranking.rates(), sample, unseen)
        return float(height(*(turned(*curve) if swap else curve), at)[0])

    result = Inference(
        estimate=estimate,
        method="score",
        limits=limits,
        errors=errors,
        with_unseen=with_unseen,
        within=(0, 1),
    )
    return guarded_if_uneven(result, sample)


def kolmogorov_smirnov(ranking: Ranking) -> Inference:
    """The largest Youden index over all thresholds, in the declared direction.

    Taking the largest is optimistic, so the lower limit uses the critical value of Smirnov's
    one-sided test, sqrt(-2 ln(alpha/2)), in place of z.
    """
    fpr, tpr = ranking.rates()
    table = TwoByTwo(ranking.sample, ranking.above(first_best(tpr - fpr)))
    best = weighed_rates(table, 1, 1, -1)
    pointwise = best.limits
    if not pointwise:
        return replace(best, method="smirnov")

    def limits(alpha: float) -> tuple[float, float]:
        stricter = math.erfc(math.sqrt(-math.log(alpha / 2)))
        return max(pointwise(stricter)[0], 0.0), pointwise(alpha)[1]

    return Inference(estimate=max(best.estimate, 0.0), method="smirnov", limits=limits)


def first_best(merit: Floats) -> int:
    """The first position whose merit is the highest, up to rounding."""
    return int(np.argmax(merit >= merit.max() - SAME_RATE))
