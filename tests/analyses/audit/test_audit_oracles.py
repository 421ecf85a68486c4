"""The measures of an audit, against the answers in tests/oracles."""

import pytest

from tests.support.direct import run_here
from tests.support.oracles import assert_agrees, study
from tests.support.studies import write_study


@pytest.mark.parametrize("name", ["audit", "audit, customers", "audit, delong", "audit, weighted"])
def test_measures_match_their_oracles(name):
    assert_agrees(name)


def test_changes_from_a_stored_baseline_match_their_oracles(tmp_path):
    rows, plan = study("audit")
    run_here(write_study(tmp_path / "first", rows[rows.period == 1], plan), expect=0)
    later = plan | {"audit": plan["audit"] | {"baseline_result": "first/out"}}
    results = run_here(write_study(tmp_path, rows[rows.period == 2], later), expect=0)
    assert_agrees("stored baseline", results)
