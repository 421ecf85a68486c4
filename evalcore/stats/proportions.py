"""Intervals for a proportion (Wilson 1927, JASA 22:209; Brown, Cai and DasGupta 2001)."""

import math
from typing import Any

import numpy as np
from scipy import special

from evalcore.stats.arrays import Bools
from evalcore.stats.estimate import ONE_SUBJECT, Estimate, critical_value
from evalcore.stats.sample import Sample


def wilson(p: Any, n: float, z: Any) -> Any:
    """Wilson's limit: the upper one for positive `z`, the lower one for negative `z`."""
    limit = (p + z * z / (2 * n) + z * np.sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (
        1 + z * z / n
    )
    return np.where(p == (z > 0), p, np.clip(limit, 0, 1))


def proportion_interval(
    p: float, sample: Sample, hits: Bools, among: Bools, method: str, alpha: float
) -> Estimate:
    """The interval for `p`, the weighted share of hits among the marked rows of a sample."""
    df = sample.df(among)
    if df < 1:
        return Estimate(estimate=p, method=method, note=ONE_SUBJECT)
    n = sample.effective_size(hits, among)
    se = math.sqrt(p * (1 - p) / n) or None
    # Shrinking the size by (z/t)^2 is, for Wilson, the same as using t in place of z. It carries
    # the allowance for few subjects over to the beta intervals (Korn and Graubard 1998).
    z = critical_value(alpha)
    n *= (z / critical_value(alpha, df)) ** 2
    x, tails = p * n, np.array([alpha / 2, 1 - alpha / 2])
    if method == "wilson":
        lower, upper = wilson(p, n, np.array([-z, z]))
    elif method == "jeffreys":
        lower, upper = special.betaincinv(x + 0.5, n - x + 0.5, tails)
    else:
        lower = special.betaincinv(x, n - x + 1, tails[0]) if p > 0 else 0.0
        upper = special.betaincinv(x + 1, n - x, tails[1]) if p < 1 else 1.0
    return Estimate(estimate=p, se=se, lower=float(lower), upper=float(upper), method=method)
