"""The catalogue of metrics. Each is one function, and one entry here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import Inference
from evalcore.inference.tally import Tally
from evalcore.outcomes.binary.statistics import (
    areas,
    auc,
    binormal,
    calibration,
    points,
    prevalence,
    reliability,
    table,
)

Infer = Callable[..., Inference]
Derive = Callable[[Inference], Inference]


@dataclass(frozen=True)
class Metric:
    """A figure, and where it is recorded."""

    label: str
    #: What its functions take first: a Ranking, a Table at each threshold, or a Forecast.
    basis: Literal["ranking", "table", "forecast"]
    #: Its function by each method, the default first.
    methods: Mapping[str, Infer]
    #: The plan's list of points at which it is estimated. A point's keys are passed by name.
    points: Literal["range", "specificity", "sensitivity", "prevalence", "risk"] | None = None
    #: Further arguments that come from the plan.
    needs: tuple[Literal["worth", "bins"], ...] = ()
    #: Whether it changes with prevalence, and so has no meaning in an enriched sample.
    prevalent: bool = False
    in_subgroups: bool = True
    #: 1 if more is better, -1 if less is, and 0 if neither.
    better: int = 1
    #: Its value for each vector of weights, if it can be bootstrapped.
    of_tally: Callable[[Tally], Floats] | None = None
    share: table.Share | None = None
    #: For a monotone function of the figure that `of_tally` and `share` describe: from that one's
    #: inference to its own.
    derive: Derive | None = None
    #: Its function by each method for a difference on the same rows, in place of MOVER.
    paired: Mapping[str, Infer] = field(default_factory=dict)
    #: The key of the plan's `intervals` that chooses its method.
    chosen_by: Literal["auc", "proportion"] | None = None

    @property
    def default(self) -> str:
        return next(iter(self.methods))


_AREA = {"envelope": auc.envelope, "delong": auc.wald, "obuchowski": auc.wald}


def _proportions(share: table.Share) -> dict[str, Infer]:
    return {name: partial(share, method=name) for name in ("wilson", "clopper_pearson", "jeffreys")}


def _derived(derive: Derive, methods: Mapping[str, Infer]) -> dict[str, Infer]:
    def by(infer: Infer) -> Infer:
        return lambda basis: derive(infer(basis))

    return {name: by(infer) for name, infer in methods.items()}


def _of_area(label: str, derive: Derive, *, in_subgroups: bool) -> Metric:
    return Metric(
        label,
        "ranking",
        _derived(derive, _AREA),
        in_subgroups=in_subgroups,
        of_tally=auc.of_tally,
        derive=derive,
        chosen_by="auc",
    )


def _of_share(label: str, share: table.Share, derive: Derive, *, better: int) -> Metric:
    return Metric(
        label,
        "table",
        _derived(derive, _proportions(share)),
        prevalent=True,
        better=better,
        of_tally=share.of_tally,
        share=share,
        derive=derive,
        chosen_by="proportion",
    )


def _ratios(infer: Infer, log: str = "log") -> dict[str, Infer]:
    return {"score": infer, log: partial(infer, method="log")}


def _share(label: str, share: table.Share, *, prevalent: bool, tango: bool) -> Metric:
    paired = {"tango_guarded": share.paired, "tango": share.tango, "mcnemar": share.mcnemar}
    return Metric(
        label,
        "table",
        _proportions(share),
        prevalent=prevalent,
        of_tally=share.of_tally,
        share=share,
        paired=paired if tango else {},
        chosen_by="proportion",
    )


def _forecast(label: str, methods: Mapping[str, Infer], **fields: object) -> Metric:
    fields = {"prevalent": True, "better": 0} | fields
    return Metric(label, "forecast", methods, **fields)  # type: ignore[arg-type]


def _loss(label: str, kind: str) -> Metric:
    paired = {"score": partial(calibration.paired_loss, kind=kind)}
    methods = {"score": partial(calibration.mean_loss, kind=kind)}
    return _forecast(label, methods, better=-1, paired=paired)


def _coefficient(label: str, *, slope: bool) -> Metric:
    fit = partial(calibration.coefficient, slope=slope)
    return _forecast(label, {name: partial(fit, method=name) for name in ("sandwich", "wald")})


def _binormal(label: str, parameter: str) -> Metric:
    methods = {"binormal_ml": partial(binormal.parameter, name=parameter)}
    return Metric(label, "ranking", methods, in_subgroups=False, better=0)


METRICS = {
    "auc": Metric(
        "AUC",
        "ranking",
        _AREA | {"hanley_mcneil": auc.hanley_mcneil, "jackknife": auc.jackknife},
        of_tally=auc.of_tally,
        paired={
            **dict.fromkeys(("delong_guarded", "obuchowski_guarded"), auc.paired),
            **dict.fromkeys(("delong", "obuchowski"), auc.wald_difference),
        },
        chosen_by="auc",
    ),
    "gini": _of_area("Gini coefficient", auc.gini, in_subgroups=True),
    "snr": _of_area("Signal-to-noise ratio", auc.snr, in_subgroups=False),
    "partial_auc": Metric("Partial AUC", "ranking", {"envelope": areas.partial_area}, "range"),
    "partial_auc_mcclish": Metric(
        "Standardised partial AUC", "ranking", {"envelope": areas.mcclish}, "range"
    ),
    "average_precision": Metric(
        "Average precision",
        "ranking",
        {"envelope": areas.average_precision},
        prevalent=True,
        of_tally=areas.precision_of_tally,
    ),
    "sensitivity_at_specificity": Metric(
        "Sensitivity", "ranking", {"score": points.sensitivity_at}, "specificity"
    ),
    "specificity_at_sensitivity": Metric(
        "Specificity", "ranking", {"score": points.specificity_at}, "sensitivity"
    ),
    "ks": Metric("Kolmogorov–Smirnov", "ranking", {"smirnov": points.kolmogorov_smirnov}),
    "binormal_a": _binormal("Binormal intercept, a", "a"),
    "binormal_b": _binormal("Binormal slope, b", "b"),
    "binormal_auc": _binormal("Binormal AUC", "auc"),
    "sensitivity": _share("Sensitivity", table.sensitivity, prevalent=False, tango=True),
    "specificity": _share("Specificity", table.specificity, prevalent=False, tango=True),
    "ppv": _share("Positive predictive value", table.ppv, prevalent=True, tango=False),
    "npv": _share("Negative predictive value", table.npv, prevalent=True, tango=False),
    "accuracy": _share("Accuracy", table.accuracy, prevalent=True, tango=True),
    "lr_positive": Metric("Positive likelihood ratio", "table", _ratios(table.lr_positive)),
    "lr_negative": Metric(
        "Negative likelihood ratio", "table", _ratios(table.lr_negative), better=-1
    ),
    "youden": Metric("Youden’s index", "table", {"mover": table.youden}),
    "f1": _of_share("F1 score", table.jaccard, table.f1, better=1),
    "mcc": Metric("Matthews correlation", "table", {"score": table.mcc}, prevalent=True),
    "false_per_true_positive": _of_share(
        "False per true positive", table.ppv, table.false_per_true, better=-1
    ),
    "utility": Metric(
        "Expected utility", "table", {"score": table.mean_worth}, needs=("worth",), prevalent=True
    ),
    "brier": _loss("Brier score", "brier"),
    "log_loss": _loss("Log loss", "log"),
    "calibration_intercept": _coefficient("Calibration intercept", slope=False),
    "calibration_slope": _coefficient("Calibration slope", slope=True),
    "observed_over_expected": _forecast(
        "Observed over expected", {"log": calibration.observed_over_expected}
    ),
    "ece": _forecast(
        "Binned error (ECE)",
        {"bound": lambda f, bins: reliability.binned_error(f, reliability.equal_width(f, bins))},
        needs=("bins",),
        better=-1,
        in_subgroups=False,
    ),
    "ece_equal_count": _forecast(
        "Binned error, equal counts",
        {"bound": lambda f, bins: reliability.binned_error(f, reliability.equal_count(f, bins))},
        needs=("bins",),
        better=-1,
        in_subgroups=False,
    ),
    "ici": _forecast(
        "Smoothed error (ICI)", {"bound": reliability.smoothed_error}, better=-1, in_subgroups=False
    ),
    "spiegelhalter": _forecast(
        "Spiegelhalter’s z", {"spiegelhalter": calibration.spiegelhalter}, in_subgroups=False
    ),
    "hosmer_lemeshow": _forecast(
        "Hosmer–Lemeshow χ²",
        {"hosmer_lemeshow": reliability.hosmer_lemeshow},
        needs=("bins",),
        in_subgroups=False,
    ),
    "net_benefit": _forecast(
        "Net benefit",
        {"score": calibration.net_benefit},
        points="risk",
        better=1,
        in_subgroups=False,
    ),
}


def _restated(name: str, **methods: Infer) -> tuple[str, Metric]:
    own = METRICS[name]
    return name, Metric(own.label, own.basis, methods, "prevalence", own.needs, better=own.better)


#: The same metrics at each prevalence that the plan states.
RESTATED = dict(
    [
        _restated("average_precision", envelope=areas.average_precision),
        _restated(
            "ppv", **_ratios(prevalence.ppv, "mercaldo"), mercaldo_adjusted=prevalence.adjusted_ppv
        ),
        _restated(
            "npv", **_ratios(prevalence.npv, "mercaldo"), mercaldo_adjusted=prevalence.adjusted_npv
        ),
        _restated("accuracy", mover=prevalence.accuracy),
        _restated("false_per_true_positive", score=prevalence.false_per_true),
        _restated("utility", mover=prevalence.utility),
    ]
)
