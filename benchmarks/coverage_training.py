"""How often the 95% intervals of a training procedure hold the truth, on simulated data.

Usage: python benchmarks/coverage_training.py [STUDIES]

The truth is the AUC of the model that is fitted on all the training cases. The last column is the
mean estimate of the variance from training over the true one, from a fifth of the studies.
It exits 1 if coverage is under 92% or false passes are over 4.5%, beyond simulation error.
"""

import sys
from dataclasses import dataclass

import numpy as np

from evalcore.analyses.training.simulation import experiments
from evalcore.analyses.training.statistics import estimators as training
from evalcore.analyses.training.statistics.refit_plan import Planner
from evalcore.outcomes.binary.statistics import auc
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.ranking import Ranking

BOOTSTRAPS, FOLDS, REPEATS, DISJOINT, TESTED = 50, 5, 10, 96, 100
LEAST_COVERAGE, MOST_FALSE_PASSES = 0.92, 0.045
METRICS = ("auc_cross_validation", "auc_632_plus")


def draw(random, positives, negatives, shift):
    truth = np.arange(positives + negatives) < positives
    return random.standard_normal((len(truth), len(shift))) + np.outer(truth, shift), truth


@dataclass
class NearestMean:
    """It keeps the `keep` features whose class means differ most, or all."""

    keep: int = 0

    def weights(self, x, y, counts):
        means = [(counts * own) @ x / (counts * own).sum(1, keepdims=True) for own in (y, ~y)]
        size = np.abs(means[0] - means[1])
        return np.where(size >= np.sort(size, 1)[:, [-self.keep]], means[0] - means[1], 0)

    def scores(self, x, y, counts, new):
        return self.weights(x, y, counts) @ new.T

    def true_auc(self, random, x, y, shift):
        """With the variance of its own error."""
        return experiments.true_auc(self.weights(x, y, np.ones((1, len(y))))[0], shift), 0.0


class NearestNeighbour:
    def scores(self, x, y, counts, new):
        distances = np.square(x).sum(1) - 2 * new @ x.T
        return np.array([y[own][distances[:, own].argmin(1)] for own in counts > 0], float)

    def true_auc(self, random, x, y, shift, size=3000):
        new, truth = draw(random, size, size, shift)
        rates = (self.scores(x, y, np.ones((1, len(y))), new)[0] == truth).reshape(2, -1).mean(1)
        return rates.mean(), (rates * (1 - rates)).sum() / (4 * size)


def shifted(useful, by, features=10):
    return np.where(np.arange(features) < useful, by, 0.0)


DESIGNS = [
    ("nearest mean, noise", NearestMean(), 25, 25, shifted(0, 0)),
    ("nearest mean", NearestMean(), 25, 25, shifted(10, 0.5)),
    ("nearest mean", NearestMean(), 25, 25, shifted(10, 1.1)),
    ("nearest mean", NearestMean(), 100, 100, shifted(10, 0.3)),
    ("nearest mean", NearestMean(), 100, 100, shifted(10, 0.7)),
    ("nearest mean", NearestMean(), 15, 150, shifted(10, 0.8)),
    ("nearest mean, 100 features", NearestMean(), 50, 50, shifted(100, 0.2, 100)),
    ("best 5 of 100, noise", NearestMean(5), 50, 50, shifted(0, 0, 100)),
    ("best 5 of 100", NearestMean(5), 50, 50, shifted(5, 0.6, 100)),
    ("nearest neighbour, noise", NearestNeighbour(), 50, 50, shifted(0, 0)),
    ("nearest neighbour", NearestNeighbour(), 100, 100, shifted(10, 0.35)),
    ("nearest neighbour", NearestNeighbour(), 25, 25, shifted(10, 0.9)),
]


def counts_of(refits):
    return np.array([refit.counts for refit in refits], float)


def intervals(learner, x, y, planner):
    """Each metric's limits, which are NaN where it has none."""
    refits = [*planner.bootstrap(BOOTSTRAPS), *planner.cross_validation(FOLDS, REPEATS)]
    counts = counts_of([planner.full(), *refits])
    whole, *scores = learner.scores(x, y, counts, x)
    held_out = zip(scores, counts[1:] == 0, strict=True)
    areas = np.array(
        [auc.estimate_of(Ranking(BinarySample(y[out]), own[out])) for own, out in held_out]
    )
    bags, folds = areas[:BOOTSTRAPS], areas[BOOTSTRAPS:]
    found = training.bootstrapped(
        auc.estimate_of(Ranking(BinarySample(y), whole)), bags[~np.isnan(bags)]
    )
    found["auc_cross_validation"] = training.cross_validated(folds, FOLDS)
    return [found[m].limits(0.05) if found[m].limits else (np.nan, np.nan) for m in METRICS]


def variance(random, learner, x, y, planner, shift):
    new, truth = draw(random, TESTED, TESTED, shift)
    refits, sample = list(planner.disjoint(DISJOINT)), BinarySample(truth)
    scores = learner.scores(x, y, counts_of(refits), new)
    return experiments.from_disjoint(refits, [Ranking(sample, own) for own in scores])


def simulate(random, studies, learner, positives, negatives, shift):
    """The true AUCs, the limits by metric, and the estimated variances over the true one."""
    truths, limits, variances = [], [], []
    for number in range(studies):
        x, y = draw(random, positives, negatives, shift)
        planner = Planner(y, number)
        truths.append(learner.true_auc(random, x, y, shift))
        limits.append(intervals(learner, x, y, planner))
        if shift.any() and number % 5 == 0:
            variances.append(variance(random, learner, x, y, planner, shift))
    truth, error = np.array(truths).T
    ratios = np.array(variances) / (truth.var(ddof=1) - error.mean())
    return truth, np.array(limits).transpose(1, 2, 0), ratios


def main():
    studies, held = int(sys.argv[1]) if sys.argv[1:] else 400, True
    print("Coverage (false passes; studies without an interval) of", " and ".join(METRICS))
    for number, (name, *design) in enumerate(DESIGNS):
        truth, limits, ratios = simulate(np.random.default_rng([1, number]), studies, *design)
        cells = [f"{name:<27} {design[1]:>3}/{design[2]:<3} AUC {truth.mean():.2f}"]
        for lower, upper in limits:
            given = ~np.isnan(lower)
            covered = np.mean(((lower <= truth) & (truth <= upper))[given])
            passed, allowed = np.mean(lower > truth), 2 * np.sqrt(0.05 * 0.95 / studies)
            held &= covered >= LEAST_COVERAGE - allowed and passed <= MOST_FALSE_PASSES + allowed
            cells.append(f"{covered:6.1%} ({passed:.1%}; {1 - given.mean():.1%})")
        if len(ratios):
            error = ratios.std(ddof=1) / np.sqrt(len(ratios))
            cells.append(f"{ratios.mean():.2f} ± {error:.2f}, median {np.median(ratios):.2f}")
        print(*cells, sep="   ", flush=True)
    sys.exit(0 if held else 1)


if __name__ == "__main__":
    main()
