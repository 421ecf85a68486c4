"""Differences between classifiers, against the answers in tests/oracles."""

import pytest

from tests.support.oracles import assert_agrees


@pytest.mark.parametrize("name", ["plain", "clustered", "weighted", "both"])
def test_differences_match_their_oracles(name):
    assert_agrees(f"{name} pair")
