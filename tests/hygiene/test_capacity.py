"""Cover's share of labellings that a hyperplane separates."""

import itertools
import math

import numpy as np
import pytest
from scipy import optimize

from evalcore.hygiene.capacity import separable_share
from tests.support.hygiene import COLUMNS, clean, gate


@pytest.mark.parametrize(("n", "d"), [(4, 2), (3, 2), (6, 1), (7, 3)])
def test_covers_share_equals_a_count_of_separable_labellings(n, d):
    points = np.c_[np.random.default_rng(0).normal(size=(n, d)), np.ones(n)]
    separable = [
        optimize.linprog(
            np.zeros(d + 1), -np.array(signs)[:, None] * points, -np.ones(n), bounds=(None, None)
        ).success
        for signs in itertools.product((-1, 1), repeat=n)
    ]
    assert separable_share(n, d) == pytest.approx(np.mean(separable))


@pytest.mark.parametrize("d", [1, 5, 25, 125, 10**7])
def test_covers_share_is_a_half_at_twice_the_dimension(d):
    assert separable_share(2 * (d + 1), d) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("classifier", "status", "said"),
    [
        ({"parameters": 14}, "warn", "50.0%"),
        ({"parameters": 2, "training_cases": 4}, "warn", "87.5%"),
        ({"parameters": 19, "developed_on": {"fitting": ["train", "tune"]}}, "warn", "50.0%"),
        ({"parameters": 9}, "pass", f"{sum(math.comb(29, k) for k in range(10)) / 2**29:.1%}"),
        ({"features": ["site", "day"]}, "pass", "d = 2"),
        ({"parameters": 0}, "pass", "No classifier"),
        ({"parameters": 9, "developed_on": {"fitting": "external"}}, "not_checked", "training_c"),
        ({}, "not_checked", "(parameters)"),
    ],
)
def test_capacity_gives_the_separable_share(classifier, status, said):
    found = gate(clean(), classifier, columns=COLUMNS)["capacity"]
    assert found.status == status
    assert said in found.message
