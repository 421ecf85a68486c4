"""Applying a rule to a split, to choose a threshold."""

from evalcore.errors import InputError
from evalcore.outcomes.binary.layout import TunedThreshold
from evalcore.outcomes.binary.settings import settings_of
from evalcore.outcomes.binary.statistics import thresholds
from evalcore.outcomes.binary.statistics.prevalence import utility_terms
from evalcore.outcomes.binary.views import ClassifierView
from evalcore.study.options import Rule
from evalcore.study.schema import Study


def tuned(rule: Rule, view: ClassifierView, study: Study, key: str) -> TunedThreshold:
    """The chosen threshold, with the rule and what it achieved on the split where it was chosen."""
    if not view.both_classes:
        raise InputError(
            f"{key}: the rule needs scores of both classes in the {rule.split} split, which has "
            f"{view.positives:,} positive and {len(view.rows) - view.positives:,} negative. Mark "
            "such rows in columns.split, or give the threshold as a number."
        )
    [kind], (fpr, tpr), sample = rule.kinds, view.ranking.rates(), view.sample
    prevalence = None
    if kind in ("utility", "alert_rate"):
        prevalence = rule.prevalence or (
            rule.utility and next(iter(settings_of(study).prevalence), None)
        )
        if not prevalence and study.sampling == "enriched" and sample.weight is None:
            raise InputError(
                f"{key}: the rule depends on prevalence, and the {rule.split} split is enriched "
                "and lacks weights. Add `prevalence` to the rule."
            )
        prevalence = prevalence or sample.everyone.mean(sample.truth)
    if rule.sensitivity:
        vertex = thresholds.for_sensitivity(tpr, rule.sensitivity)
    elif rule.specificity:
        vertex = thresholds.for_specificity(fpr, rule.specificity)
    elif rule.alert_rate and prevalence:
        vertex = thresholds.for_alert_rate(fpr, tpr, rule.alert_rate, prevalence)
    else:
        vertex = thresholds.for_slope(fpr, tpr, best_slope(study, prevalence))
    cut = view.ranking.threshold(vertex)
    if cut is None:
        raise InputError(
            f"{key}: on the {rule.split} split, the {kind} rule would call no case positive. "
            "Check the classifier's direction, relax the rule, or give a number."
        )
    return {
        "classifier": view.scores.name,
        "threshold": view.scores.sign * cut,
        "rule": kind,
        "target": rule.sensitivity or rule.specificity or rule.alert_rate,
        "prevalence": prevalence,
        "split": rule.split,
        "n": len(view.rows),
        "positives": view.positives,
        "weighted": sample.weight is not None,
        "sensitivity": float(tpr[vertex]),
        "specificity": float(1 - fpr[vertex]),
    }


def best_slope(study: Study, prevalence: float | None) -> float:
    """The ROC slope of the highest utility at a prevalence; without one, of Youden's index."""
    utilities = settings_of(study).utilities
    if not (prevalence and utilities):
        return 1.0
    first, second, _ = utility_terms(prevalence, utilities.model_dump())
    return second / first
