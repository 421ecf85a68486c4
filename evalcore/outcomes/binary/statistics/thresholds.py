"""Choosing a vertex of a ROC curve by rule."""

import numpy as np

from evalcore.inference.arrays import Floats
from evalcore.outcomes.binary.statistics.points import SAME_RATE, first_best


def for_sensitivity(tpr: Floats, target: float) -> int:
    return int(np.argmax(tpr >= target - SAME_RATE))


def for_specificity(fpr: Floats, target: float) -> int:
    return int(np.searchsorted(fpr, 1 - target + SAME_RATE)) - 1


def for_alert_rate(fpr: Floats, tpr: Floats, target: float, prevalence: float) -> int:
    alerts = prevalence * tpr + (1 - prevalence) * fpr
    return int(np.searchsorted(alerts, target + SAME_RATE)) - 1


def for_slope(fpr: Floats, tpr: Floats, slope: float) -> int:
    """The first vertex that a line of this slope touches from above. Youden's slope is 1."""
    return first_best((tpr - slope * fpr) / (1 + slope))
