"""A copy of a frozen plan keeps its history, and a freeze claims only what is known."""

import shutil

import numpy as np
import pytest

from evalcore.archive.seal import seal
from evalcore.archive.verify import verify
from evalcore.history.freeze import freeze
from evalcore.pipeline.check import check as run_checks
from evalcore.pipeline.plan import Options, Plan
from tests.support.commands import published
from tests.support.direct import run_directly
from tests.support.forging import forge
from tests.support.frozen import AUDIT, FRAME, KEYS, QUARTERS, RELABELLED, edited, frozen_and_run
from tests.support.results import check
from tests.support.studies import write_study

EASIER = KEYS | {"data": "future.csv", "criteria": [{"metric": "auc", "above": 0.5}]}
BY_SEX = {"score": "sex", "ratings": ["f", "m"]}
FRESH = FRAME.assign(id="new-" + FRAME.id, s=np.random.default_rng(2).normal(FRAME.y).round(6))


def frozen_copy(home, frame, keys=EASIER):
    freeze(write_study(home, None, keys, "copy.yaml"))
    return write_study(home, frame, keys, "copy.yaml")


def reuse(home, frame, keys=EASIER):
    return check(run_checks(write_study(home, frame, keys, "copy.yaml"))[0], "test_reuse")


def test_a_copy_shows_the_failure_on_page_one_and_verifies(home):
    study, out = frozen_copy(home, FRAME), home / "second"
    standing = run_directly(study, out).results["freeze"]
    assert (standing["before_data"], standing["caveat"]) == (False, "on_record")
    page = (out / "report.html").read_text("utf-8")
    assert "60 of 60 test cases; criteria not met" in page.partition("</section>")[0]
    assert "before its test data" not in page
    assert verify(out, [home / "future.csv"]).exit_code == 0

    (home / "study.freeze").unlink()
    assert run_directly(study, out).made == []
    forge(out, "results.json", lambda results: results["other_runs"].clear())
    assert "had these data" in verify(out, [home / "future.csv"]).differences[0]


@pytest.mark.parametrize(
    ("frame", "keys", "said"),
    [
        (RELABELLED[10:], {}, "50 of 50 test cases"),
        (FRESH.assign(id=[*FRAME.id[:3], *FRESH.id[3:]]), {}, "3 of 60 test cases"),
        (RELABELLED[10:].assign(id=range(50)), {}, "50 of 50 test scores"),
        (
            FRAME[::-1],
            {"columns": {}, "classifiers": {"t": {"score": "s"}}},
            "60 of 60 test scores",
        ),
        (
            FRAME,
            {"columns": {}, "subgroups": [], "classifiers": {"t": BY_SEX}},
            "the same data file",
        ),
    ],
)
def test_the_same_data_are_known_under_other_names_without_a_freeze(home, frame, keys, said):
    found = reuse(home, frame, EASIER | keys)
    assert found["status"] == "warn"
    assert f"({said}; criteria not met)" in found["message"]


def test_without_the_private_folder_the_same_cases_warn_and_others_are_not_checked(home):
    frozen_copy(home, None)
    shutil.rmtree(home / "evalcore-ledger")
    assert reuse(home, RELABELLED)["status"] == "warn"
    assert reuse(home, FRESH)["status"] == "not_checked"


@pytest.mark.parametrize(("frame", "status"), [(FRESH, "pass"), (FRAME, "warn")])
def test_a_later_plan_changes_nothing_in_an_earlier_result(home, frame, status):
    (home / "requirements.freeze").write_text("numpy==2.0\n")
    files, study = published(home / "out"), frozen_copy(home, frame)
    results = run_directly(study, home / "second", pages=False).results
    assert check(results, "test_reuse")["status"] == status
    assert results["freeze"]["before_data"] == (status == "pass")
    assert run_directly(study, home / "second", pages=False).made == []
    assert run_directly(home / "study.yaml", pages=False).made == []
    assert published(home / "out") == files


def test_a_backup_of_the_record_is_no_other_plan(home):
    shutil.copy(home / "study.freeze", home / "backup.freeze")
    results = run_checks(write_study(home, FRAME[::-1], KEYS))[0]
    assert check(results, "test_reuse")["status"] == "pass"


def test_two_plans_that_were_both_frozen_first_keep_that_claim(tmp_path):
    study = frozen_copy(tmp_path, FRAME)
    frozen_and_run(tmp_path)
    results = run_directly(study, tmp_path / "second", pages=False).results
    assert results["freeze"]["before_data"]
    assert check(results, "test_reuse")["status"] == "warn"


def test_only_the_files_that_the_freeze_named_are_known_to_have_been_absent(tmp_path):
    def caveat(name, *data):
        study = write_study(tmp_path, None, KEYS | {"data": name})
        standing = Plan.of(study, options=Options(data=[str(tmp_path / d) for d in data])).freeze
        assert standing["before_data"] == (standing["caveat"] is None)
        return standing["caveat"]

    FRAME.to_csv(tmp_path / "old.csv")
    freeze(write_study(tmp_path, None, KEYS | {"data": "slip.csv"}))
    assert freeze(write_study(tmp_path, None, KEYS | {"data": "test*.csv"}))[1]
    FRAME.to_csv(tmp_path / "test1.csv")
    assert caveat("./test*.csv") is caveat("test*.csv", "test1.csv") is None
    assert caveat("test*.csv", "old.csv") == caveat("old.csv") == "other_files"


@pytest.mark.parametrize("goal", [0.95, 0.5])
def test_data_that_were_sealed_before_the_freeze_were_not_absent(tmp_path, goal):
    run_directly(write_study(tmp_path, FRAME, KEYS))
    seal(tmp_path / "out")
    study = frozen_copy(tmp_path, FRAME, EASIER | {"criteria": [{"metric": "auc", "above": goal}]})
    results = run_directly(study, tmp_path / "second", pages=False).results
    assert results["freeze"]["caveat"] == "on_record"


def test_another_audit_may_add_periods_but_not_repeat_or_change_them(tmp_path):
    frozen_and_run(tmp_path, QUARTERS[:120], AUDIT)
    keys = AUDIT | {"data": "future.csv"}
    assert reuse(tmp_path, QUARTERS, keys)["status"] != "warn"
    assert reuse(tmp_path, QUARTERS[:120], keys)["status"] == "warn"
    assert reuse(tmp_path, edited(QUARTERS, "y", [0], 1), keys)["status"] == "warn"
