"""Simulated experiments find what is known to be true."""

import numpy as np
from pytest import approx
from scipy import stats

from evalcore.analyses.training.simulation import experiments
from evalcore.analyses.training.simulation import results as simulation
from evalcore.outcomes.binary.statistics import auc


def test_variance_parts_are_unbiased_for_independent_training_sets_only():
    training_part, test_part = simulation.variance(np.random.default_rng(1), 500)["parts"]
    for part in (training_part, test_part):
        assert part["independent"]["mean"] == approx(1, abs=3 * part["independent"]["se"])
    assert training_part["independent"]["se"] < 0.1
    assert training_part["bootstrap"]["mean"] > 1 + 3 * training_part["bootstrap"]["se"]
    assert 0.7 < training_part["disjoint"]["mean"] < 1.5


def test_exact_variance_parts_add_up_to_the_spread_of_repeated_experiments():
    random, shift = np.random.default_rng(2), np.full(10, 0.3)
    areas = [
        auc.estimate_of(
            experiments.ranked(
                experiments.draw(random, 15, shift),
                experiments.difference(experiments.draw(random, 15, shift)),
            )
        )
        for _ in range(3000)
    ]
    expected = sum(experiments.true_variance_parts(random, 15, shift))
    assert np.var(areas) == approx(expected, rel=3 * (2 / 3000) ** 0.5)


def test_selecting_features_before_the_split_finds_signal_in_noise():
    clean, told, leaked, same = (
        each["auc_on_noise"]
        for each in simulation.designs(np.random.default_rng(1), 100)["designs"]
    )
    for design in (clean, told):
        assert design["mean"] == approx(0.5, abs=3 * design["se"])
    assert same["mean"] > leaked["mean"] > 0.7


def test_standard_errors_and_extrapolations_find_the_truth():
    z = 1.5 / 2**0.5
    auc, both = (
        stats.norm.cdf(z),
        stats.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]]).cdf([z, z]),
    )
    for each in simulation.errors(np.random.default_rng(1), 200)["sizes"][1:]:
        n = each["per_class"]
        exact = (auc * (1 - auc) + 2 * (n - 1) * (both - auc**2)) ** 0.5 / n
        assert [each["jackknife"], each["bootstrap"]] == approx([exact] * 2, rel=0.05)
        assert each["truth"] == approx(exact, rel=3 / 1600**0.5)
    curve = simulation.learning_curve(np.random.default_rng(1), 100)
    at = curve["sizes"][3]
    assert at["true"]["mean"] < curve["ideal_auc"] - 0.005
    for method in ("jackknife", "fukunaga_hayes"):
        assert at[method]["mean"] == approx(curve["ideal_auc"], abs=3 * at[method]["se"])


def test_hyperplanes_separate_seven_of_eight_labellings_of_four_points():
    points = np.random.default_rng(0).normal(size=(4, 2))
    labellings = (np.arange(16)[:, None] >> np.arange(4)) % 2 == 1
    assert sum(experiments.separable(points, each) for each in labellings) == 14
