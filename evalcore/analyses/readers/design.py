"""Taking a fully crossed reader study out of the canonical tables."""

from dataclasses import dataclass, replace

import numpy as np

from evalcore.analyses.readers.readings import Readings
from evalcore.analyses.readers.settings import columns_of
from evalcore.cases.dataset import Dataset
from evalcore.inference.arrays import Bools
from evalcore.outcomes.binary.views import ScoredSplit, Scores
from evalcore.study.schema import Study


@dataclass(frozen=True, eq=False)
class Modality:
    name: str
    #: Each reader's first reading of each case.
    readers: list[Scores]
    #: Each reader's second, where there is one.
    repeats: list[Scores | None]
    standalone: bool = False

    @property
    def remark(self) -> str | None:
        first, *others = (each.values for each in self.readers)
        alike = others and all(np.array_equal(first, each, equal_nan=True) for each in others)
        if not alike or self.standalone:
            return None
        return f"All readers gave the same scores in “{self.name}”. See readers.standalone."


@dataclass(frozen=True, eq=False)
class ReaderStudy:
    test: ScoredSplit
    readers: list[str]
    #: The test cases that the panel read.
    read: Bools
    #: In the plan's order.
    arms: list[Modality]

    @property
    def modalities(self) -> list[Modality]:
        return [arm for arm in self.arms if not arm.standalone]


def reader_study(data: Dataset, study: Study, test: ScoredSplit) -> ReaderStudy | None:
    """`test` holds the standalone classifiers. None for a study without readers."""
    if not columns_of(study).reader:
        return None
    readings, arms = Readings(data), []
    count, standalone = len(readings.readers), {each.name: each for each in test.classifiers}
    for name, classifier in study.classifiers.items():
        if name in standalone:
            arms.append(Modality(name, [standalone[name]] * count, [None] * count, True))
            continue
        first, second = readings.scores(name, 0), readings.scores(name, 1)
        pooled = Scores(name, first.ravel(), classifier.direction, scale=classifier.scale)
        declared = [cut for cut in classifier.threshold if isinstance(cut, float)]
        pooled = replace(pooled, thresholds=declared or pooled.implied_thresholds)
        again = [None if np.isnan(own).all() else replace(pooled, values=own) for own in second]
        arms.append(Modality(name, [replace(pooled, values=own) for own in first], again))
    return ReaderStudy(test, readings.readers, readings.read, arms)
