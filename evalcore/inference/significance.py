"""Tests for any metric, from the figures' own intervals.

Cochran 1954, Biometrics 10:101; Holm 1979, Scandinavian Journal of Statistics 6:65.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import optimize, special

from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import USUAL_ALPHA, Inference, critical_value
from evalcore.inference.roots import root
from evalcore.inference.weighted_sum import mover

_SMALLEST_P = 1e-300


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
    ends = np.array([figure.limits(USUAL_ALPHA) for figure in figures if figure.limits])
    below, above = np.abs(ends.T - values) / critical_value(USUAL_ALPHA)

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
