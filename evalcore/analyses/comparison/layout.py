"""What comparing classifiers adds to `results.json`. docs/outputs.md describes the fields."""

from typing import TypedDict

from evalcore.outcomes.binary.layout import Points
from evalcore.results.part import Key


class Dominance(TypedDict):
    """Whether and where two ROC curves cross."""

    classifier: str
    versus: str
    dominant: str | None
    leads_first: str | None
    crossings: int
    #: specificity, sensitivity
    at: Points


DOMINANCE = Key[Dominance]("dominance")
