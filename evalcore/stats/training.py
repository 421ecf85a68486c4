"""What the AUCs of refitted models say of the procedure that fits them.

Efron 1983, JASA 78:316; Efron and Tibshirani 1997, JASA 92:548; Nadeau and Bengio 2003, Machine
Learning 52:239; Busing, Meijer and van der Leeden 1999, Statistics and Computing 9:3; Fukunaga and
Hayes 1989, IEEE TPAMI 11:873; Yousef, Wagner and Loew 2006, IEEE TPAMI 28:1809.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np

from evalcore.stats import auc, covariance
from evalcore.stats.arrays import Floats
from evalcore.stats.envelope import noise
from evalcore.stats.estimate import NO_VARIANCE, ONE_SUBJECT, Inference, NotEstimable, wald_limits
from evalcore.stats.ranking import Ranking

OUT_OF_BAG = 0.632
_EXTRAPOLATED = "No interval: one training set cannot show the error of an extrapolation."


def area(ranking: Ranking) -> float:
    """The AUC alone; NaN where a class is missing."""
    if not all(part.count for part in ranking.sample.classes):
        return math.nan
    return float(auc.of_tally(ranking.tally(ranking.once))[0])


def around(estimate: float, variance: float | None, method: str, df: float = math.inf) -> Inference:
    """An AUC with a Wald interval, all kept within 0 to 1. No variance marks an extrapolation."""
    kept = min(max(estimate, 0.0), 1.0)
    notes = []
    if abs(kept - estimate) > 1e-9:
        notes.append(f"The formula gives {estimate:.3f}, which no AUC can be.")
    if variance is None or df < 1 or variance <= noise(1e-8):
        notes.append(_EXTRAPOLATED if variance is None else ONE_SUBJECT if df < 1 else NO_VARIANCE)
        return Inference(estimate=kept, method=method, note=" ".join(notes))
    se = math.sqrt(variance)
    limits = wald_limits(kept, se, df, (0, 1))
    return Inference(
        estimate=kept, method=method, se=se, limits=limits, note=" ".join(notes) or None
    )


def point632(apparent: float, out_of_bag: float) -> float:
    return (1 - OUT_OF_BAG) * apparent + OUT_OF_BAG * out_of_bag


def point632_plus(apparent: float, out_of_bag: float) -> float:
    """Efron and Tibshirani's equation 32, where no information is an AUC of 1/2."""
    floored = max(out_of_bag, 0.5)
    overfit = (apparent - floored) / (apparent - 0.5) if apparent > floored else 0.0
    rest = 1 - OUT_OF_BAG
    shift = (apparent - floored) * rest * OUT_OF_BAG * overfit / (1 - rest * overfit)
    return point632(apparent, out_of_bag) - shift


def cross_validated(areas: Floats, folds: int, df: float = math.inf) -> Inference:
    """The mean of the folds' own AUCs. Pooling the scores of different models would bias it.

    The variance is Nadeau and Bengio's for one round of folds: repeats bring no new cases.
    """
    variance = float(areas.var(ddof=1)) * (1 / folds + 1 / (folds - 1))
    return around(float(areas.mean()), variance, "nadeau_bengio", min(df, len(areas) - 1))


def jackknifed(whole: float, areas: Floats, left_out: Floats) -> float:
    """The figure without its bias of order 1/N.

    `left_out` is the share of the subjects that each of the `areas` did without.
    """
    return float(np.average((whole - (1 - left_out) * areas) / left_out, weights=left_out))


def extrapolated(sizes: Floats, areas: Floats) -> float:
    """Where the least-squares line of AUC on 1/size meets 0. For N and N/2: 2 A(N) - A(N/2)."""
    x = 1 / sizes
    centred = x - x.mean()
    if not np.ptp(x):
        raise NotEstimable("it needs two sizes of training set")
    return float(areas.mean() - x.mean() * (centred * areas).sum() / np.square(centred).sum())


def variance_of_mean(rankings: Iterable[Ranking]) -> float:
    """The test set's error in the mean AUC of several models, which are held fixed."""
    numbers = count()
    errors = (covariance.of_auc(each, "delong") for each, _ in zip(rankings, numbers, strict=False))
    return covariance.variance_of_sum(errors) / next(numbers) ** 2


@dataclass(frozen=True)
class Split:
    """The variance of one model's AUC over new training sets and new test sets, in two parts."""

    mean: float
    training: float
    test: float
    method: str


def split_variance(rankings: Iterable[Ranking]) -> Split:
    """From two or more models' rankings of one test set.

    The models' AUCs differ partly because each is lucky with other test cases. The training part
    is what remains of their variance without that: the moment M4 - M8 of the U-statistic.
    """
    areas, own, total = [], 0.0, None
    for ranking in rankings:
        exact = covariance.allows_unbiased(ranking.sample)
        error = covariance.of_auc(ranking, "unbiased" if exact else "delong")
        areas.append(auc.placed(ranking).estimate)
        own, total = own + error.variance, total + error if total else error
    assert total
    models, spread = len(areas), float(np.var(areas, ddof=1))
    test, shared = own / models, (total.variance - own) / (models * (models - 1))
    method = "u_statistic" if exact else auc.wald_method(ranking.sample)
    return Split(float(np.mean(areas)), spread - (test - shared), test, method)
