"""The estimates made from refits, against derivations."""

from itertools import permutations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from evalcore.analyses.training.statistics import estimators as training
from evalcore.analyses.training.statistics.refit_plan import Planner
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.ranking import Ranking


@pytest.mark.parametrize(
    ("apparent", "out_of_bag", "plain", "plus"),
    [
        (1, 0.5, 0.684, 0.5),  # The lecture's worked value.
        (0.9, 0.8, 0.8368, 0.9 - 0.1 * 0.632 / (1 - 0.368 / 4)),  # An overfitting ratio of 1/4.
        (0.7, 0.8, 0.7632, 0.7632),  # The ratio is clipped to 0,
        (1, 0.4, 0.6208, 0.6208 - 0.184),  # and to 1.
        (0.5, 0.5, 0.5, 0.5),
    ],
)
def test_632_blends(apparent, out_of_bag, plain, plus):
    assert training.point632(apparent, out_of_bag) == approx(plain)
    assert training.point632_plus(apparent, out_of_bag) == approx(plus)


def logit_limits(area, variance, df):
    """By the delta method: the logit's derivative is 1 / (A (1 - A))."""
    logit, se = np.log(area / (1 - area)), variance**0.5 / (area * (1 - area))
    return 1 / (1 + np.exp(-np.array(stats.t.interval(0.95, df, logit, se))))


def test_cross_validation_takes_nadeau_and_bengios_variance_on_the_logit_scale():
    areas = np.array([0.99, 0.9, 1, 0.97, 0.94])
    variance = stats.tvar(areas) * (1 / 5 + 1 / 4)  # 1/J + n2/n1.
    found = training.cross_validated(areas, 5)
    assert found.limits(0.05) == approx(logit_limits(0.96, variance, 4))
    assert training.cross_validated(np.ones(5), 5).limits is None


def test_the_interval_of_632_plus_reaches_down_to_that_of_out_of_bag():
    areas = np.array([0.56, 0.6, 0.64] * 10)
    found, variance = training.bootstrapped(1.0, areas), stats.tvar(areas)
    plus = 1 - 0.4 * 0.632 / (1 - 0.368 * 0.8)  # An overfitting ratio of 0.4 / 0.5.
    expected = logit_limits(0.6, variance, 29)[0], logit_limits(plus, variance, 29)[1]
    assert found["auc_632_plus"].estimate == approx(plus)
    assert found["auc_632_plus"].limits(0.05) == approx(expected)
    assert found["auc_out_of_bag"].limits(0.05) == approx(expected)
    assert found["auc_632"].limits is None


@pytest.mark.parametrize("power", [1, 1.5, 2, 2.5, 3])
def test_a_variance_that_falls_as_a_power_of_the_size_is_extrapolated(power):
    assert training.variance_from_training([2**power], [4**power]) == approx(1, abs=0.35)


@pytest.mark.parametrize("leave_out", [1, 2, 5])
def test_jackknife_removes_the_bias_of_a_variance(leave_out):
    x = np.random.default_rng(0).normal(size=10)
    kept = [each.counts > 0 for each in Planner(np.arange(10) < 5, 1).jackknife(leave_out, 252)]
    shares = np.full(len(kept), leave_out / 10)
    corrected = training.jackknifed(x.var(), np.array([x[k].var() for k in kept]), shares)
    assert corrected == approx(x.var(ddof=1))


def test_extrapolation_is_linear_in_the_inverse_size():
    assert training.extrapolated(np.array([50.0, 100]), np.array([0.8, 0.83])) == approx(0.86)
    sizes = np.array([20.0, 35, 90])
    assert training.extrapolated(sizes, 0.9 - 2 / sizes) == approx(0.9)


def test_variance_parts_are_the_moments_of_the_u_statistic():
    scores = np.random.default_rng(3).integers(0, 5, (3, 9)).astype(float)
    sample = BinarySample(np.arange(9) < 4)
    pairs = (np.sign(scores[:, :4, None] - scores[:, None, 4:]) + 1) / 2

    def moment(a, b):
        rows, columns = permutations(range(4), 2), list(permutations(range(5), 2))
        return np.mean([a[i, j] * b[k, n] for i, k in rows for j, n in columns])

    within = np.mean([moment(each, each) for each in pairs])
    between = np.mean([moment(a, b) for a, b in permutations(pairs, 2)])
    found = training.split_variance(Ranking(sample, each) for each in scores)
    assert found.training == approx(within - between)
    assert found.test == approx(np.mean(pairs.mean((1, 2)) ** 2) - within)
