"""What a reader study adds to `results.json`. docs/readers.md describes the fields."""

from typing import TypedDict

from evalcore.outcomes.binary.layout import DeclaredClassifier
from evalcore.results.part import Key


class ReaderDesign(TypedDict):
    """The key `readers` of `design`."""

    modalities: dict[str, DeclaredClassifier]
    readers: list[str]
    cases: int
    unread: int
    #: How many readings were first ones, second ones, and so on.
    readings: list[int]
    effect: str
    covariance: str
    interval: str


class ReaderCurve(TypedDict):
    classifier: str
    #: None for the mean of the readers' curves.
    reader: str | None
    fpr: list[float]
    tpr: list[float]


READER_DESIGN = Key[ReaderDesign]("reader_design")
READER_CURVES = Key[ReaderCurve]("reader_curves")
