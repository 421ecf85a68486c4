"""What a reader study adds to `results.json`. docs/readers.md describes the fields."""

from typing import TypedDict

from evalcore.results.layout import DeclaredClassifier, Gate
from evalcore.results.part import Key


class _Size(TypedDict):
    readers: list[str]
    cases: int
    unread: int
    #: How many readings were first ones, second ones, and so on.
    readings: list[int]


class PanelSummary(_Size):
    modalities: list[str]


class ReadersGate(Gate):
    """With what this feature adds to the gate's verdict."""

    #: None without readers, and when the gate has failed.
    readers: PanelSummary | None


class ReaderDesign(_Size):
    """The key `readers` of `design`."""

    modalities: dict[str, DeclaredClassifier]
    effect: str
    covariance: str
    interval: str


class ReaderCurve(TypedDict):
    classifier: str
    #: None for the mean of the readers' curves.
    reader: str | None
    fpr: list[float]
    tpr: list[float]


READER_CURVES = Key[ReaderCurve]("reader_curves")
