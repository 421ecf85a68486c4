"""Percentile and BCa intervals from replicates (Efron 1987, JASA 82:171)."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import special

from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import ONE_SUBJECT, Estimate, critical_value

METHODS = ("bca", "percentile")
#: Replicates this close differ only by the rounding of weighted sums.
_EQUAL = 1e-13


def acceleration(jackknife: Floats, strata: Sequence[slice]) -> float:
    """A sixth of the skewness of the jackknife influence values, centred within strata."""
    parts = [values[np.isfinite(values)] for values in (jackknife[part] for part in strata)]
    influence = np.concatenate([[0.0], *(part.mean() - part for part in parts if len(part))])
    if np.abs(influence).max() < _EQUAL:
        return 0.0
    return float((influence**3).sum() / (6 * np.square(influence).sum() ** 1.5))


def bootstrap_interval(
    estimate: float,
    replicates: Floats,
    *,
    method: str,
    alpha: float,
    skew: float = 0.0,
    df: float = math.inf,
    test: bool = False,
) -> Estimate:
    """The interval and, with `test`, the p-value at which its limit reaches 0.

    `skew` is BCa's acceleration. A finite `df` widens the interval as Student's t does. The
    quantile at p is order statistic (B + 1)p, as in R's boot.
    """
    values = replicates[np.isfinite(replicates)]
    values[np.abs(values) < _EQUAL] = 0
    dropped = len(replicates) - len(values)
    result = Estimate(estimate=estimate, method=method, replicates_dropped=dropped)
    if df < 1:
        return replace(result, note=ONE_SUBJECT)
    if len(values) < 2 or np.ptp(values) < _EQUAL:
        return replace(result, note="No interval: all bootstrap replicates are equal.")
    result = replace(result, se=float(values.std(ddof=1)))
    if alpha / 2 * (len(replicates) + 1) < 1:
        return replace(result, note="No interval: this confidence level needs more replicates.")

    bias = float(special.ndtri(_share_below(values, estimate))) if method == "bca" else 0.0
    if math.isinf(bias):
        return replace(result, note="No interval: all replicates lie to one side of the estimate.")
    z = bias + np.array([-1, 1]) * critical_value(alpha, df)
    shares = special.ndtr(bias + z / np.maximum(1 - skew * z, 1e-12))
    lower, upper = np.quantile(values, shares, method="weibull").tolist()
    if upper - lower < _EQUAL:
        return replace(result, note="No interval: nearly all bootstrap replicates are equal.")
    p = _p_value(values, bias, skew, df) if test else None
    result = replace(result, lower=lower, upper=upper, p=p)
    if min(shares[0], 1 - shares[1]) * (len(values) + 1) < 1 - 1e-9:
        result = result.noting("The interval may be too narrow: a limit is the last replicate.")
    return result.noting(
        f"{dropped:,} of {len(replicates):,} replicates lacked a class or a denominator and were "
        "left out."
        if dropped
        else None
    )


def _share_below(values: Floats, point: float) -> float:
    """The share of values below a point; those equal to it count half."""
    return float(np.mean(values < point - _EQUAL) + np.mean(values <= point + _EQUAL)) / 2


def _p_value(values: Floats, bias: float, skew: float, df: float) -> float:
    """Invert the interval: the smallest alpha at which it leaves out 0."""
    tails = []
    for sign in (1, -1):
        ordered = np.sort(sign * values)
        against = int(np.searchsorted(ordered, 0, side="right"))
        if not against:
            # Every level that has an interval leaves out 0.
            tails.append(1 / (len(values) + 1))
        elif against < len(values):
            last, first = ordered[against - 1 : against + 1]
            share = (against + last / (last - first)) / (len(values) + 1)
            shifted = sign * special.ndtri(share) - bias
            z = sign * (shifted / max(1 + skew * shifted, 1e-12) - bias)
            tails.append(special.ndtr(z) if math.isinf(df) else special.stdtr(df, z))
    return float(min([1.0, *(2 * tail for tail in tails)]))
