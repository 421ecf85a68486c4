"""The designs and layouts that a reader study may have."""

import numpy as np
import pandas as pd
import pytest

from evalcore.errors import InputError
from tests.support.readers import evaluate_readers, readings


def test_layouts_and_row_order_change_nothing():
    frame = readings()
    wide = evaluate_readers(frame, ["a", "b", "ai"], readers={"standalone": "ai"})
    long = frame.melt(["case", "y", "reader"], ["a", "b"], "modality", "score")
    alone = frame.drop_duplicates("case").assign(modality="ai", score=lambda f: f.ai, reader=None)
    long = pd.concat([long, alone[list(long)]]).sample(frac=1, random_state=0)
    classifiers = {name: {"score": "score", "threshold": 3} for name in ("a", "b", "ai")}
    found = evaluate_readers(long, columns={"classifier": "modality"}, classifiers=classifiers)
    assert found["estimates"] == wide["estimates"]


@pytest.mark.parametrize(
    ("blank", "design"),
    [
        (
            lambda f: [f.index == 5, f.index < 0],
            "missing readings: reader 'r0' lacks 1 of 36 cases",
        ),
        (lambda f: [f.reader < "r2", f.reader >= "r2"], "readers nested within modalities"),
        (lambda f: [f.case < 18, f.case >= 18], "cases nested within modalities"),
        (lambda f: [f.case % 4 != f.index // 36] * 2, "cases nested within readers"),
        (lambda f: [(f.case < 18) == (f.reader < "r2")] * 2, "split-plot"),
    ],
)
def test_other_designs_are_refused_by_name(blank, design):
    frame = readings()
    for name, rows in zip("ab", blank(frame), strict=True):
        frame.loc[rows, name] = np.nan
    with pytest.raises(InputError, match=f"not fully crossed.*{design}"):
        evaluate_readers(frame)


def test_a_reader_under_a_second_code_is_refused():
    frame = readings(size=60)
    twice = pd.concat([frame, frame[frame.reader == "r1"].assign(reader="r9")])
    with pytest.raises(InputError, match=r"'r1', 'r9' gave the same score in all 120 readings"):
        evaluate_readers(twice)
