"""The binormal ROC curve, TPR = Phi(a + b probit(FPR)), by maximum likelihood on the ranks.

Dorfman and Alf 1969, Journal of Mathematical Psychology 6:487; Metz, Herman and Shen 1998,
Statistics in Medicine 17:1033.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from evalcore.inference.arrays import Floats, Ints
from evalcore.inference.estimate import ONE_SUBJECT, Inference, NotEstimable, wald_limits
from evalcore.inference.last_result import kept
from evalcore.outcomes.binary.statistics.ranking import Ranking

#: Scores with more runs of one class than this are grouped into about as many categories.
MOST_CATEGORIES = 50
_DEGENERATE = "the binormal fit needs three or more ratings, and classes that overlap"


@dataclass(frozen=True, eq=False)
class BinormalFit:
    a: float
    b: float
    #: The covariance of a and b.
    covariance: Floats
    #: The vertices of the ROC curve that bound the categories.
    vertices: Ints
    #: For a and for b, the effect of a positive in each category, and then of a negative.
    effects: Floats


def parameter(ranking: Ranking, name: str) -> Inference:
    """The intercept a, the slope b or the area, with a normal interval on an unbounded scale."""
    found = fit(ranking)
    a, b, root = found.a, found.b, math.hypot(1, found.b)
    scales: dict[str, tuple[float, list[float], Callable[[float], float], float]] = {
        "a": (a, [1, 0], float, 1.0),
        "b": (math.log(b), [0, 1 / b], lambda v: math.exp(min(v, 700)), b),
        "auc": (a / root, [1 / root, -a * b / root**3], special.ndtr, float(_density(a / root))),
    }
    value, gradient, back, slope = scales[name]
    df = min(part.df for part in ranking.sample.classes)
    if df < 1:
        return Inference(estimate=back(value), method="binormal_ml", note=ONE_SUBJECT)
    se = math.sqrt((found.covariance * np.outer(gradient, gradient)).sum())
    inner = Inference(estimate=value, method="binormal_ml", limits=wald_limits(value, se, df))

    def errors() -> Floats:
        of_a, of_b = _errors(ranking, found.vertices, found.effects)
        return slope * (gradient[0] * of_a + gradient[1] * of_b)

    return replace(inner.mapped(back), se=se * slope, errors=errors)


def _errors(ranking: Ranking, vertices: Ints, effects: Floats) -> Floats:
    """Those of a, and those of b."""
    count = len(vertices) - 1
    category = np.repeat(np.arange(count), np.diff(vertices))
    rows = (ranking.to_rows(each[category], each[count + category]) for each in effects)
    return np.array([ranking.sample.everyone.errors(each) for each in rows])


@kept
def fit(ranking: Ranking) -> BinormalFit:
    sample, (fpr, tpr) = ranking.sample, ranking.rates()
    vertices = _categories(fpr, tpr)
    x, y = fpr[vertices], tpr[vertices]
    if np.count_nonzero((np.minimum(x, y) > 0) & (np.maximum(x, y) < 1)) < 1 or len(x) < 4:
        raise NotEstimable(_DEGENERATE)
    share = sample.positives.weight / sample.everyone.weight
    mass = np.concatenate([share * np.diff(y), (1 - share) * np.diff(x)])
    estimate = _maximise(mass, x, y)

    def score(at: Floats) -> Floats:
        return (_cells(at)[1] * mass[:, None]).sum(axis=0)

    # A step along the imaginary axis gives a derivative without rounding error.
    observed = np.array([score(estimate + step).imag for step in -1e-20j * np.eye(len(estimate))])
    observed *= 1e20
    inverse = np.linalg.pinv((observed + observed.T) / 2, hermitian=True)
    covariance = inverse[:2, :2] / len(sample)
    effects = (_cells(estimate)[1] @ inverse[:, :2]).T
    if not sample.simple:
        errors = _errors(ranking, vertices, effects)
        inflation = sample.everyone.variance(errors[0]) / np.square(errors[0]).sum()
        covariance = np.array([[(e * f).sum() * inflation for f in errors] for e in errors])
    if not np.all(np.linalg.eigvalsh(covariance) > 0) and sample.everyone.subjects > 2:
        raise NotEstimable(_DEGENERATE)
    # Rounding hides the last digits, which vary with the linear algebra library.
    a, b, *rest = (float(f"{value:.9g}") for value in (*estimate[:2], *covariance.ravel()))
    return BinormalFit(a, b, np.reshape(rest, (2, 2)), vertices, effects)


def _categories(fpr: Floats, tpr: Floats) -> Ints:
    """The corners of the curve. A run of one class says no more than its total."""
    flat, upright = np.diff(tpr) == 0, np.diff(fpr) == 0
    straight = (flat[:-1] & flat[1:]) | (upright[:-1] & upright[1:])
    corners = np.flatnonzero(np.concatenate([[True], ~straight, [True]]))
    if len(corners) <= MOST_CATEGORIES + 1:
        return corners
    # The steps shrink toward the ends, where the slope is decided.
    places = 1 - np.cos(np.linspace(0, np.pi, MOST_CATEGORIES + 1))
    found = np.searchsorted((fpr + tpr)[corners], places - 1e-12)
    return corners[np.unique(np.minimum(found, len(corners) - 1))]


def _density(z: Floats | float) -> Floats:
    return np.exp(-np.square(z) / 2) / math.sqrt(2 * math.pi)


def _cells(at: Floats) -> tuple[Floats, Floats]:
    """Each category's probability, in positives and then negatives, and its log's gradient.

    `at` holds a, b and the probit of the false-positive rate at each cut.
    """
    a, b, cuts = at[0], at[1], at[2:]
    ones = np.eye(len(cuts))
    designs = (
        (a + b * cuts, np.column_stack([np.ones(len(cuts)), cuts, b * ones])),
        (cuts, np.column_stack([np.zeros((len(cuts), 2)), ones])),
    )
    chance = np.concatenate([np.diff(special.ndtr(z), prepend=0, append=1) for z, _ in designs])
    slopes = np.vstack(
        [np.diff(_density(z)[:, None] * d, axis=0, prepend=0, append=0) for z, d in designs]
    )
    chance = np.maximum(chance, 1e-100)
    return chance, slopes / chance[:, None]


def _maximise(mass: Floats, fpr: Floats, tpr: Floats) -> Floats:
    """Fisher's scoring, halving any step that lowers the likelihood."""
    area = np.clip(np.trapezoid(tpr, fpr), 0.01, 0.99)
    a = math.sqrt(2) * special.ndtri(area)
    grid = np.linspace(-9, 9, 721)
    cuts = np.interp((fpr + tpr)[1:-1], special.ndtr(grid) + special.ndtr(a + grid), grid)
    at, totals = np.array([a, 1, *cuts]), np.repeat(mass.reshape(2, -1).sum(axis=1), len(fpr) - 1)

    def likelihood(at: Floats) -> float:
        ordered = at[1] > 0 and np.all(np.diff(at[2:]) > 0)
        return float((mass * np.log(_cells(at)[0])).sum()) if ordered else -math.inf

    for _ in range(300):
        chance, slopes = _cells(at)
        information = slopes.T @ (slopes * (totals * chance)[:, None])
        step = np.linalg.lstsq(information, mass @ slopes)[0]
        if not (1e-3 < at[1] < 1e3 and np.abs(at).max() < 30):
            break
        if np.abs(step).max() < 1e-9:
            if np.linalg.eigvalsh(information)[0] < 1e-12:
                break
            return at + step
        least = likelihood(at) - 1e-14
        while likelihood(at + step) < least:
            step /= 2
        at = at + step
    raise NotEstimable("the binormal fit is degenerate, as the classes overlap too little")
