"""Distances between two distributions."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

from evalcore.hygiene.distance import chance_distance, kolmogorov_smirnov, total_variation


@pytest.mark.parametrize("seed", range(20))
def test_distances_agree_with_scipy_and_with_their_definition(seed):
    random = np.random.default_rng(seed)
    first, second = (random.integers(0, 5, size) for size in random.integers(1, 40, 2))
    expected = stats.ks_2samp(first, second).statistic
    assert kolmogorov_smirnov(first, second) == pytest.approx(expected)
    sets = (s for size in range(5) for s in itertools.combinations(range(5), size))
    expected = max(np.isin(first, s).mean() - np.isin(second, s).mean() for s in sets)
    assert total_variation(first, second) == pytest.approx(expected)
    assert kolmogorov_smirnov(np.ones(3), np.ones(seed + 1)) == 0


def test_the_chance_distance_is_smirnovs_limit():
    expected = stats.kstwobign.isf(0.01) * math.sqrt(1 / 100 + 1 / 300)
    assert chance_distance(100, 300, 0.01) == pytest.approx(expected, rel=1e-6)
