"""The keys of a study file. docs/study-file.md describes them for users."""

import datetime
import re
import unicodedata
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    StringConstraints,
    field_validator,
    model_validator,
)

FORMAT = 1
MOST_CLASSIFIERS = 50
MOST_THRESHOLDS = 20
MOST_SUBGROUPS = 50
MOST_REPLICATES = 1_000_000

Split = Literal["train", "tune", "test"]
Section = Literal[
    "summary",
    "data",
    "hygiene",
    "discrimination",
    "operating_points",
    "comparison",
    "subgroups",
    "methods",
    "provenance",
]


def one_line(text: str) -> str:
    """Text with its spaces collapsed and without the control characters that pages cannot hold."""
    printable = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)
    return " ".join(unicodedata.normalize("NFC", printable).split())


def _as_text(value: Any) -> Any:
    """A plan given in Python may hold numbers, booleans and paths where a file holds text."""
    return str(value) if isinstance(value, Path) or hasattr(value, "__float__") else value


def _as_line(value: Any) -> Any:
    value = _as_text(value)
    return one_line(value) if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _distinct(values: list[float]) -> list[float]:
    if len(set(values)) < len(values):
        raise ValueError("a value is given twice. Remove one")
    return values


def _iso_date(value: Any) -> Any:
    if not isinstance(value, datetime.date) and not re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)):
        raise ValueError(f"{value!r} is not in the form year-month-day. Write it like 2027-01-15")
    return value


Text = Annotated[str, StringConstraints(min_length=1), BeforeValidator(_as_text)]
Line = Annotated[str, StringConstraints(min_length=1), BeforeValidator(_as_line)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
Lines = Annotated[list[Line], BeforeValidator(_as_list)]
Numbers = Annotated[list[FiniteFloat], BeforeValidator(_as_list), AfterValidator(_distinct)]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, value: Any) -> Any:
        """A known key without a value is the same as no key."""
        if not isinstance(value, dict):
            return value
        return {k: v for k, v in value.items() if v is not None or k not in cls.model_fields}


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
    threshold: Annotated[Numbers, Field(max_length=MOST_THRESHOLDS)] = []
    version: Line | None = None

    @model_validator(mode="after")
    def _threshold_on_scale(self) -> Self:
        if self.scale == "probability" and not all(0 <= cut <= 1 for cut in self.threshold):
            raise ValueError(
                "the threshold of a probability must lie between 0 and 1. Write 42% as 0.42"
            )
        return self


class Subgroup(Model):
    column: Line
    cuts: Numbers = []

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
        BeforeValidator(_as_list),
        Field(max_length=MOST_SUBGROUPS),
    ] = []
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

    def needed_columns(self) -> list[str]:
        """Every column of the data that the plan names."""
        names = [
            self.truth.column,
            *(classifier.score for classifier in self.classifiers.values()),
            *self.columns.model_dump().values(),
            *(subgroup.column for subgroup in self.subgroups),
        ]
        return list(dict.fromkeys(name for name in names if name))
