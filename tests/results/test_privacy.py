"""Nothing that is published tells of one person. All data are simulated."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.direct import run_directly
from tests.helpers import ROOT, command, evaluate, find, plan, published, write_study
from tests.analyses.audit.test_audit import QUICK, audit, by_period, keys, lights, quarter
from tests.report.test_report import page_text

CALLED = {"scale": "probability", "threshold": 0.3}


def with_lone_site(frame, **own):
    frame = frame.assign(site=np.where(frame.id % 2, "East", "West"), age=20.0 + frame.id % 50)
    for column, value in {"site": "Lone", **own}.items():
        frame.loc[0, column] = value
    return frame


def everything(folder):
    files = {name: each for name, each in published(folder).items() if "private/" not in name}
    with zipfile.ZipFile(io.BytesIO(files["tables.xlsx"])) as book:
        return b"".join([*files.values(), *map(book.read, book.namelist())])


def of_lone(results):
    lists = (results[name] for name in ("estimates", "confusion", "criteria"))
    places = (r for each in lists for r in each)
    return [r for r in places if "Lone" in f"{r['level']}{r.get('versus_level')}"]


def test_rare_values_of_features_are_in_no_published_file(tmp_path):
    frames = [
        quarter(n, 201).assign(
            mail=lambda f: [f"p{i}@example.org" for i in f.id],
            job=lambda f: np.where(f.id < 19, "astronaut", np.where(f.id < 39, "baker", "clerk")),
            income=lambda f: 50_000.37 + 1000 * f.id,
            loans=lambda f: np.where(f.id == 0, -98765.0, f.id % 2),
        )
        for n in range(2)
    ]
    settings = {"covariates": ["mail", "job", "income", "loans"]}
    ran = run_directly(write_study(tmp_path, pd.concat(frames), plan(**keys(settings))))
    seen = everything(tmp_path / "out")
    for rare in (b"example.org", b"astronaut", b"000.37", b"-98765"):
        assert rare not in seen
    bins = {each["name"]: each for each in ran.results["audit"]["baseline"]["snapshot"]["bins"]}
    assert bins["job"]["levels"] == ["baker", "clerk"]
    assert np.bincount(np.searchsorted(bins["income"]["edges"], frames[0].income)).min() == 20
    assert lights(ran.results, "covariates") == ["grey"]


def test_it_is_subjects_who_must_share_a_value():
    frame = quarter(0).assign(who=lambda f: np.maximum(f.id, 30))
    frame["job"] = np.where(frame.who == 30, "astronaut", "clerk")
    results = by_period(frame, columns={"subject": "who"}, settings={"covariates": "job"})
    assert "astronaut" not in json.dumps(results)


def test_a_rare_flag_that_spreads_is_still_seen():
    frames = (quarter(n).assign(flag=lambda f, n=n: 1.0 * (f.id < 3 + 200 * n)) for n in range(2))
    assert lights(audit(*frames, settings={"covariates": "flag"}), "covariates") == ["red"]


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


@pytest.mark.parametrize("audited", [False, True])
def test_what_is_published_of_a_single_subject_is_the_same_whoever_it_is(audited):
    def results(**own):
        frames = [with_lone_site(quarter(n, 80), **own) for n in range(1 + audited)]
        more = {"subgroups": ["site", "region"], "intersections": [["site", "region"]], **QUICK}
        if audited:
            return evaluate(pd.concat(frames), CALLED, **keys() | more)
        criteria = {"metric": "sensitivity", "group": "site", "above": 0.1}
        return evaluate(frames[0], CALLED, criteria=criteria, prevalence=0.1, **more)

    first, *others = (of_lone(results(y=y, s=s)) for y in (0, 1) for s in (0.01, 0.99))
    assert others == [first] * 3
    assert {(each["estimate"], each["positives"], each.get("met", False)) for each in first} == {
        (None, None, False)
    }
    assert next(each["n"] for each in first if each["metric"] == "auc") == 1


def test_a_single_subject_takes_no_part_in_a_test_of_heterogeneity():
    def tests(**own):
        results = evaluate(with_lone_site(quarter(0, 80), **own), CALLED, subgroups="site", **QUICK)
        return [each for each in results["estimates"] if "heterogeneity" in each["metric"]]

    assert tests(y=0, s=0.9) == tests(y=1, s=0.1) != []


def test_a_single_baseline_subject_is_not_given_away_by_later_changes():
    later = quarter(1).assign(site="Lone")
    results = audit(with_lone_site(quarter(0)), later, subgroups="site")
    changes = [each for each in of_lone(results) if each["metric"].endswith(("_change", "psi"))]
    assert {(each["estimate"], each["versus_estimate"]) for each in changes} == {(None, None)}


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
    with zipfile.ZipFile(ROOT / "tests" / "stored" / "audit-0.3.0.zip") as stored:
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


@pytest.mark.parametrize("others", [0, 30])
def test_a_period_with_one_outcome_tells_nothing_of_it_and_greys_no_light(others):
    before = quarter(0, 3000), quarter(1, 3000)

    def results(y, s):
        begun = quarter(2, 1 + others).assign(y=np.nan)
        begun.loc[0, ["y", "s"]] = y, s
        found = evaluate(pd.concat([*before, begun]), CALLED, **keys())
        lists = (*found["estimates"], *found["confusion"], *found["audit"]["periods"])
        own = [each for each in lists if each["period"] == "2025Q3"]
        return [e for e in own if not others or "shares" not in e], found["audit"]["current"]

    (first, current), (second, _) = results(1, 0.918273), results(0, 0.012345)
    if others:  # The scores of all 31 are no one's own.
        first, second = (
            [e for e in each if e["metric"] not in ("psi", "herfindahl")]
            for each in (first, second)
        )
    assert first == second
    assert {each["light"] for each in current if each["measure"] != "data"} == {"green"}


def test_a_period_of_one_subject_is_printed_as_withheld(tmp_path):
    frames = quarter(0, 60), quarter(1, 1).assign(y=1, s=0.918273)
    more = keys({"grade": "region"}, subgroups="region")
    run_directly(write_study(tmp_path, pd.concat(frames), plan(CALLED, **more)))
    assert b"918273" not in everything(tmp_path / "out")
    assert "91.8" not in page_text(tmp_path / "out")


@pytest.mark.parametrize(("column", "audited"), [("s", False), ("s", True), ("rate", True)])
def test_a_level_in_which_only_one_subject_has_a_score_or_a_rate(column, audited):
    frame = with_lone_site(quarter(0, 80).assign(rate=0.3), y=1, **{column: 0.654321})
    frame.loc[1, ["site", column]] = "Lone", np.nan
    settings = {"grade": "site"} | ({"predicted": "rate"} if column == "rate" else {})
    more = keys(settings) if audited else QUICK
    results = evaluate(frame, CALLED, subgroups="site", **more)
    assert "654321" not in json.dumps([results[key] for key in results if key != "curves"])
    metric = "event_rate" if audited else "sensitivity"
    assert find(results, metric, level="Lone")["method"] == "withheld"
