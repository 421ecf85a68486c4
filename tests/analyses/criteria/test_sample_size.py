"""Each size is put to a simulation of its own, judged by statsmodels or by the public functions."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import evalcore
from evalcore.analyses.criteria.goal import Goal
from evalcore.analyses.criteria.sample_size import sample_size
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.table import TwoByTwo, sensitivity
from tests.support.commands import command


def assert_power(met, wanted=0.8):
    """Not below the stated power, nor wastefully above it, beyond three standard errors."""
    error = 3 * np.sqrt(wanted * (1 - wanted) / len(met))
    assert wanted - error < np.mean(met) < wanted + 0.04 + error


@pytest.mark.parametrize(("expected", "above"), [(0.9, 0.8), (0.99, 0.95), (0.6, 0.5)])
def test_a_proportions_size_is_the_least_from_which_power_holds(expected, above):
    def power(n):
        hits = np.arange(n + 1)
        passes = proportion_confint(hits, n, method="wilson")[0] > above
        return stats.binom.pmf(hits, n, expected)[passes].sum()

    size = sample_size(Goal(metric="sensitivity", expected=expected, above=above))
    assert size.power == pytest.approx(power(size.positives))
    assert (
        power(size.positives - 1)
        < 0.8
        <= min(map(power, range(size.positives, 2 * size.positives)))
    )


def test_clustered_sensitivity():
    goal = Goal(metric="sensitivity", expected=0.9, above=0.8, cases_per_subject=4, icc=0.3)
    subjects, random, met = sample_size(goal).positives, np.random.default_rng(1), []
    sample = BinarySample(np.ones(4 * subjects, bool), subject=np.arange(4 * subjects) // 4)
    for _ in range(1500):
        # Beta-binomial subjects have the correlation 1/(a + b + 1).
        chance = random.beta(0.9 * 7 / 3, 0.1 * 7 / 3, subjects)
        called = random.random(4 * subjects) < chance[sample.subject]
        met.append(sensitivity(TwoByTwo(sample, called)).at(0.05).lower > 0.8)
    assert_power(met)


@pytest.mark.parametrize("versus", [None, 0.85])
def test_auc_and_its_difference(versus):
    above = -0.03 if versus else 0.8
    goal = Goal(metric="auc", expected=0.9, above=above, versus=versus, prevalence=0.25)
    size, random, met = sample_size(goal), np.random.default_rng(2), []
    assert size.negatives == 3 * size.positives
    y = np.repeat([1, 0], [size.positives, size.negatives])
    shifts = np.sqrt(2) * stats.norm.ppf([0.9, 0.85])
    for _ in range(400):
        new, old = random.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], len(y)).T + np.outer(
            shifts, y
        )
        met.append(
            (evalcore.compare(y, new, old) if versus else evalcore.auc(y, new)).lower > above
        )
    assert_power(met)


def test_paired_sensitivity():
    size = sample_size(Goal(metric="sensitivity", expected=0.9, versus=0.88, above=-0.05))
    random, sample = np.random.default_rng(3), BinarySample(np.ones(size.positives, bool))
    met = []
    for _ in range(1500):
        scores = random.multivariate_normal(
            stats.norm.ppf([0.9, 0.88]), [[1, 0.5], [0.5, 1]], size.positives
        )
        tables = (TwoByTwo(sample, each > 0) for each in scores.T)
        met.append(sensitivity.paired(*tables).at(0.05).lower > -0.05)
    assert_power(met)


def test_the_command():
    options = ("samplesize", "sensitivity", "--expected", "0.9", "--above")
    said = command(*options, "0.8", "--prevalence", "0.1").stdout
    assert "Positive cases: 112" in said
    assert "1,120 cases" in said
    assert "Set --above lower" in command(*options, "0.9", expect=2).stderr
    assert "over 1,000,000" in command(*options, "0.8999", expect=2).stderr
