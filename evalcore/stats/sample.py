"""The design of a sample: which rows are positive, their weights, and their subjects."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalcore.stats.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows with their truth and, optionally, sampling weights and subjects.

    `subject` holds the codes 0, 1, 2, ... Without it every row is a subject of its own.
    """

    truth: Bools
    weight: Floats | None = None
    subject: Ints | None = None

    def __len__(self) -> int:
        return len(self.truth)

    def take(self, rows: Ints) -> "Sample":
        return Sample(
            self.truth[rows],
            None if self.weight is None else self.weight[rows],
            None if self.subject is None else np.unique(self.subject[rows], return_inverse=True)[1],
        )

    @property
    def simple(self) -> bool:
        """Whether rows are independent and count equally."""
        return self.weight is None and self.subject is None

    @cached_property
    def weights(self) -> Floats:
        """Weights scaled to a maximum of 1, so that their unit cannot matter or overflow."""
        if self.weight is None:
            return np.ones(len(self))
        return self.weight / self.weight.max(initial=0)

    def by_subject(self, values: NDArray[Any]) -> NDArray[Any]:
        """Sum the values of each subject's rows."""
        return values if self.subject is None else np.bincount(self.subject, values)

    def subjects(self, among: Bools | None = None) -> int:
        """How many subjects have a row among those marked."""
        marked = np.ones(len(self), bool) if among is None else among
        return int(np.count_nonzero(self.by_subject(marked)))

    def df(self, among: Bools | None = None) -> float:
        """Degrees of freedom for an interval: subjects less one, or infinite without subjects."""
        return math.inf if self.subject is None else self.subjects(among) - 1

    def residuals(self, values: NDArray[Any], among: Bools) -> Floats:
        """Each subject's share of the error of the weighted mean of `values[among]`."""
        return self.by_subject(self._shares(among) * self._centred(values, among))

    def effective_size(self, values: NDArray[Any], among: Bools) -> float:
        """How many independent rows would estimate the mean of `values[among]` as precisely.

        This is the variance of the values over the sandwich variance of their mean, capped at
        Kish's size of the rows. Constant values say nothing about the design effect, so they get
        Kish's size of the subjects, as if each subject's rows were copies of one.

        There is no floor at that size: when heavy rows or large subjects are the ones that fail,
        the true size lies well below it.
        """
        if self.simple:
            return float(np.count_nonzero(among))
        shares, centred = self._shares(among), self._centred(values, among)
        if not centred.any():
            return float(1 / np.square(self.by_subject(shares)).sum())
        spread = (shares * np.square(centred)).sum()
        sandwich = np.square(self.by_subject(shares * centred)).sum()
        return float(1 / max(sandwich / spread, np.square(shares).sum()))

    def _shares(self, among: Bools) -> Floats:
        weights = self.weights * among
        return weights / weights.sum()

    def _centred(self, values: NDArray[Any], among: Bools) -> Floats:
        # Shifting by one of the values first makes the result exactly 0 when all are equal.
        shifted = (values - float(values[among.argmax()])) * among
        return (shifted - (self._shares(among) * shifted).sum()) * among
