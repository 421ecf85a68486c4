"""Training rows never pass for test rows because the plan does not name their column."""

from contextlib import nullcontext

import pandas as pd
import pytest

import evalcore
from evalcore import InputError
from tests.support.saving import FORMATS, load
from tests.support.studies import evaluate, plan, scored

REFUSED = r"column 'Usage': it holds .* takes every row as test.*not_splits: \[Usage\]"


def marked(values, name="Usage"):
    half = len(values) // 2
    return scored(range(half), range(half, len(values)), **{name: values})


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("first", ["test", None])
def test_the_last_row_of_any_format_counts(tmp_path, form, first):
    files = {"a": FORMATS[form](marked([first] * 1100 + ["test", "Training"]))}
    with pytest.raises(InputError, match=REFUSED):
        load(tmp_path, files, plan())
    data, _ = load(tmp_path, files, plan(read={"not_splits": "usage"}))
    assert data.in_test.sum() == 1102


@pytest.mark.parametrize(
    "values",
    [
        ["val", "test"],
        ["development", "external"],
        ["train_1", "train_2", "Internal test", "unused"],
        ["TRAIN", "hold-out"],
        ["train", "test", *"abcdefghij"],
    ],
)
def test_splits_are_known_by_their_values(values):
    with pytest.raises(InputError, match=REFUSED):
        evalcore.evaluate(marked(values), plan())


@pytest.mark.parametrize("kind", ["category", "object", "str", "index"])
def test_any_column_of_a_data_frame_counts(tmp_path, kind):
    frame = marked(["test"] * 600 + ["train"] * 2)
    frame = frame.set_index("Usage") if kind == "index" else frame.astype({"Usage": kind})
    with pytest.raises(InputError, match=REFUSED):
        evalcore.evaluate(frame, plan())
    with pytest.raises(InputError, match=REFUSED):
        load(tmp_path, {"a": frame.to_parquet()}, plan())


@pytest.mark.parametrize("form", FORMATS)
def test_a_flag_for_training_rows_counts(tmp_path, form):
    with pytest.raises(InputError, match="column 'is_train'"):
        load(tmp_path, {"a": FORMATS[form](marked([True, False], "is_train"))}, plan())


def test_each_file_may_hold_one_split(tmp_path):
    files = {"a": marked(["train"] * 2), "b": marked(["test"] * 4).to_parquet()}
    with pytest.raises(InputError, match=REFUSED):
        load(tmp_path, files, plan(data=["a", "b"]))
    assert load(tmp_path, files, plan(data={"train": "a", "test": "b"}))[0].in_test.sum() == 4


def test_a_file_of_the_test_split_may_hold_no_training_rows(tmp_path):
    files = {"a": marked(["train"] * 2), "b": marked(["train", "test"] * 2)}
    with pytest.raises(InputError, match=REFUSED):
        load(tmp_path, files, plan(data={"train": "a", "test": "b"}))


@pytest.mark.parametrize(
    "content", [",y,s\ntrain,1,1\ntest,0,0\n", '"y" "s" "u"\n"1" 1 1 "train"\n"2" 0 0 "test"\n']
)
def test_a_column_without_a_name_or_after_row_names_counts(tmp_path, content):
    with pytest.raises(InputError, match="takes every row as test"):
        load(tmp_path, {"a": content}, plan())


@pytest.mark.parametrize(
    "values",
    [
        ["bus", "train", "car", "walk"],
        ["valid", "invalid"],
        ["internal", "external"],
        ["test", "external test"],
        ["Sales", "Development", "Legal", "Finance", "Evaluation", "Support", "Audit", "Press"],
        [[1], [2]],
    ],
)
def test_other_words_are_no_splits(tmp_path, values):
    assert len(load(tmp_path, {"a": marked(values).to_parquet()}, plan())[0].cases) == len(values)


def test_a_frame_may_say_that_a_column_is_no_split():
    frame = pd.concat([marked(["train", "test"])] * 2)
    results = evalcore.evaluate(frame, plan(read={"not_splits": ["Usage"]}))
    assert results["flow"]["analysed"]["rows"] == 4


@pytest.mark.parametrize(("early", "refused"), [("tune", False), ("train", True)])
def test_an_audit_refuses_only_training_rows(early, refused):
    frame = scored(range(20, 60), range(40), part=[early, "test"] * 40, quarter=[1, 1, 2, 2] * 20)
    keys = {"profile": "audit", "columns": {"period": "quarter"}}
    with pytest.raises(InputError, match="part") if refused else nullcontext():
        assert evaluate(frame, **keys)["flow"]["analysed"]["rows"] == 80


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("is_test", [0, 1]),
        ("holdout", [True, False]),
        ("used_for_training", ["yes", "no"]),
        ("In sample", ["Y", "N"]),
        ("set", ["train", None]),
        ("set", ["Training", "Training"]),
    ],
)
def test_flags_and_lone_marks_of_training_are_refused(name, values):
    with pytest.raises(InputError, match="takes every row as test"):
        evalcore.evaluate(marked(values * 3, name), plan())
