"""Brown and Samuelson's experiments, on Gaussian features whose ideal observer is known.

Features are independent with variance 1, and a positive case adds a shift to their means. So the
true AUC of any linear score follows from its weights.
"""

import math

import numpy as np
from scipy import optimize, special

from evalcore.analyses.training.statistics import estimators as training
from evalcore.analyses.training.statistics.refit_plan import PARTS, Planner, Refit
from evalcore.inference.arrays import Bools, Floats, Ints
from evalcore.inference.resampling import Resampler
from evalcore.outcomes.binary.statistics import auc
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.ranking import Ranking

Random = np.random.Generator
DESIGNS = ("independent", "perfect_selection", "selection_before_split", "resubstitution")


def ideal_auc(shift: Floats) -> float:
    return float(true_auc(shift, shift)) if shift.any() else 0.5


def true_auc(weights: Floats, shift: Floats) -> Floats:
    return special.ndtr((weights * shift).sum(-1) / np.sqrt(2 * np.square(weights).sum(-1)))


def draw(random: Random, per_class: int, shift: Floats) -> Floats:
    """Positives and negatives, by case and feature."""
    cases = random.standard_normal((2, per_class, len(shift)))
    cases[0] += shift
    return cases


def balanced(per_class: int) -> BinarySample:
    return BinarySample(np.repeat([True, False], per_class))


def ranked(cases: Floats, weights: Floats) -> Ranking:
    return Ranking(balanced(cases.shape[1]), (cases * weights).sum(-1).ravel())


def difference(cases: Floats) -> Floats:
    """The weights of the nearest-mean classifier."""
    return cases[0].mean(0) - cases[1].mean(0)


def refitted(cases: Floats, refits: list[Refit]) -> Floats:
    """The nearest-mean weights of each refit."""
    counts = np.array([refit.counts for refit in refits], float).reshape(len(refits), 2, -1)
    means = np.einsum("rcn,cnf->rcf", counts / counts.sum(2, keepdims=True), cases)
    return means[:, 0] - means[:, 1]


def four_designs(cases: Floats, useful: int) -> tuple[list[Ranking], Ints]:
    """The scores that each of DESIGNS reports, and the features that the first one selects.

    Half the cases train. The `useful` features come first, and as many are selected.
    """
    train, test = np.split(cases, 2, axis=1)
    weights, everything = difference(train), difference(cases)
    clean, leaked = (np.argsort(-np.abs(w), kind="stable")[:useful] for w in (weights, everything))
    plans = (test, clean), (test, np.arange(useful)), (test, leaked), (train, clean)
    return [ranked(on[..., kept], weights[kept]) for on, kept in plans], clean


def separable(points: Floats, labels: Bools) -> bool:
    """Whether some hyperplane has each class on a side of its own."""
    signed = np.where(labels, -1.0, 1.0)[:, None] * np.column_stack([points, np.ones(len(points))])
    found = optimize.linprog(
        np.zeros(signed.shape[1]), signed, -np.ones(len(points)), bounds=(None, None)
    )
    return bool(found.status == 0)


def standard_errors(ranking: Ranking, replicates: int, seed: int) -> tuple[float, float]:
    """The jackknife's and the bootstrap's, by the code that evaluates a study."""
    resampler = Resampler(ranking.sample, stratified=True, replicates=replicates, seed=seed)
    sweep = ranking.sweep(resampler.slots, precision=False)
    [swept] = resampler.run([sweep], jackknife=False, cores=1)
    return auc.jackknife(ranking).se or 0.0, float(auc.of_tally(ranking.tally(swept)).std(ddof=1))


def learning(random: Random, per_class: int, shift: Floats) -> list[float]:
    """A model's true AUC, its resubstitution AUC, and two corrections of the first for size."""
    cases, planner = draw(random, per_class, shift), _planner(random, per_class)
    weights = difference(cases)
    whole = float(true_auc(weights, shift))
    halves = true_auc(refitted(cases, list(planner.learning_curve([0.5], 4))), shift)
    groups = list(planner.jackknife(per_class // 5, 10))
    left_out = np.array([1 - refit.counts.mean() for refit in groups])
    return [
        whole,
        auc.estimate_of(ranked(cases, weights)),
        training.jackknifed(whole, true_auc(refitted(cases, groups), shift), left_out),
        training.extrapolated(np.array([2.0, 1.0]), np.array([whole, halves.mean()])),
    ]


def _planner(random: Random, per_class: int) -> Planner:
    return Planner(balanced(per_class).truth, int(random.integers(2**32)))


def variance_parts(
    random: Random, per_class: int, shift: Floats, models: int
) -> tuple[training.VarianceParts, training.VarianceParts, float]:
    """The estimates from independent training sets and from bootstrap refits of one; and the
    training part from that one's disjoint halves and quarters."""
    test, train = (draw(random, per_class, shift) for _ in range(2))
    independent = _mean_differences(random, per_class, shift, models)
    resampled = refitted(train, list(_planner(random, per_class).bootstrap(models)))
    first, second = (
        training.split_variance(ranked(test, weights) for weights in fits)
        for fits in (independent, resampled)
    )
    refits = list(_planner(random, per_class).disjoint(2 * models))
    rankings = [ranked(test, weights) for weights in refitted(train, refits)]
    return first, second, from_disjoint(refits, rankings)


def from_disjoint(refits: list[Refit], rankings: list[Ranking]) -> float:
    """The training part of the variance, from `Planner.disjoint` and each refit's test scores."""

    def among(parts: int) -> list[float]:
        own = [each for r, each in zip(refits, rankings, strict=True) if r.share == 1 / parts]
        rounds = (own[at : at + parts] for at in range(0, len(own), parts))
        return [training.split_variance(each).training for each in rounds]

    return training.variance_from_training(*map(among, PARTS))


def _mean_differences(random: Random, per_class: int, shift: Floats, count: int) -> Floats:
    return shift + math.sqrt(2 / per_class) * random.standard_normal((count, len(shift)))


def true_variance_parts(random: Random, per_class: int, shift: Floats) -> tuple[float, float]:
    """The training and test parts, over 200,000 models, from each one's exact binormal moments."""
    areas = true_auc(_mean_differences(random, per_class, shift, 200_000), shift)
    # Two pairs that share a case are both right with a bivariate normal chance, of correlation 1/2.
    both = areas - 2 * special.owens_t(special.ndtri(areas), 1 / math.sqrt(3))
    test = (areas * (1 - areas) + 2 * (per_class - 1) * (both - areas**2)) / per_class**2
    return float(areas.var(ddof=1)), float(test.mean())
