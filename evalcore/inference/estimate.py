"""The result of one method for one figure, and the quantiles that intervals share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from evalcore.inference.arrays import Floats, Ints

#: From alpha to the lower and the upper confidence limit.
Limits = Callable[[float], tuple[float, float]]

#: The level at which a variance is read from limits.
USUAL_ALPHA = 0.05

ONE_SUBJECT = "No interval: it would rest on a single subject."
NO_VARIANCE = "No interval: the estimated variance is 0."


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A figure with its interval. Where a value is None, `note` says why."""

    estimate: float | None = None
    se: float | None = None
    lower: float | None = None
    upper: float | None = None
    p: float | None = None
    method: str
    note: str | None = None
    #: Bootstrap replicates in which the figure was undefined, and which were left out.
    replicates_dropped: int | None = None
    #: The degrees of freedom of a test.
    df: float | None = None

    def noting(self, remark: str | None) -> "Estimate":
        return replace(self, note=" ".join(filter(None, [remark, self.note])) or None)


class Unseen(NamedTuple):
    """Rows that a sample lacks."""

    #: Their weight in each stratum, in the unit of `Sample.weights`.
    weights: tuple[float, ...]
    #: Whether the classifier is as right on them as can be, or as wrong.
    right: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class Inference:
    """A figure with its interval at any level, from which comparisons and tests are built."""

    estimate: float
    method: str
    limits: Limits | None = None
    #: Each subject's share of the error, in the figure's own unit: how fast the figure moves as
    #: that subject's weights are scaled. Their squares sum to the linearised variance, and those of
    #: figures on the same subjects can be added. An area's hold DeLong's factor, the root of
    #: n/(n - 1) for each class.
    errors: Callable[[], Floats] | None = None
    #: What the figure would be if the sample also held some unseen rows.
    with_unseen: Callable[[Unseen], float] | None = None
    #: The values that the figure can take.
    within: tuple[float, float] = (-math.inf, math.inf)
    #: Whether subjects' errors come in all sizes, and not in whole calls.
    smooth: bool = False
    se: float | None = None
    p: float | None = None
    df: float | None = None
    note: str | None = None

    def at(self, alpha: float) -> Estimate:
        """The interval at one level. What is infinite becomes None."""
        ends = self.limits(alpha) if self.limits else (math.nan, math.nan)
        estimate, lower, upper = (
            float(value) if math.isfinite(value) else None for value in (self.estimate, *ends)
        )
        unbounded = self.limits and None in (lower, upper)
        return Estimate(
            estimate=estimate,
            se=self.se,
            lower=lower,
            upper=upper,
            p=self.p,
            df=self.df,
            method=self.method,
            note=self.note or ("The interval is open at one end." if unbounded else None),
        )

    def mapped(
        self,
        function: Callable[[float], float],
        *,
        rising: bool = True,
        slope: float | None = None,
        **changes: str | None,
    ) -> "Inference":
        """The inference on a monotone function of the figure.

        Only with the size of the function's `slope` at the estimate can it be combined or guarded.
        """
        limits, errors, sign = self.limits, self.errors, 1 if rising else -1

        def mapped_limits(alpha: float) -> tuple[float, float]:
            assert limits
            lower, upper = limits(alpha)[::sign]
            return function(lower), function(upper)

        result = Inference(
            estimate=function(self.estimate),
            method=changes.get("method") or self.method,
            limits=limits and mapped_limits,
            errors=(lambda: sign * slope * errors()) if slope and errors else None,
            smooth=self.smooth,
            note=changes.get("note", self.note),
        )
        if not (slope and (with_unseen := self.with_unseen)):
            return result
        least, most = sorted(map(function, self.within))
        return replace(
            result, with_unseen=lambda unseen: function(with_unseen(unseen)), within=(least, most)
        )

    def scaled(self, factor: float, offset: float = 0.0) -> "Inference":
        scaled = self.mapped(
            lambda value: factor * value + offset, rising=factor > 0, slope=abs(factor)
        )
        return replace(scaled, se=self.se and abs(factor) * self.se)

    def among(self, places: Ints, subjects: int) -> "Inference":
        """With its errors over a longer list of subjects, in which its own are at these places."""
        errors = self.errors
        if not errors:
            return self

        def spread() -> Floats:
            everyone = np.zeros(subjects)
            everyone[places] = errors()
            return everyone

        return replace(self, errors=spread)


class NotEstimable(Exception):
    """The data cannot give a figure. The argument completes "Not estimable: ..."."""


class NotApplicable(Exception):
    """A method is for other data than these, and gets no record."""


def estimated(infer: Callable[[], Inference], alpha: float, method: str) -> Estimate:
    """The figure at one level or, under the name of its method, why there is none."""
    try:
        return infer().at(alpha)
    except NotEstimable as error:
        return Estimate(method=method, note=f"Not estimable: {error}.")


def critical_value(alpha: float, df: float = math.inf) -> float:
    """The two-sided critical value of Student's t, or of the normal for infinite `df`."""
    if math.isinf(df):
        return float(-special.ndtri(alpha / 2))
    # Far tails of t overflow when squared; any value this large already gives the whole range.
    return min(abs(float(special.stdtrit(df, alpha / 2))), 1e6)


def two_sided_p(statistic: float, df: float = math.inf) -> float:
    tail = special.ndtr(-abs(statistic)) if math.isinf(df) else special.stdtr(df, -abs(statistic))
    return float(2 * tail)


def wald_limits(
    estimate: float,
    se: float,
    df: float = math.inf,
    within: tuple[float, float] = (-math.inf, math.inf),
) -> Limits:
    def limits(alpha: float) -> tuple[float, float]:
        spread = critical_value(alpha, df) * se
        return max(estimate - spread, within[0]), min(estimate + spread, within[1])

    return limits
