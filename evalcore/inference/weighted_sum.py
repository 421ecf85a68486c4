"""Combining figures of any metric: a difference, a mean, or any other weighted sum.

Zou and Donner 2008, Statistics in Medicine 27:1693.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from operator import add
from typing import Any

import numpy as np

from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import NO_VARIANCE, USUAL_ALPHA, Inference, Unseen
from evalcore.inference.sample import Sample
from evalcore.inference.unseen import guarded, with_point_limits


@dataclass(frozen=True, eq=False)
class WeightedSum:
    """The sum of each figure times its weight, over `divisor`. No weight is 0.

    The figures' errors must be over one list of subjects, to which `Inference.among` brings them.
    """

    figures: Sequence[Inference]
    weights: Sequence[float]
    divisor: float = 1

    @classmethod
    def difference(cls, first: Inference, second: Inference) -> "WeightedSum":
        return cls((first, second), (1, -1))

    @classmethod
    def mean(cls, figures: Sequence[Inference]) -> "WeightedSum":
        return cls(figures, [1] * len(figures), len(figures))

    def by_mover(self, correlations: Floats | float) -> Inference:
        """With the interval that is recovered from the figures' own limits.

        `correlations` is a matrix of those between the figures, or one that holds for every pair.
        """
        values = [figure.estimate for figure in self.figures]
        estimate = self._total(values)
        result = Inference(estimate=estimate, method="mover")
        if lacking := [figure for figure in self.figures if not figure.limits]:
            return replace(result, note=lacking[0].note)
        own_limits = [figure.limits for figure in self.figures if figure.limits]
        cancelling = self._cancelling(correlations)
        factors = [weight / self.divisor for weight in self.weights]

        def limits(alpha: float) -> tuple[float, float]:
            down, up = [], []
            for value, factor, own in zip(values, factors, own_limits, strict=True):
                ends = own(alpha)
                lowering, raising = ends if factor > 0 else ends[::-1]
                down.append(factor * (value - lowering))
                up.append(factor * (raising - value))
            return estimate - _joined(down, cancelling), estimate + _joined(up, cancelling)

        almost_cancels = any(r > 0.999 for r in cancelling.values())
        if almost_cancels and np.ptp(limits(USUAL_ALPHA)) < 1e-7 * abs(factors[0]) * np.ptp(
            own_limits[0](USUAL_ALPHA)
        ):
            return self.with_interval(replace(result, note=NO_VARIANCE))
        ses = [abs(f) * (each.se or 0.0) for f, each in zip(factors, self.figures, strict=True)]
        se = _joined(ses, cancelling)
        result = replace(result, limits=limits, se=se if se > 1e-6 * sum(ses) else None)
        return self.with_interval(result)

    def with_interval(self, interval: Inference) -> Inference:
        """An interval for the sum by any method, with all that is needed to combine it further."""
        errors = [figure.errors for figure in self.figures if figure.errors]
        if len(errors) < len(self.figures):
            return interval
        ranges = (
            figure.within if weight > 0 else figure.within[::-1]
            for figure, weight in zip(self.figures, self.weights, strict=True)
        )
        least, most = map(self._total, zip(*ranges, strict=True))
        return replace(
            interval,
            errors=lambda: self._total(each() for each in errors),
            with_unseen=self._with_unseen(),
            within=(least, most),
            smooth=self.figures[0].smooth,
        )

    def guarded(self, interval: Inference, sample: Sample) -> Inference:
        """The same, with room for a subject who moves every figure the way that moves the sum."""
        if not all(figure.errors and figure.with_unseen for figure in self.figures):
            return self.with_interval(interval)
        return guarded(self.with_interval(with_point_limits(interval)), sample)

    def _total(self, values: Iterable[Any]) -> Any:
        terms = (weight * value for weight, value in zip(self.weights, values, strict=True))
        return reduce(add, terms) / self.divisor

    def _with_unseen(self) -> Callable[[Unseen], float] | None:
        """Where the figures that are added are right on the unseen rows, the others are wrong."""
        functions = [figure.with_unseen for figure in self.figures if figure.with_unseen]
        if len(functions) < len(self.figures):
            return None

        def with_unseen(unseen: Unseen) -> float:
            opposite = unseen._replace(right=not unseen.right)
            terms = zip(self.weights, functions, strict=True)
            return sum(w * each(unseen if w > 0 else opposite) for w, each in terms) / self.divisor

        return with_unseen

    def _cancelling(self, correlations: Floats | float) -> dict[tuple[int, int], float]:
        """For each pair of terms, the correlation of the one with minus the other."""
        count, adds = len(self.figures), [weight > 0 for weight in self.weights]
        matrix = np.broadcast_to(correlations, (count, count)).tolist()
        return {
            (i, j): -matrix[i][j] if adds[i] == adds[j] else matrix[i][j]
            for i, j in combinations(range(count), 2)
        }


def _joined(distances: Sequence[float], cancelling: dict[tuple[int, int], float]) -> float:
    """The distance to a limit of the sum, from those of its terms.

    The variance is summed by pairs, in a form that keeps its digits when two terms nearly cancel.
    That counts each term's own square once for every other term.
    """
    variance = 0.0
    for (i, j), r in cancelling.items():
        a, b = distances[i], distances[j]
        variance += (a - b) ** 2 + 2 * (1 - r) * abs(a * b)
    if surplus := len(distances) - 2:
        squares = sum(each * each for each in distances)
        variance = variance - surplus * squares if math.isfinite(squares) else math.inf
    return math.sqrt(max(variance, 0.0))


def mover(first: Inference, second: Inference, r: float) -> Inference:
    """The interval of a difference alone, for figures whose errors are over different subjects."""
    sides = (replace(figure, errors=None) for figure in (first, second))
    return WeightedSum.difference(*sides).by_mover(r)
