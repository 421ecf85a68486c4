"""The keys of a study file. docs/study-file.md describes them for users."""

import datetime
import re
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    field_validator,
    model_validator,
)

from evalcore.study.analyses import (
    Calibration,
    Comparison,
    Curve,
    Extra,
    Intersections,
    Shares,
    Thresholds,
    Utilities,
    check_analyses,
)
from evalcore.study.fields import Line, Lines, Model, Numbers, Split, Text, Texts, as_list

FORMAT = 1
MOST_CLASSIFIERS = 50
MOST_SUBGROUPS = 50
MOST_REPLICATES = 1_000_000

Section = Literal[
    "summary",
    "data",
    "hygiene",
    "discrimination",
    "operating_points",
    "prevalence",
    "calibration",
    "comparison",
    "subgroups",
    "curve_shape",
    "convex_hull",
    "methods",
    "provenance",
]


def _iso_date(value: Any) -> Any:
    if not isinstance(value, datetime.date) and not re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)):
        raise ValueError(f"{value!r} is not in the form year-month-day. Write it like 2027-01-15")
    return value


def _column_only(value: Any) -> Any:
    return value if isinstance(value, dict | Model) else {"column": value}


class Truth(Model):
    column: Line
    positive: Lines = []
    negative: Lines = []
    exclude: Lines = []


class Columns(Model):
    case: Line | None = None
    subject: Line | None = None
    split: Line | None = None
    weight: Line | None = None


class Classifier(Model):
    score: Line
    direction: Literal["higher", "lower"] = "higher"
    scale: Literal["score", "probability", "logit"] = "score"
    threshold: Thresholds = []
    version: Line | None = None

    @model_validator(mode="after")
    def _threshold_on_scale(self) -> Self:
        cuts = [cut for cut in self.threshold if isinstance(cut, float)]
        if self.scale == "probability" and not all(0 <= cut <= 1 for cut in cuts):
            raise ValueError(
                "the threshold of a probability must lie between 0 and 1. Write 42% as 0.42"
            )
        return self


class Subgroup(Model):
    column: Line
    cuts: Numbers = []
    reference: Line | None = None

    @field_validator("cuts")
    @classmethod
    def _rising(cls, cuts: list[float]) -> list[float]:
        if any(low > high for low, high in pairwise(cuts)):
            raise ValueError("cuts must rise. Sort them")
        return cuts


class Intervals(Model):
    level: Annotated[float, Field(ge=0.5, le=0.9999)] = 0.95
    replicates: Annotated[int, Field(ge=100, le=MOST_REPLICATES)] = 2000
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 1
    auc: Literal["envelope", "delong", "obuchowski", "bca", "percentile"] = "envelope"
    proportion: Literal["wilson", "clopper_pearson", "jeffreys", "bca", "percentile"] = "wilson"


class Read(Model):
    encoding: Line | None = None
    decimal: Literal[".", ","] | None = None
    splits: dict[Line, Split] = {}


class Report(Model):
    paper: Literal["a4", "letter"] = "a4"
    extras: Annotated[list[Extra], BeforeValidator(as_list)] = []
    text: dict[Section, Text] = {}
    logo: Text | None = None
    templates: Text | None = None
    fonts: Texts = []


class Study(Model):
    format: int = FORMAT
    title: Annotated[Line, Field(max_length=300)] = "Classifier evaluation"
    date: Annotated[datetime.date, BeforeValidator(_iso_date)] | None = None
    profile: Literal["regulatory"] = "regulatory"
    data: Annotated[Texts, Field(min_length=1)]
    truth: Annotated[Truth, BeforeValidator(_column_only)]
    columns: Columns = Columns()
    sampling: Literal["cohort", "enriched"] = "cohort"
    classifiers: Annotated[dict[Line, Classifier], Field(min_length=1, max_length=MOST_CLASSIFIERS)]
    subgroups: Annotated[
        list[Annotated[Subgroup, BeforeValidator(_column_only)]],
        BeforeValidator(as_list),
        Field(max_length=MOST_SUBGROUPS),
    ] = []
    intersections: Intersections = []
    prevalence: Shares = []
    utilities: Utilities | None = None
    curve: Curve = Curve()
    calibration: Calibration = Calibration()
    comparison: Comparison = Comparison()
    intervals: Intervals = Intervals()
    waive: dict[Line, Line] = {}
    read: Read = Read()
    report: Report = Report()

    @field_validator("format")
    @classmethod
    def _known_format(cls, number: int) -> int:
        if number != FORMAT:
            raise ValueError(
                f"this evalcore reads format {FORMAT}, not {number}. Install a newer evalcore"
            )
        return number

    @model_validator(mode="after")
    def _columns_have_one_role(self) -> Self:
        subgroups = [subgroup.column.casefold() for subgroup in self.subgroups]
        for role in ("case", "subject"):
            column = getattr(self.columns, role)
            if column and column.casefold() in subgroups:
                raise ValueError(
                    f"subgroups: {column!r} identifies each {role}, and a report holds no "
                    "identifiers. Remove it from the subgroups"
                )
        if len(set(subgroups)) < len(subgroups):
            raise ValueError("subgroups: a column is listed twice. Remove one")
        for name, classifier in self.classifiers.items():
            if classifier.score == self.truth.column:
                raise ValueError(
                    f"classifiers.{name}.score: {classifier.score!r} is the truth column. "
                    "Name the column of scores"
                )
        return self

    @model_validator(mode="after")
    def _analyses_have_what_they_need(self) -> Self:
        check_analyses(self)
        return self

    def needed_columns(self) -> list[str]:
        """Every column of the data that the plan names."""
        names = [
            self.truth.column,
            *(classifier.score for classifier in self.classifiers.values()),
            *self.columns.model_dump().values(),
            *(subgroup.column for subgroup in self.subgroups),
        ]
        return list(dict.fromkeys(name for name in names if name))
