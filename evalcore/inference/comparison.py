"""Comparing any figure between classifiers or subgroups, from each one's own interval.

Zou and Donner 2008, Statistics in Medicine 27:1693; Holm 1979, Scandinavian Journal of Statistics
6:65.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import optimize, special

from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import NO_VARIANCE, Inference, critical_value
from evalcore.inference.roots import root

_SMALLEST_P = 1e-300
#: The level at which a test of heterogeneity reads variances from the limits.
_USUAL_ALPHA = 0.05


def mover(first: Inference, second: Inference, r: float) -> Inference:
    """The first minus the second, from the distances to their limits and their correlation."""
    difference = first.estimate - second.estimate
    result = Inference(estimate=difference, method="mover")
    one, other = first.limits, second.limits
    if not (one and other):
        return replace(result, note=second.note if one else first.note)

    def joined(a: float, b: float) -> float:
        return math.sqrt((a - b) ** 2 + 2 * (1 - r) * abs(a * b))

    def limits(alpha: float) -> tuple[float, float]:
        (l1, u1), (l2, u2) = one(alpha), other(alpha)
        return (
            difference - joined(first.estimate - l1, u2 - second.estimate),
            difference + joined(u1 - first.estimate, second.estimate - l2),
        )

    se = None
    if first.se or second.se:
        a, b = first.se or 0.0, second.se or 0.0
        se = joined(a, b) if joined(a, b) > 1e-6 * (a + b) else None
    if r > 0.999 and np.ptp(limits(_USUAL_ALPHA)) < 1e-7 * np.ptp(one(_USUAL_ALPHA)):
        return replace(result, note=NO_VARIANCE)
    return replace(result, limits=limits, se=se)


def tested(difference: Inference) -> Inference:
    """Add the two-sided p-value: the alpha at which the interval reaches 0."""
    limits, negative = difference.limits, difference.estimate < 0
    if not limits:
        return difference

    @cache
    def clearance(z: float) -> float:
        lower, upper = limits(2 * float(special.ndtr(-z)))
        return -upper if negative else lower

    low, most = 1e-6, critical_value(_SMALLEST_P)
    if clearance(low) <= 0:
        return replace(difference, p=1.0)
    # Limits move almost in step with z, so the root is a little short of this.
    high = 2 * low + 2.2 * clearance(low) / max(clearance(low) - clearance(2), 1e-300)
    while clearance(high := min(high, most)) > 0:
        if high == most:
            return replace(difference, p=_SMALLEST_P)
        low, high = high, 2 * high
    z = root(clearance, low, high, 1e-12)
    return replace(difference, p=2 * float(special.ndtr(-z)))


def of_pair(p: float) -> Inference:
    """The test of two figures' difference, as a test of their heterogeneity."""
    statistic = critical_value(max(p, _SMALLEST_P)) ** 2
    return Inference(estimate=statistic, method="cochran", p=p, df=1)


def heterogeneity(figures: Sequence[Inference], correlations: Floats) -> Inference:
    """Cochran's Q for equal figures, each with the variance that its interval implies.

    The variance is read from the limit that faces the common value, as MOVER does, so a perfect
    subgroup still has one. Two figures get MOVER's own test.
    """
    if len(figures) == 2:
        return of_pair(tested(mover(figures[0], figures[1], float(correlations[0, 1]))).p or 1.0)
    values = np.array([figure.estimate for figure in figures])
    ends = np.array([figure.limits(_USUAL_ALPHA) for figure in figures if figure.limits])
    below, above = np.abs(ends.T - values) / critical_value(_USUAL_ALPHA)

    def scores(common: float) -> Floats:
        return (values - common) / np.maximum(np.where(values > common, below, above), 1e-100)

    independent = np.array_equal(correlations, np.eye(len(values)))
    # Rounding hides the last digits, which vary with the linear algebra's threads.
    inverse = None if independent else np.linalg.inv(correlations).round(9)

    def statistic(common: float) -> float:
        z = scores(common)
        return float(np.square(z).sum() if inverse is None else (inverse * np.outer(z, z)).sum())

    q = 0.0
    if np.ptp(values):
        bounds, options = (values.min(), values.max()), {"xatol": 1e-12}
        q = float(optimize.minimize_scalar(statistic, bounds=bounds, options=options).fun)
    df = len(values) - 1
    return Inference(estimate=q, method="cochran", p=float(special.chdtrc(df, q)), df=df)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    p = np.asarray(p_values, float)
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1).tolist()
