"""Curves and histograms, summarised to a size that does not grow with the number of rows."""

import math

import numpy as np

from evalcore.stats.arrays import Floats, Ints
from evalcore.stats.auc import AucModel
from evalcore.stats.estimate import critical_value
from evalcore.stats.proportions import wilson
from evalcore.stats.ranking import Ranking

MOST_POINTS = 400
#: False-positive rates at which the band is given, closer together where ROC curves are steep.
BAND_GRID = np.sin(np.linspace(0, np.pi / 2, 122)[1:-1]) ** 2


def roc(ranking: Ranking) -> tuple[Floats, Floats]:
    """False- and true-positive rates."""
    fp, tp = ranking.curve()
    keep = _thinned(fp, tp)
    return fp[keep] / fp[-1], tp[keep] / tp[-1]


def precision_recall(ranking: Ranking) -> tuple[Floats, Floats]:
    """Recall, and the precision that holds as recall rises to it: steps, never interpolated."""
    fp, tp = ranking.curve()
    rises = np.flatnonzero(np.diff(tp) > 0) + 1
    keep = rises[_thinned(fp[rises], tp[rises])]
    return tp[keep] / tp[-1], tp[keep] / (tp[keep] + fp[keep])


def _thinned(fp: Floats, tp: Floats) -> Ints:
    """The vertices on both sides of equal steps along the curve; all of them if they are few."""
    if len(fp) <= MOST_POINTS:
        return np.arange(len(fp))
    travelled = fp / (fp[-1] or 1) + tp / tp[-1]
    after = np.searchsorted(travelled, np.linspace(0, travelled[-1], MOST_POINTS // 2))
    return np.unique(np.concatenate([after, np.maximum(after - 1, 0)]))


def roc_band(
    ranking: Ranking, model: AucModel, alpha: float, grid: Floats = BAND_GRID
) -> tuple[Floats, Floats]:
    """Pointwise limits for the sensitivity at each false-positive rate of the grid.

    A point is inside if at some threshold the score statistics of the two rates have
    z1^2 + z2^2 <= z^2. That allows for the threshold being estimated, needs no density, and has
    width where the sample is perfect.
    """
    fp, tp = ranking.curve()
    positives, negatives = model.sizes
    angles = np.linspace(0, np.pi / 2, 25)[:, None]
    shift = np.sqrt(grid * (1 - grid) / negatives) * np.sin(angles)
    fpr, tpr = fp / fp[-1], tp / tp[-1]

    def limits(z: float) -> Floats:
        seen = np.interp(grid + z * shift, fpr, tpr, left=0, right=1)
        return wilson(seen, positives, z * np.cos(angles))

    z = critical_value(alpha, model.df)
    return limits(-z).min(axis=0), limits(z).max(axis=0)


def histogram_edges(score: Floats, bins: int = 20) -> Floats:
    """Round, equally spaced edges over the central 99% of the scores; ratings get a bin each."""
    low, high = np.quantile(score, [0.005, 0.995], method="nearest").tolist()
    if high - low <= bins and abs(high) < 1e9 and np.array_equal(score, np.round(score)):
        return np.arange(low - 0.5, high + 1)
    least = max((high - low) / bins or abs(high) / bins, abs(high) * 1e-12, 1e-300)
    power = 10.0 ** math.floor(math.log10(least))
    width = next(power * step for step in (1, 2, 2.5, 5, 10, 20) if power * step >= least)
    first = math.floor(low / width)
    return np.arange(first, max(math.ceil(high / width), first + 1) + 1) * width


def histogram(score: Floats, weights: Floats, edges: Floats) -> Floats:
    """The share of weight in each bin. The outer bins take in everything beyond them."""
    bins = np.searchsorted(edges[1:-1], score, side="right")
    return np.bincount(bins, weights, minlength=len(edges) - 1) / weights.sum()
