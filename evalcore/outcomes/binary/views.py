"""Slices of the test set. An analysis sees one, and does not know what kind of slice it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from evalcore.inference.arrays import Bools, Floats, Ints
from evalcore.inference.memo import kept
from evalcore.inference.sample import Sample
from evalcore.outcomes.binary.statistics.calibration import Forecast, finite_logits
from evalcore.outcomes.binary.statistics.ranking import Ranking
from evalcore.outcomes.binary.statistics.table import Table


@dataclass(frozen=True, eq=False)
class Scores:
    """A classifier's score for each row of the test set, as declared; NaN where it has none."""

    name: str
    values: Floats
    direction: str = "higher"
    thresholds: Sequence[float] = ()
    scale: str = "score"
    #: The thresholds in the plan's order, where two rules may have given the same one.
    planned: Sequence[float] = ()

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

    @property
    def implied_thresholds(self) -> list[float]:
        """Bare calls need no threshold in the plan."""
        return [1.0 if self.direction == "higher" else 0.0] * self.bare_calls

    @property
    def forecasts(self) -> bool:
        """Whether the scores say how likely a case is to be positive."""
        return self.scale != "score"

    @cached_property
    def logits(self) -> Floats:
        if self.scale == "logit":
            return self.sign * np.clip(self.values, -1e50, 1e50)
        return self.sign * finite_logits(np.clip(self.values, 0, 1))

    def filled(self, truth: Bools, *, right: bool) -> "Scores":
        """With every missing score as right, or as wrong, as can be."""
        fill = np.where(truth == right, np.inf, -np.inf) * self.sign
        return replace(self, values=np.where(self.present, self.values, fill))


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

    @property
    def positives(self) -> int:
        return self.sample.positives.count

    @cached_property
    def subjects(self) -> Ints:
        """The whole sample's number for each of this view's subjects, in rising order."""
        subject = self.whole.subject
        return self.rows if subject is None else np.unique(subject[self.rows])

    def _own(self, values: Floats) -> Floats:
        """Without a copy, if the view has every row."""
        return values if len(self.rows) == len(values) else values[self.rows]

    @property
    def both_classes(self) -> bool:
        return 0 < self.positives < len(self.rows)

    @cached_property
    def ranking(self) -> Ranking:
        values = self._own(self.scores.values)
        values = values if self.scores.sign > 0 else -values
        return Ranking(self.sample, values, [*self.scores.cuts.values()])

    @kept
    def table(self, threshold: float) -> Table:
        return Table(self.sample, self.ranking.called(self.scores.cuts[threshold]))

    @cached_property
    def forecast(self) -> Forecast:
        scores = self.scores
        logit = self._own(scores.logits)
        if scores.scale == "logit":
            probability = _tidied(special.expit(logit))
            return Forecast(self.sample, probability, logit, np.zeros(len(logit), bool))
        given = self._own(scores.values)
        given = given if np.isfinite(given).all() else np.clip(given, 0, 1)  # A worst or best case.
        probability = given if scores.sign > 0 else _tidied(1 - given)
        return Forecast(self.sample, probability, logit, (given == 0) | (given == 1))


def _tidied(probability: Floats) -> Floats:
    """Without the error of a conversion, by which 1 - 0.8 would miss a risk threshold of 0.2."""
    return np.where(probability > 1e-6, probability.round(15), probability)


@dataclass(frozen=True, eq=False)
class Group:
    """A subgroup column: the names of its levels, and each row's position among them."""

    name: str
    levels: list[str]
    codes: Ints
    #: The level that the plan names for the others to be compared with.
    reference: str | None = None
    #: Further levels of the test split, in which no case has a label.
    unlabelled: Sequence[str] = ()
    #: Whether spellings are kept apart. None if the plan does not say.
    exact: bool | None = None

    def rows(self) -> list[tuple[str, Ints]]:
        """Each level with its rows."""
        bounds = np.cumsum(np.bincount(self.codes, minlength=len(self.levels)))[:-1]
        parts = np.split(np.argsort(self.codes, kind="stable"), bounds)
        return list(zip(self.levels, parts, strict=False))


@dataclass(frozen=True, eq=False)
class Evaluated:
    """The test set with every classifier's scores."""

    sample: Sample
    classifiers: list[Scores]
    groups: list[Group] = field(default_factory=list)
    #: Whether the sizes of the classes were fixed by design.
    enriched: bool = False
    #: Whether the truth is only a comparator, with which a classifier can agree but not be right.
    agreement: bool = False
    #: How each threshold that a rule chose came about, as `results.json` says it.
    tuning: list[dict[str, Any]] = field(default_factory=list)
    #: The rows whose case, subject or fingerprint was also in development, if a waiver let any in.
    overlapping: Bools | None = None
    train: "Evaluated | None" = None

    @property
    def has_prevalence(self) -> bool:
        return not self.agreement and (not self.enriched or self.sample.weight is not None)

    def view(
        self,
        scores: Scores,
        among: Bools | None = None,
        group: str | None = None,
        level: str | None = None,
    ) -> View:
        """A classifier on the rows that it scored. A view holds much memory: do not keep many."""
        rows = scores.present if among is None else scores.present & among
        return View(self.sample, scores, np.flatnonzero(rows), group, level)

    def overall(self) -> Iterator[View]:
        return map(self.view, self.classifiers)

    def shared(self, views: Sequence[View]) -> list[View]:
        """Overall views, narrowed to the rows that all of them scored."""
        both = np.logical_and.reduce([view.scores.present for view in views])
        count = np.count_nonzero(both)
        return [view if len(view.rows) == count else self.view(view.scores, both) for view in views]

    def subgroups(self) -> Iterator[tuple[Group, list[View]]]:
        """For each subgroup column and classifier, a view of each level."""
        for group in self.groups:
            levels = group.rows()
            for scores in self.classifiers:
                views = [
                    View(self.sample, scores, rows[scores.present[rows]], group.name, level)
                    for level, rows in levels
                ]
                yield group, views

    def scenarios(self) -> Iterator[tuple[str, View]]:
        """Each classifier with its missing scores all wrong or all right, and without overlap."""
        for scores in self.classifiers:
            if not scores.present.all():
                for name, right in (("worst_case", False), ("best_case", True)):
                    yield name, self.view(scores.filled(self.sample.truth, right=right))
            if self.overlapping is not None:
                yield "without_overlap", self.view(scores, ~self.overlapping)
