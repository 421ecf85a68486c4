"""What each release changed in a result. `verify` excuses these differences, and no others.

An entry should cover as little as it can: whatever it covers, a forger who claims the release
before it can edit, and be told only that it could not be checked.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Patterns = tuple[str, ...]
#: Each named field of a record, as text, fits one of its patterns. A null field is empty text.
Records = Mapping[str, Patterns]
#: `allowances.traits_of` says what each means.
Trait = Literal[
    "clusters",
    "lone_subjects",
    "weights",
    "audit",
    "withheld",
    "chosen_intervals",
    "calls",
    "unpaired",
    "copies",
    "training_copies",
    "other_fingerprint",
    "later_rows",
    "withheld_period",
]


@dataclass(frozen=True)
class Change:
    """Patterns are the shell's. Several entries may share a name."""

    #: The first release that has it.
    release: str
    #: What a reader calls it.
    name: str
    #: What is `changed` may differ in any way. What is `added` is absent before the release, and
    #: what is `removed` after it. What is `redrawn` must agree within its Monte Carlo error.
    effect: Literal["changed", "added", "removed", "redrawn"]
    #: Keys of `results.json`, nested ones joined by dots, or the names of published files.
    parts: Patterns
    #: The fields of those parts, or of their records. Without any, all of them and whole records.
    fields: Patterns = ()
    #: Only these records, as they are recomputed.
    where: Records = field(default_factory=dict)
    #: But not these.
    unless: Records = field(default_factory=dict)
    #: Only in studies with one of these.
    traits: tuple[Trait, ...] = ()


SET = ("?*",)
FIGURES = ("estimates", "criteria")
#: Confidence limits, and all that follows from them.
LIMITS = (
    *("lower", "upper", "p", "p_adjusted", "p_one_sided", "note"),
    *("superior", "non_inferior", "limit", "worst_case", "met"),
)
INTERVAL = (*LIMITS, "se", "df", "method", "replicates_dropped")
BOOTSTRAP = ("bca", "percentile")
#: Other software's methods, which are what they are unless a plan makes one the primary.
CLASSICAL = (
    *("delong", "obuchowski", "hanley_mcneil", "jackknife", "wald", "clopper_pearson", "jeffreys"),
    *BOOTSTRAP,
)
SECONDARY: Records = {"primary": ("False",), "method": CLASSICAL}

LIGHTS = ("audit.lights", "audit.current")
SNAPSHOTS = ("snapshot", "audit.baseline.snapshot")

_IN_0_1_0 = (
    *("auc", "average_precision", "sensitivity", "specificity", "ppv", "npv", "accuracy"),
    *("lr_positive", "lr_negative"),
)
_OF_0_2_0 = (
    Change(
        "0.2.0",
        "further results",
        "added",
        (
            *("design.reference_standard", "design.acceptance", "flow.excluded.immature"),
            *("best_points", "hulls", "dominance", "population", "snapshot", "tables.xlsx"),
            *("checks.needs", "confusion.no_result", "estimates.too_small", "estimates.paired"),
            *("estimates.superior", "curves.against_prevalence", "curves.precision_recall_band"),
            *("curves.calibration_*", "curves.net_benefit"),
        ),
    ),
    Change(
        "0.2.0",
        "comparisons of classifiers with no case in common",
        "changed",
        ("estimates",),
        where={"versus": SET},
        unless={"paired": ("True",)},
        traits=("unpaired",),
    ),
    Change("0.2.0", "further metrics", "added", ("estimates",), unless={"metric": _IN_0_1_0}),
    Change(
        "0.2.0",
        "further methods for the AUC",
        "added",
        ("estimates",),
        where={"method": ("hanley_mcneil", "jackknife")},
    ),
    Change(
        "0.2.0",
        "comparisons on further metrics",
        "added",
        ("estimates",),
        where={"versus": SET},
        unless={"metric": ("auc",)},
    ),
    Change(
        "0.2.0",
        "further checks",
        "added",
        ("checks",),
        where={
            "id": (
                *("capacity", "development_steps", "fingerprint_overlap", "lookalike_ids"),
                *("resubstitution_gap", "site_overlap", "split_shift", "test_reuse"),
                *("threshold_source", "time_order", "too_good"),
            )
        },
    ),
    Change(
        "0.2.0",
        "the primary interval of average precision",
        "added",
        ("estimates",),
        where={"metric": ("average_precision",), "primary": ("True",)},
    ),
    Change(
        "0.2.0",
        "the primary interval of average precision",
        "changed",
        ("estimates",),
        ("primary", *INTERVAL),
        where={"metric": ("average_precision",)},
        traits=("clusters", "lone_subjects", "weights"),
    ),
    Change(
        "0.2.0",
        "the primary interval of average precision",
        "changed",
        ("estimates",),
        ("primary",),
        where={"metric": ("average_precision",)},
    ),
)
_OF_0_3_0 = (
    Change("0.3.0", "rows after the audit's day", "added", ("flow.after_as_of",)),
    Change(
        "0.3.0",
        "the bootstrap's draws",
        "redrawn",
        FIGURES,
        (*LIMITS, "se", "replicates_dropped"),
        where={"method": BOOTSTRAP},
    ),
    Change(
        "0.3.0",
        "the interval of the jackknife over training",
        "changed",
        ("estimates",),
        INTERVAL,
        where={"metric": ("auc_jackknife",)},
    ),
    Change(
        "0.3.0",
        "intervals for subjects who never recur",
        "changed",
        (*FIGURES, *LIGHTS),
        INTERVAL,
        traits=("lone_subjects",),
    ),
    Change(
        "0.3.0",
        "intervals for subjects who never recur",
        "changed",
        ("estimates",),
        where={"method": ("hanley_mcneil", "hosmer_lemeshow", "spiegelhalter", "wald")},
        traits=("lone_subjects",),
    ),
)
_PRIVACY, _LIGHTS = "what is published of few subjects", "the rules for an audit's lights"
_LATER = "what an audit does with rows from after its day"
_UNSEEN = "default intervals, to leave room for failures that the sample missed"
_DIFFERENCES = "the intervals and tests of differences"
_RATIOS = "the intervals of likelihood ratios, and of predictive values at a stated prevalence"
_RESTATED: dict[str, Patterns] = {
    "metric": ("ppv*", "npv*", "false_per_true_positive*"),
    "at": ("*prevalence*",),
}
_TRAINING = "the intervals and the variance of a training procedure"
_CHOSEN = "which figures follow the plan's choice of intervals"
_DERIVED: dict[str, Patterns] = {
    "metric": (
        "gini*",
        "snr*",
        "f1*",
        "false_per_true_positive*",
        "auc_resubstitution",
        "*_difference",
    )
}
_GAPS: dict[str, Patterns] = {"id": ("too_good", "resubstitution_gap"), "message": ("*training*",)}
_COPIES = "the intervals of rows that share a fingerprint"
#: The methods that are only for independent cases, and those that take their place.
_BY_CLUSTERING: Records = {
    "method": (
        *("delong*", "obuchowski*", "hanley_mcneil", "wald", "tango*", "mcnemar", "mover"),
        *("hosmer_lemeshow", "spiegelhalter"),
    )
}
_OF_0_4_0 = (
    Change("0.4.0", _COPIES, "added", ("flow.clusters",)),
    Change("0.4.0", _COPIES, "changed", ("design.cluster",), traits=("copies",)),
    Change(
        "0.4.0",
        _COPIES,
        "changed",
        (*FIGURES, *LIGHTS),
        (*INTERVAL, "too_small"),
        traits=("copies",),
    ),
    Change("0.4.0", _COPIES, "added", ("estimates",), where=_BY_CLUSTERING, traits=("copies",)),
    Change("0.4.0", _COPIES, "removed", ("estimates",), where=_BY_CLUSTERING, traits=("copies",)),
    Change(
        "0.4.0",
        _COPIES,
        "changed",
        ("estimates",),
        ("estimate",),
        where={"method": ("hanley_mcneil", "hosmer_lemeshow", "spiegelhalter", "wald", "mcnemar")},
        traits=("copies",),
    ),
    Change(
        "0.4.0",
        _COPIES,
        "changed",
        FIGURES,
        ("estimate",),
        where={"metric": ("ici*", "auc_all_equal")},
        traits=("copies",),
    ),
    Change(
        "0.4.0",
        _COPIES,
        "changed",
        (
            *("curves.calibration_curve", "curves.*.*lower", "curves.*.*upper"),
            "confusion.too_small",
        ),
        traits=("copies",),
    ),
    Change("0.4.0", _COPIES, "changed", ("training",), traits=("training_copies",)),
    Change(
        "0.4.0",
        _COPIES,
        "changed",
        ("estimates",),
        where={"metric": ("auc_*",)},
        traits=("training_copies",),
    ),
    Change(
        "0.4.0",
        "what another fingerprint column makes exploratory",
        "changed",
        ("freeze.exploratory", "criteria.prespecified"),
        traits=("other_fingerprint",),
    ),
    Change("0.4.0", "what a freeze knows of the test files", "added", ("freeze.caveat",)),
    Change("0.4.0", "the overall verdict", "added", ("passed",)),
    Change(
        "0.4.0",
        "criteria where hygiene fails",
        "added",
        ("criteria",),
        where={"tested": ("False",), "n": ("",)},
    ),
    Change("0.4.0", "the author's files", "added", ("author/*",)),
    Change("0.4.0", "the runs of a frozen plan", "added", ("freeze.runs",)),
    Change(
        "0.4.0",
        _UNSEEN,
        "changed",
        FIGURES,
        INTERVAL,
        unless=SECONDARY,
        traits=("clusters", "weights"),
    ),
    Change("0.4.0", _UNSEEN, "changed", FIGURES, LIMITS, where={"method": ("envelope", "orh*")}),
    Change(
        "0.4.0",
        _UNSEEN,
        "changed",
        FIGURES,
        LIMITS,
        where={"metric": ("calibration_intercept*", "observed_over_expected*")},
        unless=SECONDARY,
    ),
    Change(
        "0.4.0", _DIFFERENCES, "changed", FIGURES, INTERVAL, where={"versus": SET}, unless=SECONDARY
    ),
    Change(
        "0.4.0",
        _DIFFERENCES,
        "changed",
        ("estimates",),
        INTERVAL,
        where={"metric": ("*_difference", "auc_change")},
        unless=SECONDARY,
    ),
    Change(
        "0.4.0",
        _DIFFERENCES,
        "changed",
        ("estimates",),
        ("estimate", *INTERVAL),
        where={"metric": ("*_heterogeneity",)},
    ),
    Change(
        "0.4.0",
        _DIFFERENCES,
        "added",
        ("estimates",),
        where={"method": ("tango_guarded", "orh_guarded", "mcnemar")},
    ),
    Change(
        "0.4.0",
        _DIFFERENCES,
        "changed",
        ("estimates",),
        ("primary", "margin"),
        where={"method": ("tango",)},
    ),
    Change(
        "0.4.0",
        _DIFFERENCES,
        "added",
        ("estimates",),
        where={"versus": SET, "metric": ("*_worst_case",)},
    ),
    Change(
        "0.4.0",
        "the bootstrap's p-values",
        "changed",
        ("estimates",),
        ("p", "p_adjusted"),
        where={"method": BOOTSTRAP},
    ),
    Change("0.4.0", _RATIOS, "added", ("estimates",), where=_RESTATED | {"method": ("score",)}),
    Change("0.4.0", _RATIOS, "changed", FIGURES, ("primary", *INTERVAL), where=_RESTATED),
    Change(
        "0.4.0", _RATIOS, "added", ("estimates",), where={"metric": ("lr_*",), "method": ("score",)}
    ),
    Change(
        "0.4.0", _RATIOS, "changed", FIGURES, ("primary", *INTERVAL), where={"metric": ("lr_*",)}
    ),
    Change(
        "0.4.0",
        _UNSEEN,
        "changed",
        ("curves.roc_band", "curves.precision_recall_band"),
        ("lower", "upper"),
    ),
    Change(
        "0.4.0", _UNSEEN, "changed", ("estimates",), INTERVAL, where={"metric": ("*_at_budget",)}
    ),
    Change(
        "0.4.0",
        _CHOSEN,
        "changed",
        FIGURES,
        ("primary", *INTERVAL),
        where=_DERIVED,
        traits=("chosen_intervals",),
    ),
    Change(
        "0.4.0",
        _CHOSEN,
        "added",
        ("estimates",),
        where=_DERIVED | {"primary": ("True",)},
        traits=("chosen_intervals",),
    ),
    # A level that the chosen method gives no interval is left out of the test.
    Change(
        "0.4.0",
        _CHOSEN,
        "changed",
        ("estimates",),
        ("n", "positives"),
        where={"metric": ("*_heterogeneity",)},
        traits=("chosen_intervals",),
    ),
    Change(
        "0.4.0", _CHOSEN, "removed", ("estimates",), where=_DERIVED, traits=("chosen_intervals",)
    ),
    Change(
        "0.4.0",
        _TRAINING,
        "changed",
        ("estimates",),
        INTERVAL,
        where={
            "metric": (
                "auc_out_of_bag",
                "auc_632*",
                "auc_cross_validation",
                "auc_refitted",
                "auc_learning_curve",
                "auc_resubstitution",
            )
        },
    ),
    Change(
        "0.4.0",
        _TRAINING,
        "changed",
        ("estimates",),
        ("estimate", *INTERVAL),
        where={"metric": ("auc_variance_training",)},
    ),
    Change("0.4.0", _TRAINING, "added", ("training.refits.disjoint",)),
    Change(
        "0.4.0", _TRAINING, "changed", ("training.failures",), where={"refits": ("*disjoint*",)}
    ),
    Change(
        "0.4.0",
        "comparisons with yes-or-no calls",
        "changed",
        FIGURES,
        where={"versus": SET, "metric": ("*_at_s*",)},
        traits=("calls",),
    ),
    Change("0.4.0", "the spellings that were merged", "added", ("flow.merged",)),
    Change(
        "0.4.0",
        "how identifiers with decimals are matched",
        "changed",
        ("checks",),
        ("*",),
        where={
            "id": ("case_overlap", "subject_overlap", "label_conflict"),
            "status": ("fail", "waived"),
        },
    ),
    Change("0.4.0", _PRIVACY, "changed", (*SNAPSHOTS, "population.quartiles")),
    Change("0.4.0", _PRIVACY, "changed", FIGURES, ("*",), where={"method": ("withheld",)}),
    Change(
        "0.4.0",
        _PRIVACY,
        "removed",
        ("estimates", "confusion"),
        where={"level": SET},
        traits=("withheld",),
    ),
    Change(
        "0.4.0",
        _PRIVACY,
        "changed",
        ("estimates",),
        ("p_adjusted",),
        where={"level": SET},
        traits=("withheld",),
    ),
    Change(
        "0.4.0",
        _PRIVACY,
        "changed",
        ("estimates",),
        where={"metric": ("*_heterogeneity",)},
        traits=("withheld",),
    ),
    Change(
        "0.4.0",
        _PRIVACY,
        "changed",
        ("estimates",),
        where={"metric": ("event_rate",), "at": SET},
        traits=("withheld",),
    ),
    Change("0.4.0", _PRIVACY, "changed", ("audit.periods.shares",)),
    Change(
        "0.4.0",
        _PRIVACY,
        "changed",
        ("estimates", "confusion", "audit.periods.positives", *LIGHTS),
        traits=("withheld_period",),
    ),
    Change(
        "0.4.0",
        _PRIVACY,
        "changed",
        ("estimates",),
        where={"metric": ("psi",), "at": ("*covariate*", "*grade*")},
    ),
    Change("0.4.0", _PRIVACY, "changed", ("estimates",), where={"metric": ("herfindahl",)}),
    # These are adjusted together with those of covariates and of small levels.
    Change(
        "0.4.0",
        _PRIVACY,
        "changed",
        ("estimates",),
        ("p_adjusted",),
        where={"metric": ("psi", "*_change")},
    ),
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
        _PRIVACY,
        "changed",
        ("estimates",),
        where={"metric": ("psi", "*_change"), "level": SET},
    ),
    Change(
        "0.4.0",
        "what a check says of single readers",
        "changed",
        ("checks",),
        ("message",),
        where={"id": ("too_good",), "message": ("*of single readers.",)},
    ),
    Change(
        "0.4.0",
        "the interval of Youden's index near its ends",
        "changed",
        FIGURES,
        LIMITS,
        where={"metric": ("youden",)},
    ),
    # These checks weigh a gap between training and test against the intervals, which have widened.
    Change("0.4.0", _UNSEEN, "changed", ("checks",), ("*",), where=_GAPS | {"status": ("pass",)}),
    Change("0.4.0", _UNSEEN, "changed", ("checks",), ("count", "message"), where=_GAPS),
    Change("0.4.0", "the ECB test", "changed", ("estimates",), where={"method": ("ecb",)}),
    Change(
        "0.4.0",
        "the checks of an audit, which see every period",
        "changed",
        ("checks",),
        ("*",),
        where={"id": ("direction", "too_good", "resubstitution_gap")},
        traits=("audit",),
    ),
    Change(
        "0.4.0",
        _LIGHTS,
        "added",
        ("audit.faults", "audit.periods.scored", "audit.periods.predicted"),
    ),
    Change("0.4.0", _LIGHTS, "added", LIGHTS, ("limit", "unjudged")),
    Change("0.4.0", _LIGHTS, "added", LIGHTS, where={"measure": ("data",)}),
    Change(
        "0.4.0",
        _LIGHTS,
        "added",
        ("estimates",),
        where={"metric": ("prevalence_ratio", "herfindahl_ratio")},
    ),
    Change(
        "0.4.0",
        _LIGHTS,
        "changed",
        ("audit.lights",),
        ("light", "conclusive", "p", "subject", "note", "streak", "persistent"),
    ),
    Change(
        "0.4.0",
        _LIGHTS,
        "changed",
        ("audit.lights",),
        ("size",),
        unless={"measure": ("auc", "psi", "prevalence"), "p": SET},
    ),
    Change("0.4.0", _LATER, "changed", ("flow.after_as_of",), traits=("audit",)),
    Change(
        "0.4.0",
        _LATER,
        "changed",
        (
            *("estimates", "confusion", "population", "checks", "design.cluster"),
            *("audit.periods", "audit.baseline", *LIGHTS),
            *("flow.prevalence", "flow.excluded", "flow.analysed", "flow.unscored"),
            "flow.no_result",
        ),
        traits=("later_rows",),
    ),
    # Each must still be one of the stored lights.
    Change("0.4.0", _LIGHTS, "changed", ("audit.current",), ("*",)),
)
_OF_0_5_0 = (Change("0.5.0", "the Word report", "added", ("report.docx", "author/word.docx")),)
CHANGES = (*_OF_0_2_0, *_OF_0_3_0, *_OF_0_4_0, *_OF_0_5_0)
