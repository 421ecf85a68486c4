"""The keys that say which figures to estimate. docs/analyses.md describes them for users."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    FiniteFloat,
    Tag,
    model_validator,
)

from evalcore.errors import listed, suggestion
from evalcore.study.fields import Line, Model, Split, as_list, distinct, from_percent

if TYPE_CHECKING:
    from evalcore.study.schema import Study

MOST_POINTS = 20
#: A subgroup's figure is flagged when it rests on fewer subjects than this in a class.
TOO_SMALL = 20

Extra = Literal["curve_shape", "convex_hull", "all_comparisons"]
Compared = Literal[
    "auc",
    "partial_auc",
    "partial_auc_mcclish",
    "average_precision",
    "sensitivity_at_specificity",
    "specificity_at_sensitivity",
    "sensitivity",
    "specificity",
    "ppv",
    "npv",
    "accuracy",
    "f1",
    "mcc",
    "brier",
    "log_loss",
]


def _share(value: float) -> float:
    if not 1e-9 <= value <= 1 - 1e-9:
        raise ValueError(f"{value:g} is not between 0 and 1. Write 5% as 0.05")
    return value


def _range(ends: list[float]) -> list[float]:
    if len(ends) != 2 or not 0 <= ends[0] <= ends[1] - 1e-6 or ends[1] > 1:
        raise ValueError("this is not a range within 0 to 1. Write it like [0.9, 1]")
    return ends


_FEW = (BeforeValidator(as_list), AfterValidator(distinct), Field(max_length=MOST_POINTS))
Share = Annotated[float, BeforeValidator(from_percent), AfterValidator(_share)]
Shares = Annotated[list[Share], *_FEW]
Range = Annotated[list[float], BeforeValidator(as_list), AfterValidator(_range)]
Utility = Annotated[float, Field(ge=-1e12, le=1e12)]


class Rule(Model):
    """How to choose a threshold on one split."""

    sensitivity: Annotated[float, Field(gt=0, le=1)] | None = None
    specificity: Annotated[float, Field(gt=0, le=1)] | None = None
    alert_rate: Share | None = None
    youden: bool = False
    utility: bool = False
    prevalence: Share | None = None
    split: Split = "tune"

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in _RULES if getattr(self, kind)]

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.kinds) != 1:
            raise ValueError(
                f"a rule needs exactly one of {listed(_RULES)}. Write it like "
                "`{specificity: 0.9, split: tune}`, and several rules as a list"
            )
        if self.prevalence and not (self.utility or self.alert_rate):
            raise ValueError("only utility and alert_rate depend on `prevalence`. Remove it")
        return self


_RULES = ("sensitivity", "specificity", "alert_rate", "youden", "utility")


def _rule_by_name(value: Any) -> Any:
    return {value: True} if isinstance(value, str) and value in ("youden", "utility") else value


Threshold = Annotated[
    Annotated[FiniteFloat, Tag("[number]")] | Annotated[Rule, Tag("[rule]")],
    Discriminator(lambda value: "[rule]" if isinstance(value, dict | Rule) else "[number]"),
    BeforeValidator(_rule_by_name),
]
Thresholds = Annotated[list[Threshold], *_FEW]


class Utilities(Model):
    tp: Utility
    fp: Utility
    tn: Utility
    fn: Utility

    @model_validator(mode="after")
    def _right_beats_wrong(self) -> Self:
        if self.tp <= self.fn or self.tn <= self.fp:
            raise ValueError(
                "a right call must be worth more than a wrong one: tp above fn, and tn above fp. "
                "Write costs as negative numbers"
            )
        return self


class PartialRange(Model):
    specificity: Range | None = None
    sensitivity: Range | None = None

    @model_validator(mode="after")
    def _one_axis(self) -> Self:
        if bool(self.specificity) == bool(self.sensitivity):
            raise ValueError("give one range. Write it like `{specificity: [0.9, 1]}`")
        return self


class Curve(Model):
    specificity: Shares = [0.9]
    sensitivity: Shares = [0.9]
    partial_auc: Annotated[list[PartialRange], BeforeValidator(as_list), Field(max_length=10)] = [
        PartialRange(specificity=[0.9, 1.0])
    ]


class Calibration(Model):
    bins: Annotated[int, Field(ge=2, le=100)] = 10
    risks: Shares = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7]


class Comparison(Model):
    cases: Literal["shared", "own"] = "shared"
    margins: dict[Compared, Share] = {}


def _as_lists(value: Any) -> Any:
    """`[sex, age]` is one intersection."""
    return [value] if isinstance(value, list) and value and isinstance(value[0], str) else value


Intersections = Annotated[
    list[list[Line]], BeforeValidator(_as_lists), Field(max_length=MOST_POINTS)
]


def check_analyses(study: "Study") -> None:
    """Raise ValueError where one key needs another."""
    columns = [subgroup.column for subgroup in study.subgroups]
    for crossed in study.intersections:
        if not len(crossed) == len(set(crossed)) > 1:
            raise ValueError("intersections: each needs two or more different columns")
        for name in crossed:
            if name not in columns:
                hint = suggestion(name, columns).rstrip(".") if columns else "Add it there"
                raise ValueError(f"intersections: {name!r} is not under subgroups. {hint}")
    if len({frozenset(crossed) for crossed in study.intersections}) < len(study.intersections):
        raise ValueError("intersections: one is given twice. Remove it")
    for name, classifier in study.classifiers.items():
        for rule in classifier.threshold:
            if isinstance(rule, Rule):
                _check_rule(rule, study, f"classifiers.{name}.threshold")


def _check_rule(rule: Rule, study: "Study", key: str) -> None:
    if rule.utility and not study.utilities:
        raise ValueError(f"{key}: this rule needs `utilities`. Add them")
    if (rule.utility or rule.alert_rate) and not rule.prevalence:
        if rule.utility and len(study.prevalence) > 1:
            raise ValueError(
                f"{key}: the plan has several prevalences. Say which this rule is for, like "
                f"`{{utility: true, prevalence: {study.prevalence[0]}}}`"
            )
        stated = rule.utility and study.prevalence
        if study.sampling == "enriched" and not (stated or study.columns.weight):
            raise ValueError(
                f"{key}: this rule depends on prevalence, which enriched sampling has set. Add "
                "`prevalence` to the rule"
            )
