"""Which subjects of a training set enter each refit.

Subjects with a positive row and those without are drawn apart, so that every refit sees both
classes. A draw depends only on the seed, its method and its number.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from evalcore.inference.arrays import Bools, Ints

KINDS = ("full", "bootstrap", "cross_validation", "jackknife", "learning_curve", "disjoint")
#: Into how many parts the subjects are dealt, to see how much their models differ.
PARTS = (2, 4)


@dataclass(frozen=True, eq=False)
class Refit:
    kind: str
    #: How often each subject enters the fit.
    counts: Ints
    #: For the learning curve and for disjoint parts, the share of the subjects that was asked for.
    share: float = 1.0


class Planner:
    def __init__(self, positive: Bools, seed: int) -> None:
        """`positive` says for each subject whether it has a positive row."""
        self.size, self._seed = len(positive), seed
        self._strata = [np.flatnonzero(each) for each in (positive, ~positive) if each.any()]

    def _random(self, kind: str, *numbers: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, KINDS.index(kind), *numbers])

    def _only(self, subjects: Sequence[Ints]) -> Ints:
        return np.bincount(np.concatenate(subjects), minlength=self.size).astype(np.int8)

    def _dealt(self, random: np.random.Generator, hands: int) -> Iterator[Ints]:
        """Counts that leave out each hand in turn, of subjects dealt class by class."""
        order = np.concatenate([random.permutation(stratum) for stratum in self._strata])
        return (1 - self._only([order[hand::hands]]) for hand in range(hands))

    def full(self) -> Refit:
        return Refit("full", np.ones(self.size, np.int8))

    def bootstrap(self, replicates: int) -> Iterator[Refit]:
        for number in range(replicates):
            random = self._random("bootstrap", number)
            yield Refit("bootstrap", self._only([random.choice(s, len(s)) for s in self._strata]))

    def cross_validation(self, folds: int, repeats: int) -> Iterator[Refit]:
        for number in range(repeats):
            for counts in self._dealt(self._random("cross_validation", number), folds):
                yield Refit("cross_validation", counts)

    def jackknife(self, leave_out: int, replicates: int) -> Iterator[Refit]:
        """Every subset if that many are allowed, or else whole partitions.

        Either way each subject is left out equally often. Subsets drawn at random would add
        noise, which the bias correction multiplies.
        """
        if leave_out == 1 or (self.size < 200 and math.comb(self.size, leave_out) <= replicates):
            for subset in combinations(range(self.size), leave_out):
                yield Refit("jackknife", 1 - self._only([np.array(subset)]))
            return
        hands = max(self.size // leave_out, 2)
        for number in range(max(replicates // hands, 1)):
            for counts in self._dealt(self._random("jackknife", number), hands):
                yield Refit("jackknife", counts)

    def learning_curve(self, shares: Sequence[float], draws: int) -> Iterator[Refit]:
        """Halves come as Fukunaga and Hayes's four pairings of each class's two halves."""
        for share in shares:
            for number in range(-(-draws // 4) if share == 0.5 else draws):
                random = self._random("learning_curve", round(share * 1e9), number)
                orders = [random.permutation(stratum) for stratum in self._strata]
                choices = [
                    np.array_split(order, 2)
                    if share == 0.5
                    else [order[: max(round(share * len(order)), 1)]]
                    for order in orders
                ]
                for subjects in product(*choices):
                    yield Refit("learning_curve", self._only(subjects), share)

    def disjoint(self, replicates: int) -> Iterator[Refit]:
        """Rounds of halves and then of quarters, with about as many refits of each."""
        for parts in PARTS:
            for number in range(max(replicates // (len(PARTS) * parts), 1)):
                for others in self._dealt(self._random("disjoint", parts, number), parts):
                    yield Refit("disjoint", 1 - others, 1 / parts)
