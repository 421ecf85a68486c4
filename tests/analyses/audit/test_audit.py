import json
import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import evalcore
from evalcore import InputError
from evalcore.cases.ingest import ingest
from evalcore.cases.parts import FileTable
from evalcore.files.formats import read_frame
from evalcore.history.earlier_results import Earlier
from evalcore.pipeline import in_memory
from evalcore.pipeline.sources import Materials
from evalcore.study.load import parse_study
from tests.support.audits import audit, by_period, keys, lights, quarter
from tests.support.commands import command
from tests.support.direct import run_here
from tests.support.pages import page_text
from tests.support.results import check, find, limits
from tests.support.studies import QUICK, evaluate, plan, scored, write_study


def test_the_demo_flags_its_drift_and_nothing_before_it(demo_output):
    out = demo_output("audit")
    results = json.loads((out / "results.json").read_bytes())
    flagged = {(each["period"], each["light"]) for each in results["audit"]["lights"]}
    assert {light for period, light in flagged if period < "2026Q2"} == {"green"}
    assert lights(results, "auc")[-3:] == ["red"] * 3
    text = page_text(out)
    for expected in ("simulated", "Persistent: three periods", "In progress", "Model owner"):
        assert expected in text
    assert results["audit"]["baseline"]["sha256"] in text


def test_a_ninth_file_computes_one_period_and_a_changed_baseline_is_reported(tmp_path):
    study = write_study(tmp_path, None, plan(**keys(data="q*.csv", subgroups="region")))
    for number in range(8):
        quarter(number, 150).to_csv(tmp_path / f"q{number}.csv", index=False)
    before = run_here(study, pages=False)
    quarter(8, 150).to_csv(tmp_path / "q8.csv", index=False)
    said = command("run", study, "-o", tmp_path / "out", "--no-pdf").stderr
    assert [line for line in said.splitlines() if line.startswith("Auditing")] == [
        "Auditing 2027Q1"
    ]
    after = json.loads((tmp_path / "out" / "results.json").read_bytes())
    assert [each for each in after["estimates"] if each["period"] != "2027Q1"] == before[
        "estimates"
    ]
    assert after["audit"]["baseline"] == before["audit"]["baseline"]
    everything = pd.concat(quarter(number, 150) for number in range(9))
    assert evalcore.evaluate(everything, study)["estimates"] == after["estimates"]

    quarter(0, 150, seed=1).to_csv(tmp_path / "q0.csv", index=False)
    changed = run_here(study, expect=4)["audit"]["baseline"]
    assert changed["changed_from"] == before["audit"]["baseline"]["sha256"]
    assert "The baseline has changed" in page_text(tmp_path / "out")
    command("verify", tmp_path / "out", "--data", tmp_path)


def test_a_digest_in_the_plan_pins_the_baseline():
    digest = audit(quarter(0))["audit"]["baseline"]["sha256"]
    pinned = {"baseline_sha256": digest[:12]}
    for first, changed in ((quarter(0)[::-1], None), (quarter(0)[1:], digest[:12])):
        assert (
            audit(first, quarter(1), settings=pinned)["audit"]["baseline"]["changed_from"]
            == changed
        )


def test_a_trivial_shift_in_many_cases_is_significant_and_green():
    z = stats.norm.ppf((np.arange(50_000) + 0.5) / 50_000)
    results = by_period(scored(z + 1, z), scored(z + 1.05, z + 0.05))
    assert find(results, "psi", period="2")["p"] < 1e-6
    assert lights(results, "psi") == ["green"]


def test_shared_subjects_are_paired_across_periods():
    first = quarter(0)
    second = first.assign(s=first.s + np.random.default_rng(0).normal(0, 0.05, 400))
    change = find(by_period(first, second, columns={"subject": "id"}), "auc_change")
    paired = evalcore.compare(first.y, second.s, first.s, subject=first.id)
    assert limits(change) == approx([paired.lower, paired.upper])
    strangers = by_period(first, second.assign(id=second.id + 1000), columns={"subject": "id"})
    then, now = (find(strangers, "auc", period=name) for name in "12")
    # Zou and Donner's lower limit for two independent figures.
    reach = math.hypot(now["estimate"] - now["lower"], then["upper"] - then["estimate"])
    assert find(strangers, "auc_change")["lower"] == approx(change["estimate"] - reach)
    assert change["lower"] > change["estimate"] - reach


def test_immature_outcomes_are_counted_and_left_out():
    frames = quarter(0), quarter(1, shift=0.3), quarter(2)
    results = audit(*frames, settings={"maturity_days": 120, "as_of": "2025-09-29"})
    mature = frames[1][frames[1].day <= "2025-06-01"]
    counts = [each["immature"] for each in results["audit"]["periods"]]
    assert counts == [0, 400 - len(mature), 400]
    assert (
        find(results, "auc", period="2025Q2")["estimate"]
        == evalcore.auc(mature.y, mature.s).estimate
    )
    assert find(results, "auc", period="2025Q3")["estimate"] is None
    assert find(results, "psi", period="2025Q3")["n"] == 400
    assert lights(results, "auc") == ["red", "grey"]
    current = {each["measure"]: each["period"] for each in results["audit"]["current"]}
    assert (current["auc"], current["psi"]) == ("2025Q2", "2025Q3")
    assert check(results, "missing_data")["status"] == "pass"


def test_too_little_data_is_grey():
    frame = scored([0.6, 0.7, 0.2, 0.5] * 2, [0.1, 0.3, 0.4, 0.2, 0.5, 0.5] * 2)
    results = by_period(frame, frame, classifier={"scale": "probability"})
    assert {each["light"] for each in results["audit"]["lights"]} == {"grey"}


@pytest.mark.parametrize(("trained", "status"), [(0, "warn"), (2, "fail")])
def test_subjects_may_recur_only_after_development(trained, status):
    frames = [quarter(n).assign(split="train" if n == trained else "test") for n in range(3)]
    results = audit(*frames, columns={"split": "split"}, settings={"baseline": "train"})
    assert check(results, "subject_overlap")["status"] == status
    assert check(results, "case_overlap")["status"] == status
    plain = evaluate(
        pd.concat(frames[:2]), columns={"subject": "id", "split": "split", "date": "day"}
    )
    assert check(plain, "subject_overlap")["status"] == ("fail" if trained == 0 else "not_checked")


def test_a_sealed_result_is_a_baseline_without_rows(tmp_path):
    first = write_study(tmp_path, quarter(0), plan({"scale": "probability"}, **QUICK))
    sealed = run_here(first)
    command("seal", tmp_path / "out")
    [bundle] = tmp_path.glob("*.zip")
    later = plan(
        {"scale": "probability"}, **keys({"baseline_result": bundle.name}, data="later.csv")
    )
    study = write_study(tmp_path, quarter(1, shift=0.5), later, "audit.yaml")
    results = run_here(study, out=tmp_path / "audit", expect=4)
    direct = audit(quarter(0), quarter(1, shift=0.5))
    assert find(results, "psi")["estimate"] == approx(find(direct, "psi")["estimate"])
    assert find(results, "auc_change")["versus_estimate"] == find(sealed, "auc")["estimate"]
    assert "rows are needed" in find(results, "auc_change", method="mover")["note"]
    command("verify", tmp_path / "audit", "--data", tmp_path / "later.csv")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"settings": {"baseline": "2024Q1"}}, "no period or split '2024Q1'"),
        ({"settings": {"maturity_days": 30}}, "needs audit.as_of"),
        ({"settings": {"limits": {"auc": {"red": 0.01}}}}, "red before amber"),
        ({"settings": {"covariates": "id"}}, "is an identifier"),
        ({"profile": "regulatory"}, "needs `profile: audit`"),
        ({"criteria": {"metric": "auc", "above": 0.5}}, "judged by audit.limits"),
        ({"columns": {"date": None}}, "an audit needs periods"),
        ({"columns": {"period": "region"}}, "order in time"),
    ],
)
def test_faults_are_named(more, message):
    with pytest.raises(InputError, match=message):
        audit(quarter(0), **more)


@pytest.mark.parametrize("seed", range(4))
def test_a_later_period_changes_no_earlier_record(seed):
    frames = [quarter(n, 60, seed=seed).assign(w=1 + n + np.arange(60) % 3) for n in range(3)]
    more = {"subgroups": "region", "columns": {"weight": "w"}}
    before, after = (audit(*each, **more) for each in (frames[:2], frames))
    assert before["estimates"] == [each for each in after["estimates"] if each["period"] < "2025Q3"]
    assert before["audit"]["lights"] == after["audit"]["lights"][: len(before["audit"]["lights"])]


def test_a_sliver_of_outcomes_clears_no_red_light_and_ends_no_streak():
    frames = quarter(0), quarter(1, shift=0.3), quarter(2, 12), quarter(3, shift=0.3)
    sliver, after = (audit(*each)["audit"]["current"][0] for each in (frames[:3], frames))
    assert (sliver["measure"], sliver["light"], sliver["period"]) == ("auc", "red", "2025Q2")
    assert after["persistent"]
    assert audit(*frames[:2], quarter(2))["audit"]["current"][0]["light"] != "red"


@pytest.mark.parametrize("seed", range(12))
def test_a_tiny_period_is_never_green(seed):
    results = audit(quarter(0, 3000), quarter(1, 3 + seed, seed=seed))
    assert "green" not in [each["light"] for each in results["audit"]["lights"][1:]]


def test_periods_before_the_baseline_set_no_current_light():
    results = audit(quarter(0, shift=0.3), quarter(1), settings={"baseline": "2025Q2"})
    assert lights(results, "auc") == ["red"]
    assert {each["period"] for each in results["audit"]["current"]} == {"2025Q2"}


def test_a_baseline_without_scores_gives_no_psi():
    frames = quarter(0).assign(split="train", s=np.nan), quarter(1).assign(split="test")
    results = audit(*frames, columns={"split": "split"}, settings={"baseline": "train"})
    assert lights(results, "psi") == lights(results, "auc") == ["grey"]


def test_an_enriched_baseline_says_nothing_of_a_cohorts_mix():
    stored = evaluate(quarter(0), sampling="enriched", **QUICK)
    study = parse_study(plan(**keys({"baseline_result": "x.zip"}, data="x")), "plan")
    data, _ = ingest([FileTable(read_frame(quarter(1), study.needed_columns()))], study)
    earlier = Earlier(path="x.zip", manifest={"run": ""}, sha256="", results=stored)
    results = in_memory.evaluate(data, study, 1, Materials(earlier={"baseline": earlier}))
    assert lights(results, "psi") == lights(results, "prevalence") == ["grey"]
    assert find(results, "auc_change")["estimate"] is not None


def test_a_baseline_that_is_still_maturing_is_said_to_be_and_is_not_recorded(tmp_path):
    frame = pd.concat([quarter(0), quarter(1)])

    def audited(as_of):
        settings = keys({"maturity_days": 30, "as_of": as_of})
        return run_here(write_study(tmp_path, frame, plan(**settings)))["audit"]["baseline"]

    early = audited("2025-04-05")
    text, later = page_text(tmp_path / "out"), (frame.day > "2025-04-05").sum()
    assert f"Check audit.as_of, which is before the date of {later} cases" in text
    maturing = frame.day.between("2025-03-07", "2025-03-31").sum()
    assert f"The baseline will change: it has {maturing} cases to mature" in text
    mature = audited("2025-09-01")
    assert (mature["sha256"] == early["sha256"], mature["changed_from"]) == (False, None)
