"""Each run's test data in the freeze record, and what `test_reuse` says once they change."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest

from evalcore.errors import InputError
from evalcore.history import journal
from evalcore.history.freeze import freeze, record_of
from evalcore.history.ledger import Ledger
from evalcore.pipeline.check import check as run_checks
from evalcore.pipeline.plan import Plan
from tests.support.commands import command, published, run
from tests.support.direct import run_directly
from tests.support.frozen import (
    AUDIT,
    FRAME,
    KEYS,
    QUARTERS,
    RELABELLED,
    edited,
    frozen_and_run,
)
from tests.support.paths import ROOT, STORED
from tests.support.results import check
from tests.support.studies import plan, write_study


def reuse(home, frame, keys=KEYS):
    return check(run_checks(write_study(home, frame, keys))[0], "test_reuse")


@pytest.mark.parametrize(
    ("frame", "counted", "uncounted"),
    [
        (RELABELLED, "4 labels changed", "labels changed"),
        (edited(FRAME, "y", [5], None), "1 label changed", "labels changed"),
        (edited(FRAME, "s", [0, 7], 0.0), "2 scores of “s” changed", "scores of “s” changed"),
        (edited(FRAME, "s", [0], None), "1 score of “s” changed", "scores of “s” changed"),
        (
            FRAME.assign(sex=[*FRAME.sex[:3].map({"f": "m", "m": "f"}), *FRAME.sex[3:]]),
            "3 values of “sex” changed",
            "values of “sex” changed",
        ),
        (FRAME[5:], "5 cases were removed", "test cases were added, removed or changed"),
        (
            pd.concat([RELABELLED[1:], FRAME[:2].assign(id=["a", "b"])]),
            "3 labels changed, 1 case was removed and 2 cases were added",
            "test cases were added, removed or changed",
        ),
    ],
)
def test_what_changed_is_counted_or_without_the_private_folder_named(
    home, frame, counted, uncounted
):
    before = "(60 test rows, 30 positive; criteria not met)"
    found = reuse(home, frame)
    assert (found["status"], found["count"]) == ("warn", 1)
    assert found["message"].endswith(f"{before}, {counted}.")
    shutil.rmtree(home / "evalcore-ledger")
    assert reuse(home, frame)["message"].endswith(f"{before}, {uncounted}.")


def test_the_same_cases_saved_another_way_are_no_change(home):
    shuffled = FRAME.sample(frac=1, random_state=1).assign(note="new")
    assert reuse(home, shuffled.to_csv(sep=";"))["status"] == "pass"
    shutil.rmtree(home / "evalcore-ledger")
    assert reuse(home, shuffled)["status"] == "pass"
    other = KEYS | {"classifiers": KEYS["classifiers"] | {"t": {"score": "t"}}, "criteria": []}
    assert reuse(home, shuffled.assign(t=1.0), other)["status"] == "pass"


def test_without_identifiers_rows_are_matched_by_their_values(tmp_path):
    keys = KEYS | {"columns": {}}
    frozen_and_run(tmp_path, keys=keys)
    assert reuse(tmp_path, FRAME[::-1], keys)["status"] != "warn"
    assert reuse(tmp_path, RELABELLED, keys)["message"].endswith("4 labels changed.")
    assert reuse(tmp_path, FRAME[2:], keys)["message"].endswith("2 cases were removed.")
    shutil.rmtree(tmp_path / "evalcore-ledger")
    assert reuse(tmp_path, RELABELLED, keys)["status"] == "warn"


def test_development_data_count_where_a_threshold_is_made_from_them(tmp_path):
    frame = FRAME.assign(split=np.repeat(["train", "tune", "test"], 20))
    keys = plan({"threshold": {"specificity": 0.8}}, columns={"case": "id", "split": "split"})
    frozen_and_run(tmp_path, frame, keys)
    assert reuse(tmp_path, frame[2:], keys)["status"] == "pass"
    found = reuse(tmp_path, frame.drop([20, 22]), keys)
    assert found["message"].endswith("the tuning data changed.")


def test_another_sheet_of_one_workbook_is_other_data(tmp_path):
    keys = KEYS | {"data": "scores.xlsx", "read": {"sheet": "first"}}
    with pd.ExcelWriter(tmp_path / "scores.xlsx") as workbook:
        FRAME.to_excel(workbook, sheet_name="first")
        RELABELLED.to_excel(workbook, sheet_name="second")
    frozen_and_run(tmp_path, None, keys)
    assert "4 labels" in reuse(tmp_path, None, keys | {"read": {"sheet": "second"}})["message"]


def test_a_run_that_failed_hygiene_showed_no_figure(tmp_path):
    frozen_and_run(tmp_path, pd.concat([FRAME, RELABELLED[:1]]))
    assert reuse(tmp_path, FRAME)["status"] == "pass"


def test_the_history_survives_other_folders_snakemake_and_going_back(tmp_path):
    study, out = write_study(tmp_path, None, KEYS), tmp_path / "out"
    freeze(study)
    write_study(tmp_path, FRAME, KEYS)
    options = "--cores", 1, "--config", f"study={study}", f"output={tmp_path / 'first'}"
    command("-s", ROOT / "Snakefile", *options, module="snakemake", cwd=tmp_path, expect=1)
    RELABELLED.to_csv(tmp_path / "other.csv")
    results = run(study, "--data", tmp_path / "other.csv", expect=4)
    assert results["freeze"]["runs"][0]["changes"] == [{"what": "label", "count": 4}]
    page_one = (out / "report.html").read_text("utf-8").partition("</section>")[0]
    assert "run before on other data: see" in page_one
    assert "4 labels changed" in page_one
    for content in (*published(out).values(), record_of(study).read_bytes()):
        assert b"MRN-" not in content
    assert all(b"MRN-" not in each for each in published(tmp_path / "evalcore-ledger").values())
    assert "4 labels changed" in reuse(tmp_path, FRAME)["message"]


def test_a_rerun_is_cached_and_new_author_text_is_no_reuse(home):
    study, record = home / "study.yaml", record_of(home / "study.yaml").read_bytes()
    files = published(home / "out")
    assert run_directly(study, pages=False).made == []
    assert published(home / "out") == files
    write_study(home, None, KEYS | {"title": "Final", "report": {"text": {"summary": "Well."}}})
    again = run_directly(study, pages=False)
    assert "hygiene" not in again.made
    assert check(again.results, "test_reuse")["status"] == "pass"
    assert record_of(study).read_bytes() == record

    assert "hygiene" in run_directly(write_study(home, RELABELLED, KEYS), pages=False).made
    again = run_directly(study, pages=False)
    assert (again.made, check(again.results, "test_reuse")["status"]) == ([], "warn")


def test_a_run_that_cannot_be_recorded_publishes_nothing(home):
    shutil.rmtree(home / "evalcore-ledger")
    (home / "evalcore-ledger").write_text("in the way")
    assert run_directly(home / "study.yaml", pages=False).results["freeze"]
    with pytest.raises(InputError, match="cannot be recorded"):
        run_directly(write_study(home, RELABELLED, KEYS), pages=False)
    assert not (home / "out" / "results.json").exists()


def test_a_fresh_checkout_regains_the_private_trace(home):
    shutil.rmtree(home / "evalcore-ledger")
    run_directly(home / "study.yaml", pages=False)
    trace = journal.read(home / "study.freeze")[-1]["trace"]
    assert Ledger(home / "evalcore-ledger").holds(trace)


@pytest.mark.parametrize("case", ["id", None])
def test_an_audit_may_grow_but_not_change(tmp_path, case):
    keys = AUDIT | {"columns": {"case": case, "period": "quarter"}}
    frozen_and_run(tmp_path, edited(QUARTERS[:110], "y", [58, 59, 100], None).drop(4), keys)
    grown = QUARTERS.drop(4)
    assert reuse(tmp_path, grown, keys)["status"] == "pass"
    for frame, said in (
        (edited(grown, "y", [0, 2], 1), "2 labels changed"),
        (edited(grown, "s", [9], 0.0), "1 score of “s” changed"),
        (grown.drop([7, 8]), "2 cases were removed"),
        (QUARTERS, "1 case was added"),
    ):
        assert reuse(tmp_path, frame, keys)["message"].endswith(f"), {said}.")
    shutil.rmtree(tmp_path / "evalcore-ledger")
    assert reuse(tmp_path, grown, keys)["status"] == "not_checked"


def test_a_training_only_study_can_be_frozen(tmp_path):
    keys = plan(data={"train": "train.csv"}, columns={"case": "id"}, training={"replicates": 2})
    FRAME.to_csv(tmp_path / "train.csv")
    study = write_study(tmp_path, None, keys)
    assert "Frozen" in command("freeze", study).stdout
    assert run_directly(study, pages=False).results["freeze"]["changes"] == []


@pytest.mark.parametrize("name", ["study", "audit"])
def test_the_freezes_of_release_0_3_0_read_as_unchanged(tmp_path, name):
    shutil.unpack_archive(STORED / "freezes-0.3.0.zip", tmp_path)
    study = tmp_path / f"{name}.yaml"
    lines = [json.loads(line) for line in record_of(study).read_text().splitlines()]
    assert freeze(study) == (lines[0], False)
    standing = Plan.of(study).freeze
    assert (standing["changes"], standing["sha256"]) == ([], lines[0]["sha256"])
    assert check(run_directly(study, pages=False).results, "test_reuse")["status"] != "warn"
    assert journal.read(record_of(study))[: len(lines)] == lines
