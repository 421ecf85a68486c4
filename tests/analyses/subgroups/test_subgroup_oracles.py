"""Differences between subgroup levels, against the answers in tests/oracles."""

import pytest

from tests.support.oracles import assert_agrees


@pytest.mark.parametrize(
    "name", ["sites", "sites, delong", "sites, bca", "sites, percentile", "sides", "sides, delong"]
)
def test_contrasts_match_their_oracles(name):
    assert_agrees(name)
