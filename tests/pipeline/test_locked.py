import json
import shutil

import pandas as pd
import pytest

from evalcore import InputError
from evalcore.history.earlier_results import as_lock
from evalcore.pipeline.replacing import replaced_files
from evalcore.study.load import parse_study
from tests.support.commands import command, run
from tests.support.results import check, find
from tests.support.studies import plan, scored, write_study

KEYS = plan(
    {"threshold": {"specificity": 0.8}},
    columns={"case": "id", "split": "split"},
    criteria={"metric": "specificity", "above": 0.1},
    intervals={"replicates": 100},
)
TUNE = scored([4, 6, 8, 9, 10], [1, 2, 3, 5, 7], split="tune", id=list("abcdefghij"))
TEST = scored([5.5, 20, 30], [0, 1, 9.5], split="test", id=list("klmnop"))
NEW = scored([7, 8, 2], [6.5, 9, 12], id=list("uvwxyz"))


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    study = write_study(tmp_path_factory.mktemp("first"), pd.concat([TUNE, TEST]), KEYS)
    assert run(study)["thresholds"][0]["threshold"] == 6
    return study


def test_a_locked_rerun_keeps_the_threshold_and_diff_says_what_changed(first, tmp_path):
    NEW[:3].to_csv(tmp_path / "a.csv", index=False)
    NEW[3:].to_csv(tmp_path / "b.csv", index=False)
    files, earlier, out = (
        (tmp_path / "a.csv", tmp_path / "b.csv"),
        first.parent / "out",
        tmp_path / "o",
    )
    results = run(first, "--data", *files, "--locked-from", earlier, out=out, expect=4)
    assert find(results, "sensitivity", at={"threshold": 6})["numerator"] == 2
    assert (
        check(results, "case_overlap")["status"],
        results["flow"]["splits"]["tune"]["rows"],
    ) == ("pass", 10)
    assert str(tmp_path) not in (out / "manifest.json").read_text("utf-8")
    command("verify", out, "--data", *files, first.parent / "scores.csv")
    command(
        "seal",
        out,
        "--with-data",
        "--study",
        shutil.copytree(first.parent, tmp_path / "s") / first.name,
    )
    assert "omputed" in command("verify", *tmp_path.glob("o-*.zip")).stdout

    said = command("diff", earlier, out, cwd=tmp_path).stdout
    for expected in (
        "File a.csv: none ->",
        "Plan: no change",
        "Software: no change",
        "Met -> Not met",
    ):
        assert expected in said
    assert "specificity, s, threshold by specificity 0.8: 66.7% (2/3" in said
    [page] = tmp_path.glob("diff-*.html")
    assert "Not met" in page.read_text("utf-8")
    assert "0 changed, 0 added, 0 removed" in command("diff", out, out, "-o", page).stdout
    assert "did not write it" in command("diff", out, out, "-o", files[0], expect=2).stderr


def test_new_cases_are_checked_against_the_earlier_development_data(first, tmp_path):
    home = shutil.copytree(first.parent, tmp_path / "home")
    # The new file takes the old one's place, so only the cache has the development rows.
    NEW.assign(id=list("avwxyz")).to_csv(home / "scores.csv", index=False)
    study, lock = home / "study.yaml", ("--locked-from", home / "out")
    results = run(study, *lock, out=tmp_path / "o", expect=3)
    assert (check(results, "case_overlap")["count"], results["estimates"]) == (1, [])
    shutil.rmtree(home / "out" / ".cache")
    said = command("run", study, *lock, "-o", tmp_path / "p", expect=2).stderr
    assert "'scores.csv' is not beside the study" in said


def test_without_a_lock_the_rule_is_applied_again_and_prune_keeps_what_is_used(first, tmp_path):
    out = shutil.copytree(first.parent / "out", tmp_path / "out")
    pd.concat([TUNE.assign(s=TUNE.s + 1), TEST]).to_csv(tmp_path / "x=1.csv", index=False)
    options = ("--data", tmp_path / "x=1.csv")
    assert run(first, *options, out=out)["thresholds"][0]["threshold"] == 7
    assert len(list((out / ".cache" / "ingest").iterdir())) == 2
    command("prune", out)
    assert len(list((out / ".cache" / "ingest").iterdir())) == 1
    assert "Reading" not in command("run", first, *options, "-o", out, "--no-pdf").stderr
    command("prune", out, "--all")
    assert not list((out / ".cache").glob("*/*/receipt.json"))
    assert json.loads((out / "previous" / "results.json").read_bytes())["estimates"]
    command("prune", tmp_path, expect=2)


def test_a_lock_checks_overlap_when_the_plan_names_no_split(first, tmp_path):
    keys = KEYS | {"columns": {"case": "id"}, "classifiers": {"t": {"score": "s"}}, "criteria": []}
    study = write_study(tmp_path, NEW.assign(id=list("avwxyz")), keys)
    shutil.copy(first.parent / "scores.csv", tmp_path / "old.csv")
    results = run(study, "--locked-from", first.parent / "out", expect=3)
    assert check(results, "case_overlap")["count"] == 1


def test_a_lock_loses_no_identifier_and_no_development_row(first, tmp_path):
    nameless = parse_study(KEYS | {"data": "x", "columns": {"split": "split"}}, "plan")
    with pytest.raises(InputError, match=r"had columns\.case"):
        as_lock(first.parent / "out", nameless)
    study = write_study(
        tmp_path, NEW.assign(split=["train"] + ["test"] * 5), KEYS | {"criteria": []}
    )
    run(study, "--locked-from", first.parent / "out")
    with pytest.raises(InputError, match="rows of its own"):
        as_lock(tmp_path / "out", parse_study(KEYS | {"data": "x"}, "plan"))


def test_a_lock_refuses_a_changed_threshold(first):
    changed = KEYS | {"data": "x", "classifiers": {"s": {"score": "s", "threshold": 3}}}
    with pytest.raises(InputError, match="threshold is not as it was"):
        as_lock(first.parent / "out", parse_study(changed, "plan"))


def test_each_file_of_a_plan_is_replaced_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    classifiers = {"old": {"score": "s", "file": "old.csv"}}
    keys = plan(classifiers=classifiers, columns={"case": "id"})
    study = parse_study(keys | {"data": {"train": "a.csv", "test": "b.csv"}}, "plan")
    assert replaced_files(study, ["c.csv", "old=d.csv"]) == {
        "data": {"train": ["a.csv"], "test": [str(tmp_path / "c.csv")]},
        "classifiers.old.file": [str(tmp_path / "d.csv")],
    }
    with pytest.raises(InputError, match="also reads a file for 'old'"):
        replaced_files(study, ["c.csv"])
    with pytest.raises(InputError, match="Did you mean 'old'"):
        replaced_files(study, ["olde=c.csv"])
