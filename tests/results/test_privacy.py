"""Nothing that is published tells of one person. All data are simulated."""

import json
import zipfile

import pandas as pd
import pytest
from pytest import approx

from tests.support.audits import quarter
from tests.support.commands import command
from tests.support.direct import run_directly
from tests.support.pages import page_text
from tests.support.paths import STORED
from tests.support.privacy import CALLED, everything, with_lone_site
from tests.support.results import find
from tests.support.studies import QUICK, evaluate, plan, write_study


def test_the_snapshot_has_no_small_slice_and_none_is_left_by_subtraction():
    frame = with_lone_site(quarter(0, 101), age=77.125)
    frame.loc[1:19, "site"] = "Few"
    groups = ["site", {"column": "age", "cuts": 45}]
    slices = evaluate(frame, subgroups=groups, **QUICK)["snapshot"]["slices"]
    sites = {each["level"]: each for each in slices if each["group"] == "site"}
    assert sorted(sites) == ["East", "West"]
    assert [each["kind"] for each in sites["East"]["spreads"]] == ["score"]


@pytest.mark.parametrize(("rows", "median"), [(19, None), (21, 60_120)])
def test_quartiles_are_no_persons_value(rows, median):
    frame = quarter(0, rows).assign(income=lambda f: 50_123.37 + 1000 * f.id)
    [test] = evaluate(frame, subgroups={"column": "income", "cuts": 1}, **QUICK)["population"]
    assert (test["quartiles"]["income"] or [None] * 3)[1] == median


def test_a_single_subject_takes_no_part_in_a_test_of_heterogeneity():
    def tests(**own):
        results = evaluate(with_lone_site(quarter(0, 80), **own), CALLED, subgroups="site", **QUICK)
        return [each for each in results["estimates"] if "heterogeneity" in each["metric"]]

    assert tests(y=0, s=0.9) == tests(y=1, s=0.1) != []


def test_a_single_subject_ends_a_fixed_order():
    criteria = [
        {"metric": "sensitivity", "group": "site", "level": "Lone", "above": 0.01},
        {"metric": "auc", "above": 0.5},
    ]
    frame = with_lone_site(quarter(0), y=1, s=0.9)
    more = {"subgroups": "site", "criteria": criteria, "acceptance": {"order": "fixed"}}
    found = evaluate(frame, CALLED, **more, **QUICK)["criteria"]
    assert [(each["tested"], each["met"]) for each in found] == [(True, False), (False, False)]


def test_its_figures_go_to_the_private_folder(tmp_path):
    frame = with_lone_site(quarter(0, 80), y=1, s=0.9)
    frame = pd.concat([frame, frame[:1], frame[:1].assign(s=0.1)])
    more = {"columns": {"subject": "id", "site": "site"}, "dossier": {}, **QUICK}
    study = write_study(tmp_path, frame, plan(CALLED, **more))
    results = run_directly(study).results
    private = pd.read_csv(tmp_path / "out" / "private" / "single_subjects.csv")
    [table] = private[private["list"] == "confusion"].itertuples()
    assert (table.level, table.tp, table.fn) == ("Lone", 2, 1)
    assert find(results, "sensitivity", level="Lone")["n"] == 3
    assert "withheld: a single subject" in page_text(tmp_path / "out")
    assert evaluate(frame, CALLED, **more)["estimates"] == results["estimates"]


def test_an_audit_of_release_0_3_0_is_a_baseline_without_its_rare_values(tmp_path):
    with zipfile.ZipFile(STORED / "audit-0.3.0.zip") as stored:
        stored.extractall(tmp_path)
    with zipfile.ZipFile(tmp_path / "sealed.zip") as sealed:
        old = json.loads(sealed.read("results.json"))
    assert "example.org" in json.dumps(old)
    later = pd.read_csv(tmp_path / "scores.csv").query("period == '2025Q2'")
    settings = {"baseline_result": "sealed.zip", "covariates": ["contact", "loans"]}
    more = {"columns": {"period": "period", "site": "site"}, "data": "later.csv", **QUICK}
    results = run_directly(write_study(tmp_path, later, plan(audit=settings, **more))).results
    for metric in ("psi", "auc_change"):
        assert find(results, metric)["estimate"] == approx(find(old, metric)["estimate"])
    assert b"example.org" not in everything(tmp_path / "out")
    snapshot = results["audit"]["baseline"]["snapshot"]
    assert [each["level"] for each in snapshot["slices"]] == [None, "East", "West"]
    bins = {each["name"]: each for each in snapshot["bins"]}
    assert (bins["contact"]["levels"], bins["loans"]["edges"]) == (["post"], [0, 1])
    # 228 of 240 are reached by post in both periods.
    assert find(results, "psi", None, at={"covariate": "contact"})["estimate"] == approx(0)
    command("verify", tmp_path / "out", "--data", tmp_path / "later.csv")
    assert "Verdicts" in command("diff", "sealed.zip", "out", cwd=tmp_path).stdout
