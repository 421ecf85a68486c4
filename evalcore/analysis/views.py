"""Slices of the test set. An analysis sees one, and does not know what kind of slice it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from evalcore.stats.arrays import Bools, Floats, Ints
from evalcore.stats.auc import AucModel
from evalcore.stats.ranking import Ranking
from evalcore.stats.sample import Sample


@dataclass(frozen=True, eq=False)
class Scores:
    """A classifier's score for each row of the test set, as declared; NaN where it has none."""

    name: str
    values: Floats
    direction: str = "higher"
    thresholds: Sequence[float] = ()

    @property
    def sign(self) -> int:
        """The factor that makes a higher score mean positive."""
        return 1 if self.direction == "higher" else -1

    @cached_property
    def cuts(self) -> dict[float, float]:
        """Each threshold on the scale where higher means positive.

        A float32 score of 0.1 is read as 0.1. A threshold copied from it in full, as
        0.10000000149011612, is still that score's.
        """
        cuts = {}
        for threshold in self.thresholds:
            with np.errstate(over="ignore"):
                single = np.float32(threshold)
            short = float(str(single))
            copied = float(single) == threshold != short and short in self.values
            cuts[threshold] = self.sign * (short if copied else threshold)
        return cuts

    @cached_property
    def present(self) -> Bools:
        return ~np.isnan(self.values)

    @cached_property
    def bare_calls(self) -> bool:
        """Whether the scores are only yes and no."""
        given = self.values[self.present]
        return bool(len(given) and ((given == 0) | (given == 1)).all())


@dataclass(frozen=True, eq=False)
class View:
    """One classifier on some rows of the test set, all of which it scored."""

    whole: Sample
    scores: Scores
    rows: Ints
    group: str | None = None
    level: str | None = None

    @cached_property
    def sample(self) -> Sample:
        return self.whole if len(self.rows) == len(self.whole) else self.whole.take(self.rows)

    @cached_property
    def positives(self) -> int:
        return int(np.count_nonzero(self.sample.truth))

    @property
    def both_classes(self) -> bool:
        return 0 < self.positives < len(self.rows)

    @cached_property
    def ranking(self) -> Ranking:
        scores = self.scores
        return Ranking(self.sample, scores.sign * scores.values[self.rows], [*scores.cuts.values()])

    @cached_property
    def auc(self) -> AucModel:
        return AucModel(self.ranking)


@dataclass(frozen=True, eq=False)
class Group:
    """A subgroup column: the names of its levels, and each row's position among them."""

    name: str
    levels: list[str]
    codes: Ints


@dataclass(frozen=True, eq=False)
class Evaluated:
    """The test set with every classifier's scores."""

    sample: Sample
    classifiers: list[Scores]
    groups: list[Group] = field(default_factory=list)
    #: Whether the sizes of the classes were fixed by design.
    enriched: bool = False

    @property
    def has_prevalence(self) -> bool:
        return not self.enriched or self.sample.weight is not None

    @cached_property
    def overall(self) -> list[View]:
        """Each classifier on all the rows that it scored."""
        return [View(self.sample, each, np.flatnonzero(each.present)) for each in self.classifiers]

    def shared(self, views: Sequence[View]) -> list[View]:
        """Overall views, narrowed to the rows that all of them scored."""
        rows = np.flatnonzero(np.logical_and.reduce([view.scores.present for view in views]))
        return [
            view if len(view.rows) == len(rows) else View(self.sample, view.scores, rows)
            for view in views
        ]

    def subgroups(self) -> Iterator[View]:
        for group in self.groups:
            order = np.argsort(group.codes, kind="stable")
            bounds = np.cumsum(np.bincount(group.codes, minlength=len(group.levels)))[:-1]
            for level, rows in zip(group.levels, np.split(order, bounds), strict=False):
                for scores in self.classifiers:
                    yield View(self.sample, scores, rows[scores.present[rows]], group.name, level)

    def scenarios(self) -> Iterator[tuple[str, View]]:
        """Classifiers with missing scores, as if those had all been wrong, or all right."""
        for scores in self.classifiers:
            if scores.present.all():
                continue
            right = np.where(self.sample.truth, np.inf, -np.inf) * scores.sign
            for name, fill in (("worst_case", -right), ("best_case", right)):
                values = np.where(scores.present, scores.values, fill)
                filled = Scores(scores.name, values, scores.direction, scores.thresholds)
                yield name, View(self.sample, filled, np.arange(len(values)))
