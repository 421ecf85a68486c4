import numpy as np
import pandas as pd
import pytest

import evalcore
from tests.support.commands import run
from tests.support.paths import ROOT
from tests.support.studies import SIMULATED_PLAN, simulated, write_study

TRUTH, SCORE = [1, 1, 0, 0], [2, 4, 1, 3]


@pytest.mark.parametrize(
    "kind",
    [list, tuple, np.array, pd.Series, pd.Categorical, pd.array, lambda v: np.array(v, object)],
)
def test_any_container_will_do(kind):
    result = evalcore.auc(kind(TRUTH), kind(SCORE))
    assert (result.estimate, result.method) == (0.75, "envelope")


def test_labels_and_directions_are_declared():
    labels = ["ill", "ill", "well", "well"]
    assert evalcore.auc(labels, SCORE, positive="well", direction="lower").estimate == 0.75
    result = evalcore.compare(labels, SCORE, SCORE, positive="ill", direction=("higher", "lower"))
    assert (result.estimate, result.method) == (0.5, "delong_guarded")


@pytest.mark.parametrize(
    "score",
    [[*SCORE, None], np.array([*SCORE, np.nan]), np.ma.array([*SCORE, 0], mask=[0, 0, 0, 0, 1])],
)
def test_rows_left_out_are_counted(score):
    result = evalcore.auc([*TRUTH, 1], score)
    assert result.estimate == 0.75
    assert result.note.endswith(": 1.")


def test_one_class_is_not_estimable():
    result = evalcore.auc([1, 1], [1, 2], method="bca")
    assert (result.estimate, result.note) == (None, "Not estimable: there are no negative cases.")


@pytest.mark.parametrize(
    ("truth", "score", "options", "message"),
    [
        (["a", "a", "b", "b"], SCORE, {}, "positive"),
        ([1, 2, 1, 2], SCORE, {}, "positive"),
        (TRUTH, SCORE[:3], {}, "lengths"),
        ([], [], {}, "lengths"),
        (TRUTH, np.ones((4, 2)), {}, "shape"),
        (TRUTH, None, {}, "shape"),
        (pd.Series(TRUTH), pd.Series(SCORE)[::-1], {}, "indexes"),
        (TRUTH, SCORE, {"method": "delog"}, "Did you mean 'delong'"),
        (TRUTH, SCORE, {"weight": [1, -1, 1, 1]}, "negative weight"),
        (TRUTH, SCORE, {"subject": ["a", None, "b", "c"]}, "missing identifier"),
    ],
)
def test_bad_arguments_are_named(truth, score, options, message):
    with pytest.raises(ValueError, match=message):
        evalcore.auc(truth, score, **options)


def test_evaluate_gives_what_the_command_writes(tmp_path):
    study = write_study(tmp_path, simulated(), SIMULATED_PLAN)
    assert evalcore.evaluate(simulated(), study) == run(study)


def test_the_example_in_the_docs_runs(capsys):
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert "0.22067" in capsys.readouterr().out


@pytest.mark.parametrize("frame", ["scores.csv", {"truth": [1, 0], "fine": [1]}])
def test_evaluate_needs_a_table(frame):
    with pytest.raises(evalcore.InputError, match="data frame"):
        evalcore.evaluate(frame, SIMULATED_PLAN)
