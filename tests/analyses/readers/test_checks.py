"""Hygiene in a reader study."""

import pandas as pd

from tests.support.readers import evaluate_readers, readings
from tests.support.results import check


def test_hygiene_sees_through_readers():
    frame = readings()
    assert check(evaluate_readers(frame), "duplicate_cases")["status"] == "pass"
    assert (
        check(evaluate_readers(pd.concat([frame, frame[:1]])), "duplicate_cases")["status"]
        == "fail"
    )
    frame.loc[0, "y"] = 0
    assert check(evaluate_readers(frame), "label_conflict")["status"] == "fail"
    backwards = evaluate_readers(readings().assign(a=lambda f: -f.a))
    assert check(backwards, "direction")["status"] == "warn"


def test_one_reader_who_turned_the_scale_round_is_named():
    frame = readings().assign(a=lambda table: table.a.mask(table.reader == "r2", 6 - table.a))
    found = check(evaluate_readers(frame), "direction")
    assert (found["status"], "reader “r2” in “a”" in found["message"]) == ("warn", True)


def test_a_check_that_passes_owns_up_to_a_perfect_reader():
    frame = readings()
    frame["a"] = frame.a.mask(frame.reader == "r0", 1 + 4 * frame.y)
    found = check(evaluate_readers(frame), "too_good")
    assert found["status"] == "pass"
    assert found["message"].endswith("apart from those of single readers.")
