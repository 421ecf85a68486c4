"""Intervals with subjects, with weights and with both, against the answers in tests/oracles."""

import pytest

from tests.support.oracles import assert_agrees


@pytest.mark.parametrize(
    "name",
    ["clustered", "weighted", "both", "both, clopper_pearson", "both, jeffreys", "both, ratings"],
)
def test_intervals_match_their_oracles(name):
    assert_agrees(name)
