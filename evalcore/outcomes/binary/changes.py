"""What each release changed in the figures of a binary outcome."""

from evalcore.archive.comparing.releases import (
    BOOTSTRAP,
    COPIES,
    ESTIMATES,
    FIGURES,
    INTERVAL,
    LIMITS,
    LONE_SUBJECTS,
    SET,
    UNSEEN,
    Change,
    FieldPatterns,
    Json,
    Patterns,
    has_clusters,
    has_copies,
    has_lone_subjects,
    has_weights,
)
from evalcore.study.schema import Study

#: Other software's methods, which are what they are unless a plan makes one the primary.
_CLASSICAL = (
    *("delong", "obuchowski", "hanley_mcneil", "jackknife", "wald", "clopper_pearson", "jeffreys"),
    *BOOTSTRAP,
)
SECONDARY: FieldPatterns = {"primary": ("False",), "method": _CLASSICAL}


def has_chosen_intervals(study: Study, fresh: Json) -> bool:
    return (study.intervals.auc, study.intervals.proportion) != ("envelope", "wilson")


def has_matched_points(fresh: Json, method: str) -> bool:
    """Whether this method gave one rate at a fixed value of the other."""
    metrics = "sensitivity_at_specificity", "specificity_at_sensitivity"
    return any(
        each["metric"] in metrics and each["method"] == method for each in fresh["estimates"]
    )


def _has_calls(study: Study, fresh: Json) -> bool:
    return has_matched_points(fresh, "matched")


_IN_0_1_0 = (
    *("auc", "average_precision", "sensitivity", "specificity", "ppv", "npv", "accuracy"),
    *("lr_positive", "lr_negative"),
)
_PRIMARY_PRECISION = "the primary interval of average precision"
_PRECISION: dict[str, Patterns] = {"metric": ("average_precision",)}
PRECISION_WITH_SUBJECTS = Change(
    "0.2.0",
    _PRIMARY_PRECISION,
    "changed",
    ESTIMATES,
    ("primary", *INTERVAL),
    where=_PRECISION,
    traits=(has_clusters, has_lone_subjects, has_weights),
)
_OF_0_2_0 = (
    Change(
        "0.2.0",
        "further results",
        "added",
        (
            *("best_points", "hulls", "dominance", "confusion.no_result"),
            *("curves.against_prevalence", "curves.precision_recall_band"),
            *("curves.calibration_*", "curves.net_benefit"),
        ),
    ),
    Change("0.2.0", "further metrics", "added", ESTIMATES, unless={"metric": _IN_0_1_0}),
    Change(
        "0.2.0",
        "further methods for the AUC",
        "added",
        ESTIMATES,
        where={"method": ("hanley_mcneil", "jackknife")},
    ),
    Change(
        "0.2.0", _PRIMARY_PRECISION, "added", ESTIMATES, where=_PRECISION | {"primary": ("True",)}
    ),
    PRECISION_WITH_SUBJECTS,
    Change("0.2.0", _PRIMARY_PRECISION, "changed", ESTIMATES, ("primary",), where=_PRECISION),
)

_FOR_INDEPENDENT_CASES = ("hanley_mcneil", "hosmer_lemeshow", "spiegelhalter", "wald")
METHODS_FOR_LONE_SUBJECTS = Change(
    "0.3.0",
    LONE_SUBJECTS,
    "changed",
    ESTIMATES,
    where={"method": _FOR_INDEPENDENT_CASES},
    traits=(has_lone_subjects,),
)

#: The methods that are only for independent cases, and those that take their place.
_BY_CLUSTERING: FieldPatterns = {
    "method": (*_FOR_INDEPENDENT_CASES, "delong*", "obuchowski*", "tango*", "mcnemar", "mover")
}
_FOR_COPIES = (
    Change("0.4.0", COPIES, "added", ESTIMATES, where=_BY_CLUSTERING, traits=(has_copies,)),
    Change("0.4.0", COPIES, "removed", ESTIMATES, where=_BY_CLUSTERING, traits=(has_copies,)),
    Change(
        "0.4.0",
        COPIES,
        "changed",
        ESTIMATES,
        ("estimate",),
        where={"method": (*_FOR_INDEPENDENT_CASES, "mcnemar")},
        traits=(has_copies,),
    ),
    Change(
        "0.4.0",
        COPIES,
        "changed",
        FIGURES,
        ("estimate",),
        where={"metric": ("ici*", "auc_all_equal")},
        traits=(has_copies,),
    ),
    Change(
        "0.4.0",
        COPIES,
        "changed",
        ("curves.calibration_curve", "curves.*.*lower", "curves.*.*upper", "confusion.too_small"),
        traits=(has_copies,),
    ),
)
_FOR_UNSEEN_FAILURES = (
    Change(
        "0.4.0",
        UNSEEN,
        "changed",
        FIGURES,
        INTERVAL,
        unless=SECONDARY,
        traits=(has_clusters, has_weights),
    ),
    Change("0.4.0", UNSEEN, "changed", FIGURES, LIMITS, where={"method": ("envelope",)}),
    Change(
        "0.4.0",
        UNSEEN,
        "changed",
        FIGURES,
        LIMITS,
        where={"metric": ("calibration_intercept*", "observed_over_expected*")},
        unless=SECONDARY,
    ),
    Change(
        "0.4.0",
        UNSEEN,
        "changed",
        ("curves.roc_band", "curves.precision_recall_band"),
        ("lower", "upper"),
    ),
)

_RATIOS = "the intervals of likelihood ratios, and of predictive values at a stated prevalence"
_RESTATED: dict[str, Patterns] = {
    "metric": ("ppv*", "npv*", "false_per_true_positive*"),
    "at": ("*prevalence*",),
}
_LIKELIHOOD: dict[str, Patterns] = {"metric": ("lr_*",)}
_OF_RATIOS = (
    Change("0.4.0", _RATIOS, "added", ESTIMATES, where=_RESTATED | {"method": ("score",)}),
    Change("0.4.0", _RATIOS, "changed", FIGURES, ("primary", *INTERVAL), where=_RESTATED),
    Change("0.4.0", _RATIOS, "added", ESTIMATES, where=_LIKELIHOOD | {"method": ("score",)}),
    Change("0.4.0", _RATIOS, "changed", FIGURES, ("primary", *INTERVAL), where=_LIKELIHOOD),
)

CHOSEN = "which figures follow the plan's choice of intervals"
_DERIVED: dict[str, Patterns] = {
    "metric": (
        *("gini*", "snr*", "f1*", "false_per_true_positive*"),
        *("auc_resubstitution", "*_difference"),
    )
}
_FOR_CHOSEN_INTERVALS = (
    Change(
        "0.4.0",
        CHOSEN,
        "changed",
        FIGURES,
        ("primary", *INTERVAL),
        where=_DERIVED,
        traits=(has_chosen_intervals,),
    ),
    Change(
        "0.4.0",
        CHOSEN,
        "added",
        ESTIMATES,
        where=_DERIVED | {"primary": ("True",)},
        traits=(has_chosen_intervals,),
    ),
    Change("0.4.0", CHOSEN, "removed", ESTIMATES, where=_DERIVED, traits=(has_chosen_intervals,)),
)

CALLS = Change(
    "0.4.0",
    "comparisons with yes-or-no calls",
    "changed",
    FIGURES,
    where={"versus": SET, "metric": ("*_at_s*",)},
    traits=(_has_calls,),
)
_OF_0_4_0 = (
    *_FOR_COPIES,
    *_FOR_UNSEEN_FAILURES,
    *_OF_RATIOS,
    *_FOR_CHOSEN_INTERVALS,
    CALLS,
    Change(
        "0.4.0",
        "when a figure that follows from a proportion has too few cases",
        "changed",
        FIGURES,
        ("too_small",),
        where={"metric": ("f1", "false_per_true_positive")},
    ),
    Change(
        "0.4.0",
        "the interval of Youden's index near its ends",
        "changed",
        FIGURES,
        LIMITS,
        where={"metric": ("youden",)},
    ),
)
CHANGES = (*_OF_0_2_0, METHODS_FOR_LONE_SUBJECTS, *_OF_0_4_0)
