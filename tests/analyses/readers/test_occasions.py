"""Cases that a reader reads more than once."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from evalcore.errors import InputError
from tests.support.readers import evaluate_readers, find_mean, readings


def twice(first, second):
    """Every case read in two sessions, the second time perfectly."""
    frame = readings()
    return pd.concat([frame.assign(s=first), frame.assign(s=second, a=1 + 4 * frame.y)])


@pytest.mark.parametrize(
    "sessions",
    [
        *[(9, 10), ("S2", "S 11"), ("Day -7", "Day -1"), ("2024Q4", "2025Q1")],
        *[("test", "retest"), ("Pre", "Post"), ("1st read", "2nd read"), ("Read A", "Read B")],
        *[("28/01/2026", "03/03/2026"), ("2024-01-05T09:00:00Z", "2024-01-05T14:00:00Z")],
    ],
)
def test_performance_rests_on_the_earlier_session(sessions):
    found = find_mean(evaluate_readers(twice(*sessions), "a", {"repeat": "s"}), "auc")["estimate"]
    each = [roc_auc_score(own.y, own.a) for _, own in readings().groupby("reader")]
    assert found == approx(np.mean(each))


@pytest.mark.parametrize(
    "sessions",
    [("spring", "autumn"), ("25012024", "03022024"), ("1/25/24 9:00", "1/25/24 14:00"), ("1", "")],
)
def test_sessions_in_no_clear_order_are_refused(sessions):
    with pytest.raises(InputError, match="Number the sessions"):
        evaluate_readers(twice(*sessions), "a", {"repeat": "s"})


@pytest.mark.parametrize("rows", [3, slice(0, 35)])
@pytest.mark.parametrize("names", ["a", "ab", ["a", "ai"]])
def test_a_second_reading_does_not_pass_for_a_blank_first(names, rows):
    frame = twice(1, 2).reset_index(drop=True)
    frame.loc[rows, "a"] = np.nan
    standalone = {"standalone": list(names[1:]) * ("ai" in names)}
    with pytest.raises(InputError, match=r"first reading that is missing.* row 3 "):
        evaluate_readers(frame, names, {"repeat": "s"}, readers=standalone)


def test_blanks_of_a_crossover_are_no_missing_readings():
    frame = readings()
    early = frame.case % 2 == 0
    halves = [
        frame.assign(s=session, a=frame.a.where(read), b=frame.b.where(~read))
        for session, read in ((1, early), (2, ~early))
    ]
    halves[1].loc[[0, 2, 4], "a"] = 1  # A few were read again.
    crossed = evaluate_readers(pd.concat(halves), columns={"repeat": "s"})
    assert find_mean(crossed, "auc", versus="b") == find_mean(
        evaluate_readers(frame), "auc", versus="b"
    )
