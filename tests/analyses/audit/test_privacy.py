"""Nothing that an audit publishes tells of one person. All data are simulated."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.support.audits import audit, by_period, keys, lights, quarter
from tests.support.direct import run_directly
from tests.support.pages import page_text
from tests.support.privacy import CALLED, everything, of_lone, with_lone_site
from tests.support.results import find
from tests.support.studies import QUICK, evaluate, plan, write_study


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


def test_a_single_baseline_subject_is_not_given_away_by_later_changes():
    later = quarter(1).assign(site="Lone")
    results = audit(with_lone_site(quarter(0)), later, subgroups="site")
    changes = [each for each in of_lone(results) if each["metric"].endswith(("_change", "psi"))]
    assert {(each["estimate"], each["versus_estimate"]) for each in changes} == {(None, None)}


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
