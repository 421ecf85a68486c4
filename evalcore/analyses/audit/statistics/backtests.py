"""A model's events against its predictions, and what it catches within a budget of alerts.

European Central Bank 2019, Instructions for reporting the validation results of internal models.
"""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from evalcore.inference.arrays import Floats, totals
from evalcore.inference.comparison import tested
from evalcore.inference.estimate import Inference, NotEstimable, Unseen
from evalcore.inference.means import bounded_mean, proportion
from evalcore.inference.sample import Sample
from evalcore.inference.unseen import guarded, guarded_if_uneven


def event_rate(sample: Sample, method: str = "wilson") -> Inference:
    if not len(sample):
        raise NotEstimable("no outcome is known")
    everyone = sample.everyone
    rate, weight = everyone.mean(sample.truth), everyone.weight

    def with_unseen(unseen: Unseen) -> float:
        return (rate * weight + unseen.positive) / (weight + unseen.positive + unseen.negative)

    found = replace(proportion(rate, sample.truth, everyone, method), with_unseen=with_unseen)
    return guarded_if_uneven(found, sample)


def jeffreys_test(sample: Sample, predicted: float) -> tuple[Inference, float | None, float]:
    """The observed rate, the one-sided p-value for more events than predicted, and the size."""
    rate = event_rate(sample, "jeffreys")
    size = sample.everyone.effective_size(sample.truth)
    if not rate.limits:
        return rate, None, size
    events = rate.estimate * size
    low = float(special.betainc(events + 0.5, size - events + 0.5, predicted))
    high = float(special.betainc(size - events + 0.5, events + 0.5, 1 - predicted))
    ends, value = rate.limits, rate.estimate
    if not sample.even:
        # The interval also holds the room for an unseen subject, and so must the test.
        room = guarded(replace(rate, limits=lambda _: (value, value)), sample)
        least = (tested(room.scaled(1, -predicted)).p or 0) / 2
        low, high = max(low, least), max(high, least)

    def limits(alpha: float) -> tuple[float, float]:
        """Jeffreys's own leave out a rate of 0 or 1."""
        lower, upper = ends(alpha)
        return min(lower, value), max(upper, value)

    return replace(rate, limits=limits, p=min(2 * low, 2 * high, 1.0)), low, size


def ratio(first: Inference, second: Inference, r: float) -> Inference:
    """The first over the second, neither negative, from their limits and their correlation.

    The interval holds every R for which MOVER's interval of first - R second holds 0.
    """
    a, b, one, other = first.estimate, second.estimate, first.limits, second.limits
    result = Inference(estimate=a / b if b else math.inf, method="mover")
    if not (one and other):
        return replace(result, note=second.note if one else first.note)

    def least(top: float, lower: float, bottom: float, upper: float) -> float:
        down, up = top - lower, upper - bottom
        half, constant = top * bottom - r * down * up, top * top - down * down
        if constant <= 0:
            return 0.0
        root = math.sqrt(max(half * half - (bottom * bottom - up * up) * constant, 0))
        return constant / (half + root)

    def limits(alpha: float) -> tuple[float, float]:
        (l1, u1), (l2, u2) = one(alpha), other(alpha)
        inverse = least(b, l2, a, u1)
        return least(a, l1, b, u2), 1 / inverse if inverse else math.inf

    return replace(result, limits=limits)


def alerts(score: Floats, weights: Floats, budget: float) -> Floats:
    """How much of each row is alerted when the highest scores use up a share of the weight.

    Rows tied at the last score share what is left, so that every classifier spends the same. A row
    without a score is never alerted.
    """
    given, alerted = ~np.isnan(score), np.zeros(len(score))
    place = np.unique(-score[given], return_inverse=True)[1]
    mass = totals(place, weights[given])
    left = budget * weights.sum() - (np.cumsum(mass) - mass)
    alerted[given] = np.clip(left / mass, 0, 1).round(9)[place]
    return alerted


def _weighed(sample: Sample, factor: Floats, cause: str) -> tuple[Sample, np.ndarray]:
    rows = np.flatnonzero(factor > 0)
    if not len(rows):
        raise NotEstimable(cause)
    own = sample.take(rows)
    if sample.weight is None and np.ptp(factor[rows]) == 0:
        return own, rows
    by_class = own.weighted_by_class and np.ptp(factor[rows]) == 0
    return replace(own, weight=own.weights * factor[rows], weighted_by_class=bool(by_class)), rows


def precision(sample: Sample, alerted: Floats, value: Floats) -> Inference:
    """The share of the alerts, by value, that are positive."""
    return event_rate(_weighed(sample, alerted * value, "no alerted case has a known outcome")[0])


def recall(
    sample: Sample, alerted: Floats, value: Floats, other: Floats | None = None
) -> Inference:
    """The share of the positives, by value, that are alerted; or less that of `other` alerts."""
    cause = "there are no positive cases"
    own, rows = _weighed(sample, value, cause)
    if not own.positives.count:
        raise NotEstimable(cause)
    caught, bounds = (alerted, (0, 1)) if other is None else (alerted - other, (-1, 1))
    mean, weight = bounded_mean(caught[rows], own.positives, bounds), own.positives.weight

    def with_unseen(unseen: Unseen) -> float:
        extra = unseen.positive * bounds[unseen.right]
        return (mean.estimate * weight + extra) / (weight + unseen.positive)

    return guarded_if_uneven(replace(mean, with_unseen=with_unseen, within=bounds), own)
