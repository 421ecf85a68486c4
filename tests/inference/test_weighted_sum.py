"""One combiner serves a difference, a mean and any other weighted sum."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from evalcore.inference.estimate import NO_VARIANCE, ONE_SUBJECT, Inference, Unseen, wald_limits
from evalcore.inference.sample import Sample
from evalcore.inference.score_intervals import proportion
from evalcore.inference.weighted_sum import WeightedSum, mover


def normal(estimate, se, **more):
    return Inference(estimate=estimate, method="", se=se, limits=wald_limits(estimate, se), **more)


def rate(hits, among):
    everyone = Sample(np.zeros(among, int), stratum_count=1).everyone
    return proportion(hits / among, np.arange(among) < hits, everyone)


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_normal_figures_get_the_variance_of_a_linear_form(count):
    random = np.random.default_rng(count)
    values, weights = random.normal(size=(2, count))
    covariance = np.atleast_2d(np.cov(random.normal(size=(count, 12))))
    ses = np.sqrt(np.diag(covariance))
    total = WeightedSum(list(map(normal, values, ses)), weights, divisor=3)
    found = total.by_mover(covariance / np.outer(ses, ses))
    se = np.sqrt(weights @ covariance @ weights) / 3
    assert found.se == approx(se)
    assert found.limits(0.1) == approx(stats.norm.interval(0.9, weights @ values / 3, se))


@pytest.mark.parametrize("counts", [(56, 70, 48, 80), (10, 10, 0, 20), (0, 10, 0, 20)])
def test_a_difference_of_rates_is_newcombes(counts):
    found = mover(rate(*counts[:2]), rate(*counts[2:]), 0)
    assert found.limits(0.05) == approx(confint_proportions_2indep(*counts, method="newcomb"))
    assert found.errors is None


def test_a_mean_of_rates_takes_each_limit_from_the_same_side():
    counts = np.array([(19, 20), (40, 40), (3, 12)])
    rates = counts[:, 0] / counts[:, 1]
    distances = np.array(proportion_confint(*counts.T, method="wilson")) - rates
    expected = rates.mean() + np.array([-1, 1]) * np.sqrt(np.square(distances).sum(1)) / 3
    assert WeightedSum.mean([rate(*each) for each in counts]).by_mover(0).limits(0.05) == approx(
        expected
    )


def test_an_open_interval_leaves_the_sum_open():
    open_above = replace(normal(1, 1), limits=lambda _: (0.0, np.inf))
    found = WeightedSum.mean([open_above, normal(1, 1), normal(1, 1)]).by_mover(0).at(0.05)
    assert found.upper is None
    assert found.lower == approx(1 - np.sqrt(1 + 2 * stats.norm.isf(0.025) ** 2) / 3)


def test_a_sum_says_why_it_has_no_interval():
    lacking = Inference(estimate=2, method="", note=ONE_SUBJECT)
    found = WeightedSum.mean([normal(1, 1), lacking, normal(6, 1)]).by_mover(0)
    assert (found.estimate, found.limits, found.note) == (3, None, ONE_SUBJECT)
    assert mover(normal(1, 0.5), normal(1, 0.5), 1).note == NO_VARIANCE


def test_a_figure_that_is_subtracted_fails_where_the_others_are_right():
    def figure(right, wrong, within):
        return normal(
            0.5,
            0.1,
            errors=lambda: np.zeros(2),
            with_unseen=lambda unseen: right if unseen.right else wrong,
            within=within,
        )

    figures = figure(0.6, 0.3, (0, 1)), figure(0.7, 0.1, (-1, 4))
    found = WeightedSum(figures, (2, -1)).by_mover(0)
    assert found.with_unseen(Unseen((1,), right=True)) == approx(2 * 0.6 - 0.1)
    assert found.with_unseen(Unseen((1,), right=False)) == approx(2 * 0.3 - 0.7)
    assert found.within == (-4, 3)


def test_errors_are_added_subject_by_subject():
    first = normal(0, 1, errors=lambda: np.array([1.0, -1.0])).among(np.array([0, 2]), 4)
    second = normal(0, 1, errors=lambda: np.array([3.0, -3.0])).among(np.array([2, 3]), 4)
    assert WeightedSum.difference(first, second).by_mover(0).errors().tolist() == [1, 0, -4, 3]
