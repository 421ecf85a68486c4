"""Intervals for a likelihood ratio: a rate among positives over the same rate among negatives.

Simel, Samsa and Matchar 1991, Journal of Clinical Epidemiology 44:763; Koopman 1984, Biometrics
40:513.
"""

import math

import numpy as np
from scipy import optimize

from evalcore.stats.arrays import Bools
from evalcore.stats.estimate import ONE_SUBJECT, Estimate, critical_value
from evalcore.stats.sample import Sample


def ratio_interval(p1: float, p0: float, sample: Sample, hits: Bools, alpha: float) -> Estimate:
    """The log interval for p1/p0, or Koopman's score interval if the 2x2 table has an empty cell.

    There the log interval does not exist, or ignores the uncertainty of a perfect rate.
    """
    classes = sample.truth, ~sample.truth
    ratio = p1 / p0 if p0 else None
    regular = 0 < p1 < 1 and 0 < p0 < 1
    method = "log" if regular else "score"
    df = min(sample.df(rows) for rows in classes)
    if df < 1:
        return Estimate(estimate=ratio, method=method, note=ONE_SUBJECT)
    z = critical_value(alpha, df)
    n1, n0 = (sample.effective_size(hits, rows) for rows in classes)
    if not regular:
        return Estimate(
            estimate=ratio,
            lower=_score_lower(p1, n1, p0, n0, z),
            upper=1 / _score_lower(p0, n0, p1, n1, z) if p0 else None,
            method=method,
            note=None if p0 else "Infinite: no negative case had this result.",
        )
    v1, v0 = (1 - p1) / (n1 * p1), (1 - p0) / (n0 * p0)
    r = 0.0
    if sample.subject is not None:
        e1, e0 = (sample.residuals(hits, rows) for rows in classes)
        scale = math.sqrt(np.square(e1).sum() * np.square(e0).sum())
        # Subjects with rows of both classes tie the two rates together. The tie may widen the
        # interval but not narrow it, since few subjects can make it look perfect by chance.
        r = min((e1 * e0).sum() / scale, 0.0) if scale else 0.0
    spread = z * math.sqrt(v1 + v0 - 2 * r * math.sqrt(v1 * v0))
    if spread > 100:
        note = "No finite upper limit: the estimate rests on too little evidence."
        return Estimate(estimate=ratio, lower=0.0, method=method, note=note)
    lower, upper = (p1 / p0 * math.exp(side * spread) for side in (-1, 1))
    return Estimate(estimate=ratio, lower=lower, upper=upper, method=method)


def _score_lower(p1: float, n1: float, p0: float, n0: float, z: float) -> float:
    """The least ratio p1/p0 that Pearson's chi-square does not reject."""
    if p1 == 0:
        return 0.0

    def excess(log_ratio: float) -> float:
        ratio = math.exp(log_ratio)
        # The maximum-likelihood rates under this ratio solve a quadratic.
        b = ratio * (n1 + n0 * p0) + n1 * p1 + n0
        c = n1 * p1 + n0 * p0
        q0 = 2 * c / (b + math.sqrt(max(b * b - 4 * (n1 + n0) * ratio * c, 0.0)))
        q0 = min(q0, 1, 1 / ratio)
        q1 = ratio * q0
        variance = q1 * (1 - q1) / n1 + ratio * ratio * q0 * (1 - q0) / n0
        return p1 - ratio * p0 - z * math.sqrt(max(variance, 0.0))

    # At the estimate itself both sides are 0 when both rates are 1, so stop just short of it.
    top = math.log(p1 / p0) - 1e-10 if p0 else 100.0
    return math.exp(optimize.brentq(excess, -100.0, top, xtol=1e-13, maxiter=500))
