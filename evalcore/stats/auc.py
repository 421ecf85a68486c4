"""The area under the ROC curve: its variance and its intervals.

DeLong, DeLong and Clarke-Pearson 1988, Biometrics 44:837; Obuchowski 1997, Biometrics 53:567;
Newcombe 2006, Statistics in Medicine 25:559.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import optimize, special

from evalcore.stats.arrays import Floats
from evalcore.stats.estimate import ONE_SUBJECT, Estimate, critical_value
from evalcore.stats.metrics import auc
from evalcore.stats.ranking import Ranking
from evalcore.stats.sample import Sample


def noise(variance: float) -> float:
    """What rounding error may leave of a variance that is 0, when its terms are of this size."""
    return max(1e-12 * variance, 1e-30)


def wald_method(sample: Sample) -> str:
    """Obuchowski's variance is DeLong's, extended to subjects and weights."""
    return "delong" if sample.simple else "obuchowski"


@dataclass(frozen=True, eq=False)
class Residuals:
    """Each subject's share of the error of an AUC, through its positive and its negative rows."""

    positive: Floats
    negative: Floats
    #: How many subjects have a positive row, and a negative row.
    subjects: tuple[int, int]

    def __sub__(self, other: "Residuals") -> "Residuals":
        return Residuals(
            self.positive - other.positive, self.negative - other.negative, self.subjects
        )

    @property
    def estimable(self) -> bool:
        return min(self.subjects) > 1

    def parts(self, other: "Residuals") -> tuple[float, float, float]:
        """The covariance due to positives, to negatives, and to subjects that have both."""

        def term(left: Floats, right: Floats, subjects: int) -> float:
            # Not a BLAS dot product, whose last digits depend on the number of threads.
            return float((left * right).sum()) * subjects / (subjects - 1)

        everyone = len(self.positive)
        shared = 0.0
        if sum(self.subjects) > everyone:
            shared += term(self.positive, other.negative, everyone)
            shared += term(self.negative, other.positive, everyone)
        return (
            term(self.positive, other.positive, self.subjects[0]),
            term(self.negative, other.negative, self.subjects[1]),
            shared,
        )

    def covariance(self, other: "Residuals") -> float:
        return sum(self.parts(other))


class AucModel:
    """An AUC with what its intervals need. The sample must hold both classes."""

    def __init__(self, ranking: Ranking) -> None:
        sample = ranking.sample
        classes = sample.truth, ~sample.truth
        placements = _placements(ranking)
        self.estimate = float(auc(ranking.observed())[0])
        self.wald_method = wald_method(sample)
        #: Effective numbers of positives and of negatives.
        self.sizes = [sample.effective_size(placements, rows) for rows in classes]
        self.residuals = Residuals(
            sample.residuals(placements, classes[0]),
            sample.residuals(placements, classes[1]),
            (sample.subjects(classes[0]), sample.subjects(classes[1])),
        )
        # However many rows one subject has, they say nothing of how subjects of its class vary.
        self.df = sample.df() if self.residuals.estimable or sample.subject is None else 0

    @cached_property
    def _parts(self) -> tuple[float, float, float]:
        return self.residuals.parts(self.residuals) if self.residuals.estimable else (0, 0, 0)

    @property
    def se(self) -> float | None:
        """None where the variance cannot be estimated or is 0."""
        variance = sum(self._parts)
        return math.sqrt(variance) if variance > noise(sum(self._parts[:2])) else None

    def interval(self, method: str, alpha: float) -> Estimate:
        if method != "envelope":
            return wald_interval(self.estimate, self.se, self.residuals, method, alpha, least=0)
        if self.df < 1:
            return Estimate(estimate=self.estimate, method=method, note=ONE_SUBJECT)
        lower, upper = self.envelope(alpha)
        return Estimate(estimate=self.estimate, se=self.se, lower=lower, upper=upper, method=method)

    def envelope(self, alpha: float) -> tuple[float, float]:
        """The outer limits of Newcombe's score interval and of DeLong's on the logit scale."""
        z = critical_value(alpha, self.df)
        lower = _newcombe_lower(self.estimate, *self.sizes, z=z)
        upper = 1 - _newcombe_lower(1 - self.estimate, *self.sizes, z=z)
        if self.se is not None and 0 < self.estimate < 1:
            spread = critical_value(alpha, min(self._welch_df(), self.df)) * self.se
            spread /= self.estimate * (1 - self.estimate)
            centre = special.logit(self.estimate)
            lower = min(lower, float(special.expit(centre - spread)))
            upper = max(upper, float(special.expit(centre + spread)))
        return lower, upper

    def _welch_df(self) -> float:
        positive, negative, _ = self._parts
        m, n = self.residuals.subjects
        return (positive + negative) ** 2 / (positive**2 / (m - 1) + negative**2 / (n - 1))


def wald_interval(
    estimate: float, se: float | None, errors: Residuals, method: str, alpha: float, *, least: int
) -> Estimate:
    """The normal interval that other software gives, clipped to run from `least` to 1."""
    result = Estimate(estimate=estimate, method=method)
    if not errors.estimable:
        return replace(result, note="No interval: its variance needs two subjects in each class.")
    if se is None:
        return replace(result, note="No interval: the estimated variance is 0.")
    spread = critical_value(alpha) * se
    return replace(
        result, se=se, lower=max(estimate - spread, float(least)), upper=min(estimate + spread, 1.0)
    )


def _placements(ranking: Ranking) -> Floats:
    """For each row, the weighted share of the other class that it is ordered correctly against."""
    fp, tp = ranking.curve()
    sizes = np.diff(ranking.vertices)
    outscored = np.repeat(1 - (fp[1:] + fp[:-1]) / (2 * fp[-1]), sizes)
    outscoring = np.repeat((tp[1:] + tp[:-1]) / (2 * tp[-1]), sizes)
    placements = np.empty(len(ranking.order))
    placements[ranking.order] = np.where(ranking.sample.truth[ranking.order], outscored, outscoring)
    return placements


def _newcombe_lower(area: float, m: float, n: float, *, z: float) -> float:
    """The least t with (area - t)^2 <= z^2 V(t). V is symmetric, which gives the upper limit."""

    def excess(t: float) -> float:
        # Both sides are divided by 1 - t, which removes the root at 1 of a perfect sample.
        shape = 1 + ((m + n) / 2 - 1) * ((1 - t) / (2 - t) + t / (1 + t))
        return ((area - t) ** 2 / (1 - t) if t < 1 else 0.0) - z * z * t * shape / (m * n)

    return float(optimize.brentq(excess, 0.0, area, xtol=1e-15, maxiter=500)) if area else 0.0
