"""A study's refits: the cases that each is fitted on, and those that it must score."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from evalcore.analyses.training.fitting.worker import FitOrder, Request
from evalcore.analyses.training.settings import MOST_REFITS, classifiers_of, settings_of
from evalcore.analyses.training.statistics.refit_plan import KINDS, PARTS, Planner, Refit
from evalcore.cases.dataset import Dataset, feature
from evalcore.errors import InputError, listed
from evalcore.inference.arrays import Bools, Ints
from evalcore.outcomes.binary.selection import split_of
from evalcore.study.schema import Study

#: Refits times the rows that they may score.
MOST_SCORES = 200_000_000


class Schedule:
    """A refit's scores are for `rows`: the training split, then the test and tuning splits."""

    def __init__(self, data: Dataset, study: Study) -> None:
        self.data, self.study, self._training = data, study, settings_of(study)
        self.train, self.test = (
            split_of(data, study.only(()), name).sample for name in ("train", "test")
        )
        usable = data.usable
        splits = (data.in_split(name) & usable for name in ("train", "test", "tune"))
        self.rows: Ints = np.concatenate([np.flatnonzero(rows) for rows in splits])
        self.has_test = all(part.count for part in self.test.classes)
        positive, negative = (part.subjects for part in self.train.classes)
        if min(positive, negative) < 2:
            raise InputError(
                f"Fitting needs two subjects of each class in the training split, which has "
                f"{positive:,} positive and {negative:,} negative. Mark the training rows in "
                "columns.split: the test split never enters a fit."
            )
        self._planner = Planner(self.train.by_subject(self.train.truth) > 0, study.intervals.seed)
        self.subjects = self._planner.size

    @property
    def leave_out(self) -> int:
        assert self._training
        return self._training.leave_out or max(self.subjects // 10, 1)

    @property
    def can_be_quartered(self) -> bool:
        return min(part.subjects for part in self.train.classes) >= max(PARTS)

    def _planned(self) -> Iterator[Refit]:
        planner, training = self._planner, self._training
        yield planner.full()
        if not training:
            return
        if training.bootstraps:
            yield from planner.bootstrap(training.replicates)
        if "cross_validation" in training.methods:
            fewest = min(part.subjects for part in self.train.classes)
            if training.folds > fewest:
                raise InputError(
                    f"training.folds: each fold needs both classes, and one class has {fewest:,} "
                    f"training subjects. Give {fewest} or fewer."
                )
            yield from planner.cross_validation(training.folds, training.repeats)
        if "jackknife" in training.methods:
            if 2 * self.leave_out > self.subjects:
                raise InputError(
                    f"training.leave_out: the training split has {self.subjects:,} subjects. Leave "
                    "out at most half."
                )
            yield from planner.jackknife(self.leave_out, training.replicates)
        if "learning_curve" in training.methods:
            draws = max(training.replicates // len(training.shares), 2)
            yield from planner.learning_curve(training.shares, draws)
        if "variance" in training.methods and self.has_test and self.can_be_quartered:
            yield from planner.disjoint(training.replicates)

    @cached_property
    def refits(self) -> list[Refit]:
        """The fit on the whole training split comes first."""
        most = min(MOST_REFITS, max(MOST_SCORES // len(self.rows), 1))
        refits = list(islice(self._planned(), most + 1))
        if len(refits) > most:
            raise InputError(
                f"training: the limit for {len(self.rows):,} rows is {most:,} refits. Ask for "
                "fewer methods, replicates or repeats, or a larger leave_out."
            )
        return refits

    @cached_property
    def _numbers(self) -> list[int]:
        """Each refit's number among those of its kind, from 1."""
        seen, numbers = Counter[str](), []
        for refit in self.refits:
            seen[refit.kind] += 1
            numbers.append(seen[refit.kind])
        return numbers

    def name(self, at: int) -> str:
        return f"{self.refits[at].kind}-{self._numbers[at]}" if at else "full"

    def batch(self, number: int, jobs: int) -> range:
        """Those of a job, counted from 1. Dealt in turn, each has a like share of every method."""
        return range(number, len(self.refits), jobs)

    def counts(self, refit: Refit) -> Ints:
        """How often each training row enters the fit."""
        return refit.counts if self.train.subject is None else refit.counts[self.train.subject]

    def scores_test(self, refit: Refit) -> bool:
        methods = self._training.methods if self._training else []
        wanted = {"bootstrap": "variance" in methods, "cross_validation": False}
        return self.has_test and wanted.get(refit.kind, True)

    def needed(self, refit: Refit) -> Bools:
        """Which of `rows` the analyses need this refit's scores for."""
        fitted, needed = self.counts(refit) > 0, np.zeros(len(self.rows), bool)
        both = np.ones_like(fitted)
        own = {
            "full": fitted,
            "jackknife": fitted,
            "disjoint": np.zeros_like(fitted),
            "learning_curve": fitted if self.has_test else both,
        }
        needed[: len(fitted)] = own.get(refit.kind, ~fitted)
        needed[len(fitted) :][: len(self.test)] = self.scores_test(refit)
        return needed

    def request(self, name: str, folder: Path, refits: Sequence[int]) -> Request:
        classifier, size = classifiers_of(self.study)[name], len(self.train)
        assert classifier.trainer
        table = features_of(self.data, classifier.features, self.rows)
        weight = None
        if classifier.fit_weights:
            if self.train.weight is None:
                raise InputError(
                    f"classifiers.{name}.fit_weights: some training rows have no weight. Give "
                    "each one, in columns.weight."
                )
            weight = self.train.weights / self.train.weights.mean()
        return Request(
            f"classifiers.{name}.trainer",
            classifier.trainer,
            folder,
            classifier.scale,
            table[:size].reset_index(drop=True),
            self.train.truth,
            weight,
            table[size:].reset_index(drop=True),
            [self._fit(at) for at in refits],
            classifier.depends_on,
        )

    def _fit(self, at: int) -> FitOrder:
        refit = self.refits[at]
        entropy = [self.study.intervals.seed, KINDS.index(refit.kind), self._numbers[at]]
        seed = int(np.random.SeedSequence(entropy).generate_state(1)[0] >> 1)
        scored = self.needed(refit)[: len(self.train)]
        return FitOrder(self.counts(refit), seed, scored, not at or self.scores_test(refit), not at)

    @cached_property
    def cases(self) -> pd.Series:
        cases = self.data.cases["case"].take(self.rows).reset_index(drop=True)
        if not cases.is_unique:
            raise InputError(
                f"training: refits made elsewhere are matched by case, and "
                f"{listed(cases[cases.duplicated()].unique(), 3)} has several rows. Keep one row "
                "per case, or give every classifier a trainer."
            )
        return cases

    @cached_property
    def labels(self) -> list[str]:
        """Names that end in a digest of what is fitted, so that another plan's are not taken."""
        size = len(self.train)
        cases = hashlib.sha256("\0".join(self.cases[:size]).encode() + self.train.truth.tobytes())
        digests = (
            hashlib.sha256(cases.digest() + self.counts(refit).tobytes()) for refit in self.refits
        )
        return [f"{self.name(at)}-{each.hexdigest()[:8]}" for at, each in enumerate(digests)]

    def plan(self) -> Iterator[tuple[str, str, int, int]]:
        """Replicate, case, times in the fit and whether to score it, for fits made elsewhere."""
        cases = self.cases.to_numpy(object)
        for label, refit in zip(self.labels, self.refits, strict=True):
            times, needed = np.zeros(len(cases), int), self.needed(refit)
            times[: len(self.train)] = self.counts(refit)
            rows = np.flatnonzero(needed | (times > 0))
            columns = cases[rows], times[rows].tolist(), needed[rows].astype(int).tolist()
            yield from zip([label] * len(rows), *columns, strict=True)


def features_of(data: Dataset, names: Sequence[str], rows: Ints) -> pd.DataFrame:
    """As an estimator is given them. Categories would tell a fit which levels the test has."""
    table = pd.DataFrame({name: data.cases[feature(name)] for name in names}).take(rows)
    texts = dict.fromkeys(table.select_dtypes("category"), "str")
    return table.astype(texts).reset_index(drop=True)
