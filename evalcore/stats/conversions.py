"""From one description of an operating point to another. All take numbers or arrays.

At a given prevalence, a point on the ROC curve, a point on the precision-recall curve and a pair
of predictive values each fix the others.
"""

from typing import Any


def ppv(sensitivity: Any, specificity: Any, prevalence: Any) -> Any:
    """The positive predictive value, or precision."""
    found = sensitivity * prevalence
    return found / (found + (1 - specificity) * (1 - prevalence))


def npv(sensitivity: Any, specificity: Any, prevalence: Any) -> Any:
    return ppv(specificity, sensitivity, 1 - prevalence)


def accuracy(sensitivity: Any, specificity: Any, prevalence: Any) -> Any:
    return sensitivity * prevalence + specificity * (1 - prevalence)


def specificity_from_precision(precision: Any, recall: Any, prevalence: Any) -> Any:
    return 1 - recall * prevalence * (1 - precision) / (precision * (1 - prevalence))


def rates_from_predictive_values(ppv: Any, npv: Any, prevalence: Any) -> tuple[Any, Any]:
    """Sensitivity and specificity."""
    called = (prevalence + npv - 1) / (ppv + npv - 1)
    return ppv * called / prevalence, npv * (1 - called) / (1 - prevalence)
