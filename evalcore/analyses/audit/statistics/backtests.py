"""A model's events against its predictions, and what it catches within a budget of alerts.

European Central Bank 2019, Instructions for reporting the validation results of internal models.
"""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from evalcore.inference.arrays import Floats, Ints, totals
from evalcore.inference.estimate import Inference, NotEstimable, Unseen
from evalcore.inference.score_intervals import bounded_mean, proportion
from evalcore.inference.significance import tested
from evalcore.inference.unseen import guarded, guarded_if_uneven
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample


def event_rate(sample: BinarySample, method: str = "wilson") -> Inference:
    if not len(sample):
        raise NotEstimable("no outcome is known")
    everyone = sample.everyone
    rate, weight = everyone.mean(sample.truth), everyone.weight

    def with_unseen(unseen: Unseen) -> float:
        negative, positive = unseen.weights
        return (rate * weight + positive) / (weight + positive + negative)

    found = replace(proportion(rate, sample.truth, everyone, method), with_unseen=with_unseen)
    return guarded_if_uneven(found, sample)


def jeffreys_test(sample: BinarySample, predicted: float) -> tuple[Inference, float | None, float]:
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


def _weighed(sample: BinarySample, factor: Floats, cause: str) -> tuple[BinarySample, Ints]:
    rows = np.flatnonzero(factor > 0)
    if not len(rows):
        raise NotEstimable(cause)
    own = sample.take(rows)
    if sample.weight is None and np.ptp(factor[rows]) == 0:
        return own, rows
    by_class = own.weighted_by_stratum and np.ptp(factor[rows]) == 0
    return replace(own, weight=own.weights * factor[rows], weighted_by_stratum=bool(by_class)), rows


def _among_all(figure: Inference, sample: BinarySample, rows: Ints) -> Inference:
    """A figure of some rows, with its errors over all subjects of the sample."""
    if sample.subject is None:
        return figure.among(rows, len(sample))
    return figure.among(np.flatnonzero(np.bincount(sample.subject[rows])), sample.everyone.subjects)


def precision(sample: BinarySample, alerted: Floats, value: Floats) -> Inference:
    """The share of the alerts, by value, that are positive."""
    own, rows = _weighed(sample, alerted * value, "no alerted case has a known outcome")
    return _among_all(event_rate(own), sample, rows)


def recall(
    sample: BinarySample, alerted: Floats, value: Floats, other: Floats | None = None
) -> Inference:
    """The share of the positives, by value, that are alerted; or less that of `other` alerts."""
    cause = "there are no positive cases"
    own, rows = _weighed(sample, value, cause)
    if not own.positives.count:
        raise NotEstimable(cause)
    caught, bounds = (alerted, (0, 1)) if other is None else (alerted - other, (-1, 1))
    mean, weight = bounded_mean(caught[rows], own.positives, bounds), own.positives.weight

    def with_unseen(unseen: Unseen) -> float:
        _, positive = unseen.weights
        extra = positive * bounds[unseen.right]
        return (mean.estimate * weight + extra) / (weight + positive)

    found = guarded_if_uneven(replace(mean, with_unseen=with_unseen, within=bounds), own)
    return _among_all(found, sample, rows)
