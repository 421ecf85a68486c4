"""One classifier on independent rows, against the answers in tests/oracles."""

import pandas as pd
import pytest

import evalcore
from tests.support.oracles import assert_agrees, study


@pytest.mark.parametrize("name", ["plain", "empty cell", "missing", "bca", "percentile"])
def test_figures_match_their_oracles(name):
    assert_agrees(name)


def test_thresholds_by_rule_match_proc():
    rows, plan = study("tuned")
    twice = pd.concat([rows.assign(split="tune"), rows.assign(split="test")])
    assert_agrees("tuned", evalcore.evaluate(twice, plan))
