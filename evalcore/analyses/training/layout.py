"""What refitting adds to `results.json`. docs/training.md describes the fields."""

from typing import Literal, TypedDict

from evalcore.results.part import Key


class FailedRefit(TypedDict):
    replicate: str
    error: str


class SelectedFeature(TypedDict):
    feature: str
    #: In how many refits.
    selected: int
    in_full_fit: bool | None


class FeatureSelection(TypedDict):
    method: str
    refits: int
    features: list[SelectedFeature]


class TrainingDescription(TypedDict):
    """One classifier's training set and refits."""

    classifier: str
    source: Literal["trainer", "refit_scores"]
    n: int
    positives: int
    subjects: int
    #: How many there are of each kind.
    refits: dict[str, int]
    leave_out: int | None
    failures: list[FailedRefit]
    selection: FeatureSelection | None


TRAINING = Key[TrainingDescription]("training")
