"""The keys of a study file. docs/study-file.md describes them for users."""

from collections.abc import Collection
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from evalcore.analyses.audit.settings import Audit, check_audit, implied
from evalcore.analyses.readers.settings import Readers, check_readers
from evalcore.analyses.training.settings import Training, check_training
from evalcore.errors import suggestion
from evalcore.study.classifier import Classifier
from evalcore.study.dossier import Acceptance, Criteria, Dossier, Topic, check_dossier
from evalcore.study.fields import (
    Day,
    Files,
    Line,
    Lines,
    Model,
    Numbers,
    Split,
    Text,
    Texts,
    as_list,
    keeping_percent,
    label_form,
    plain,
)
from evalcore.study.options import (
    Calibration,
    Comparison,
    Curve,
    Extra,
    Intersections,
    Shares,
    Utilities,
    check_analyses,
)

FORMAT = 1
MOST_CLASSIFIERS = 50
MOST_SUBGROUPS = 50
MOST_REPLICATES = 1_000_000

Section = Literal[
    "summary",
    Topic,
    "criteria",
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
    "readers",
    "training",
    "trends",
    "grades",
    "stability",
    "alerts",
    "findings",
    "limitations",
    "methods",
    "provenance",
    "model_card",
]


def _column_only(value: Any) -> Any:
    return value if isinstance(value, dict | Model) else {"column": value}


class Truth(Model):
    column: Line
    positive: Lines = []
    negative: Lines = []
    exclude: Lines = []
    file: Files | None = None
    reference_standard: bool = True


class Columns(Model):
    case: Line | None = None
    subject: Line | None = None
    split: Line | None = None
    weight: Line | None = None
    site: Line | None = None
    date: Line | None = None
    period: Line | None = None
    fingerprint: Line | None = None
    classifier: Line | None = None
    reader: Line | None = None
    repeat: Line | None = None


class Subgroup(Model):
    column: Line
    cuts: Numbers = []
    reference: Line | None = None
    exact: bool | None = None

    _percent = field_validator("cuts", mode="wrap")(keeping_percent)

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
    batch: Annotated[int, Field(ge=1, le=MOST_REPLICATES)] | None = None


class Read(Model):
    encoding: Line | None = None
    decimal: Literal[".", ","] | None = None
    splits: dict[Line, Split] = {}
    date_format: Line | None = None
    sheet: Line | None = None
    exact: dict[Line, bool] = {}
    not_splits: Lines = []


class Report(Model):
    paper: Literal["a4", "letter"] = "a4"
    extras: Annotated[list[Extra], BeforeValidator(as_list)] = []
    text: dict[Section, Text] = {}
    logo: Text | None = None
    templates: Text | None = None
    fonts: Texts = []
    #: Whether to write report.docx, or the reference document that gives it its styles.
    word: bool | Text | None = None

    @field_validator("word", mode="wrap")
    @classmethod
    def _switch_or_document(cls, given: Any, _: Any) -> bool | str:
        if str(given).lower().endswith(".docx"):
            return str(given)
        try:
            return TypeAdapter(bool).validate_python(given)
        except ValidationError:
            raise ValueError("this takes true, false or a .docx file. Give one of them") from None


class Study(Model):
    format: int = FORMAT
    title: Annotated[Line, Field(max_length=300)] = "Classifier evaluation"
    date: Day | None = None
    profile: Literal["regulatory", "audit"] = "regulatory"
    data: Files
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
    criteria: Criteria = []
    acceptance: Acceptance = Acceptance()
    dossier: Dossier | None = None
    audit: Audit | None = None
    training: Training | None = None
    readers: Readers = Readers()
    intervals: Intervals = Intervals()
    waive: dict[Line, Line] = {}
    read: Read = Read()
    report: Report = Report()

    _implied = model_validator(mode="before")(implied)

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
        for role in ("case", "subject", "fingerprint"):
            column = getattr(self.columns, role)
            if column and column.casefold() in subgroups:
                raise ValueError(
                    f"subgroups: {column!r} is the {role} column, and a report holds no "
                    "identifiers. Remove it from the subgroups"
                )
        if len(set(subgroups)) < len(subgroups):
            raise ValueError("subgroups: a column is listed twice. Remove one")
        for name, classifier in self.classifiers.items():
            together = (classifier.file or self.data) == (self.truth.file or self.data)
            if together and self.truth.column in classifier.score_columns:
                raise ValueError(
                    f"classifiers.{name}.score: {self.truth.column!r} is the truth column. "
                    "Name the column of scores"
                )
            if plain(self.truth.column) in map(plain, classifier.features):
                raise ValueError(
                    f"classifiers.{name}.features: {self.truth.column!r} is the truth column. A "
                    "classifier that is given the truth cannot be evaluated. Correct the features"
                )
        return self

    @model_validator(mode="after")
    def _layout_can_be_joined(self) -> Self:
        joined = [key for key in self.files if key != "data"]
        joined += [
            f"columns.{role}" for role in ("classifier", "reader") if getattr(self.columns, role)
        ]
        if joined and not self.columns.case:
            raise ValueError(
                f"{joined[0]}: rows are joined by their case, never by their position. Name the "
                "column that identifies it in columns.case"
            )
        for key, files in self.files.items():
            if isinstance(files, dict) and self.columns.split:
                raise ValueError(f"{key}: both this and columns.split give the splits. Keep one")
            if isinstance(files, dict) and not isinstance(self.data, dict):
                raise ValueError(f"{key}: this has files per split, so `data` needs them too")
            if isinstance(files, dict) and "test" not in files and not self.training:
                raise ValueError(f"{key}: there is no test split. Add `test:` with its file")
        long, alike = self.columns.classifier, set(map(plain, self.classifiers))
        if long and len(alike) < len(self.classifiers) and not self.exact(long):
            raise ValueError(
                "classifiers: two names differ only in case. Rename one, or add "
                f"`read: {{exact: {{{long}: true}}}}`"
            )
        return self

    @model_validator(mode="after")
    def _spellings_are_settled(self) -> Self:
        for name, own in self.classifiers.items():
            alike = len(set(map(label_form, own.ratings))) < len(own.ratings)
            if alike and own.score and not self.exact(own.score):
                raise ValueError(
                    f"classifiers.{name}.ratings: two are spellings of one. List different labels "
                    f"or, if case matters, add `read: {{exact: {{{own.score}: true}}}}`"
                )
        for name, exact in self.read.exact.items():
            if plain(name) not in map(plain, self.needed_columns()):
                hint = suggestion(name, self.needed_columns()).rstrip(".")
                raise ValueError(f"read.exact: the plan uses no column {name!r}. {hint}")
            if self.exact(name) != exact:
                raise ValueError(
                    f"read.exact: the plan also says the opposite of {name!r}. Keep one"
                )
        return self

    @model_validator(mode="after")
    def _analyses_have_what_they_need(self) -> Self:
        check_analyses(self)
        check_dossier(self)
        check_audit(self)
        check_readers(self)
        check_training(self)
        return self

    @property
    def submission(self) -> Dossier | None:
        """The dossier's settings, if the report is one. Criteria alone make it one."""
        return self.dossier or (Dossier() if self.criteria else None)

    @property
    def has_splits(self) -> bool:
        """Whether the plan tells splits apart, by a column or by files."""
        return bool(self.columns.split) or isinstance(self.data, dict)

    @property
    def files(self) -> dict[str, Files]:
        """The data files under each key that names some."""
        named = {"data": self.data, "truth.file": self.truth.file}
        named |= {file_key(name): each.file for name, each in self.classifiers.items()}
        named |= {refits_key(name): each.refit_scores for name, each in self.classifiers.items()}
        return {key: files for key, files in named.items() if files}

    @property
    def case_files(self) -> list[str]:
        """The keys of `files` whose rows are joined into cases."""
        refits = set(map(refits_key, self.classifiers))
        return [key for key in self.files if key not in refits]

    @property
    def trained(self) -> list[str]:
        """The classifiers whose trainer is run."""
        pairs = self.classifiers.items()
        return [name for name, each in pairs if each.fitted or (each.trainer and self.training)]

    def only(self, names: Collection[str]) -> Self:
        """The plan with some of its classifiers, or none."""
        kept = {name: each for name, each in self.classifiers.items() if name in names}
        return self.model_copy(update={"classifiers": kept})

    @property
    def features(self) -> list[str]:
        """The columns that any classifier takes as input."""
        return list(dict.fromkeys(f for each in self.classifiers.values() for f in each.features))

    @property
    def carried(self) -> list[str]:
        """The columns that the cases keep under their own names."""
        return list(dict.fromkeys([*self.features, *(self.audit.columns if self.audit else ())]))

    @property
    def champion(self) -> str:
        """The classifier that an audit's lights are about."""
        return (self.audit and self.audit.champion) or next(iter(self.classifiers))

    def exact(self, column: str) -> bool | None:
        """Whether a column's spellings are kept apart, in any role. None if the plan is silent."""
        said = [(each.column, each.exact) for each in self.subgroups if each.exact is not None]
        said += self.read.exact.items()
        return next((exact for name, exact in said if plain(name) == plain(column)), None)

    def needed_columns(self) -> list[str]:
        """Every column of the data that the plan names."""
        names = [
            self.truth.column,
            *(name for each in self.classifiers.values() for name in each.score_columns),
            *self.columns.model_dump().values(),
            *(subgroup.column for subgroup in self.subgroups),
            *self.carried,
        ]
        return list(dict.fromkeys(name for name in names if name))


def file_key(classifier: str) -> str:
    return f"classifiers.{classifier}.file"


def refits_key(classifier: str) -> str:
    return f"classifiers.{classifier}.refit_scores"
