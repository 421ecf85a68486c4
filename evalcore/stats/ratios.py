"""Likelihood ratios: a rate among positives over the same rate among negatives.

Simel, Samsa and Matchar 1991, Journal of Clinical Epidemiology 44:763; Koopman 1984, Biometrics
40:513.
"""

import math

from evalcore.stats.arrays import Bools, Floats
from evalcore.stats.estimate import ONE_SUBJECT, Inference, NotEstimable, critical_value
from evalcore.stats.roots import root
from evalcore.stats.sample import Sample, correlation


def likelihood_ratio(sample: Sample, hits: Bools) -> Inference:
    """The log interval, or Koopman's score interval if the 2x2 table has an empty cell.

    There the log interval does not exist, or ignores the uncertainty of a perfect rate.
    """
    sample.require_both_classes()
    p1, p0 = (part.mean(hits) for part in sample.classes)
    if not (p1 or p0):
        raise NotEstimable("no case had this result")
    ratio = p1 / p0 if p0 else math.inf
    regular = 0 < p1 < 1 and 0 < p0 < 1
    method = "log" if regular else "score"
    note = None if p0 else "Infinite: no negative case had this result."
    df = min(part.df for part in sample.classes)
    if df < 1:
        return Inference(estimate=ratio, method=method, note=ONE_SUBJECT)
    n1, n0 = (part.effective_size(hits) for part in sample.classes)

    def errors() -> Floats:
        return p0 * sample.positives.errors(hits) - p1 * sample.negatives.errors(hits)

    def score_limits(alpha: float) -> tuple[float, float]:
        z = critical_value(alpha, df)
        inverse = _score_lower(p0, n0, p1, n1, z)
        return _score_lower(p1, n1, p0, n0, z), 1 / inverse if inverse else math.inf

    if not regular:
        return Inference(
            estimate=ratio, method=method, limits=score_limits, errors=errors, note=note
        )
    v1, v0 = (1 - p1) / (n1 * p1), (1 - p0) / (n0 * p0)
    se = math.sqrt(v1 + v0 - 2 * min(tie(sample, hits), 0) * math.sqrt(v1 * v0))

    def log_limits(alpha: float) -> tuple[float, float]:
        spread = critical_value(alpha, df) * se
        if spread > 100:
            return 0.0, math.inf
        return ratio * math.exp(-spread), ratio * math.exp(spread)

    return Inference(estimate=ratio, method=method, limits=log_limits, errors=errors)


def tie(sample: Sample, hits: Bools | Floats) -> float:
    """The correlation of a rate among positives with the same rate among negatives.

    It comes from subjects with rows of both classes. Callers let it widen an interval but not
    narrow it, since few subjects can make it look perfect by chance.
    """
    if sample.subject is None:
        return 0.0
    return correlation(sample.positives.errors(hits), sample.negatives.errors(hits))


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
    if excess(top) >= 0:
        return math.exp(top)
    return math.exp(root(excess, -100.0, top, 1e-13))
