"""The keys of a submission: its criteria, and its dossier. docs/dossier.md describes them."""

from typing import TYPE_CHECKING, Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, FiniteFloat, model_validator

from evalcore.errors import listed, suggestion
from evalcore.study.fields import Line, Lines, Model, as_list, from_percent
from evalcore.study.options import Compared, Share

if TYPE_CHECKING:
    from evalcore.study.schema import Study

MOST_CRITERIA = 100

#: Their names where the truth is only a comparator.
AGREEMENT = {
    "sensitivity": "positive_percent_agreement",
    "specificity": "negative_percent_agreement",
}
Judged = Literal[
    Compared,
    "positive_percent_agreement",
    "negative_percent_agreement",
    "gini",
    "snr",
    "ks",
    "lr_positive",
    "lr_negative",
    "youden",
    "false_per_true_positive",
    "utility",
    "calibration_intercept",
    "calibration_slope",
    "observed_over_expected",
    "ece",
    "ece_equal_count",
    "ici",
    "net_benefit",
]
Guidance = Literal[
    "fda_diagnostic", "fda_ai", "fda_pccp", "fda_cad", "stard", "tripod_ai", "eu_ai_act", "ivdr"
]
#: Parts of a dossier that only its author can write.
Topic = Literal[
    "intended_use",
    "design",
    "population",
    "reference_standard",
    "sequestration",
    "modification",
    "suitability",
    "ethics",
]


Bound = Annotated[FiniteFloat, BeforeValidator(from_percent)]


class Criterion(Model):
    classifier: Line | None = None
    versus: Lines = []
    metric: Judged
    above: Bound | None = None
    below: Bound | None = None
    #: One of the classifier's thresholds: its value or rating, or the kind of its rule.
    threshold: Line | None = None
    versus_threshold: Line | None = None
    group: Line | None = None
    level: Lines = []
    prevalence: Share | None = None
    specificity: Annotated[list[float], BeforeValidator(as_list), Field(max_length=2)] = []
    sensitivity: Annotated[list[float], BeforeValidator(as_list), Field(max_length=2)] = []
    risk: Share | None = None

    @property
    def name(self) -> str:
        """The metric's name in the catalogue."""
        return next((own for own, other in AGREEMENT.items() if other == self.metric), self.metric)

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.above is None and self.below is None:
            raise ValueError("it has no goal. Add `above` or `below`, like `above: 0.8`")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError("no value is both above and below these goals. Swap them")
        if self.level and not self.group:
            raise ValueError("`level` needs `group`, the subgroup column. Add it")
        if self.versus and self.name not in get_args(Compared):
            raise ValueError(f"classifiers are compared only on {listed(get_args(Compared), 20)}")
        if self.versus and self.prevalence:
            raise ValueError("classifiers are not compared at a stated prevalence. Remove it")
        return self


class Acceptance(Model):
    order: Literal["all", "fixed"] = "all"
    missing: Literal["worst_case", "excluded"] = "worst_case"


class Dossier(Model):
    status: Literal["draft", "final"] = "draft"
    guidance: Annotated[list[Guidance], BeforeValidator(as_list)] = [
        "fda_diagnostic",
        "fda_ai",
        "stard",
        "tripod_ai",
    ]
    signatures: Annotated[Lines, Field(max_length=8)] = ["Author", "Statistician", "Approver"]


Criteria = Annotated[list[Criterion], BeforeValidator(as_list), Field(max_length=MOST_CRITERIA)]


def check_dossier(study: "Study") -> None:
    """Raise ValueError where a criterion names what the plan lacks."""
    if not study.truth.reference_standard:
        needs_truth = ("prevalence", "utilities")
        given = [key for key in needs_truth if getattr(study, key)]
        given += [
            f"report.extras: {each}" for each in study.report.extras if each != "all_comparisons"
        ]
        if given:
            raise ValueError(
                f"{given[0]}: this needs a reference standard, and truth.reference_standard is "
                "false. Remove it"
            )
    for number, criterion in enumerate(study.criteria, 1):
        key = f"criteria[{number}]"
        if not criterion.classifier and len(study.classifiers) > 1:
            raise ValueError(f"{key}: the plan has several classifiers. Add `classifier`")
        own = criterion.classifier or next(iter(study.classifiers))
        for name in (own, *criterion.versus):
            if name not in study.classifiers:
                hint = suggestion(name, study.classifiers).rstrip(".")
                raise ValueError(f"{key}: there is no classifier {name!r}. {hint}")
        if len({own, *criterion.versus}) <= len(criterion.versus):
            raise ValueError(f"{key}: a classifier is named twice. Remove one")
        if criterion.metric in AGREEMENT.values() and study.truth.reference_standard:
            raise ValueError(
                f"{key}: percent agreement is for a comparator that is no reference standard. Set "
                f"truth.reference_standard to false, or name {criterion.name}"
            )
