"""The light `data`, on simulated periods."""

import numpy as np
import pandas as pd
import pytest

from evalcore import InputError
from evalcore.analyses.audit.report import reasons
from evalcore.analyses.audit.report.audit_results import AuditResults
from evalcore.analyses.audit.timeline import timeline
from evalcore.archive.seal import seal
from evalcore.pipeline.check import check as check_only
from evalcore.results.result import Result
from tests.support.audits import audit, current, faults, keys, quarter
from tests.support.direct import run_directly
from tests.support.pages import page_text
from tests.support.results import check
from tests.support.studies import QUICK, evaluate, plan, write_study

YEAR = [quarter(number, 120) for number in range(4)]


def changed(number, **columns):
    return [each.assign(**columns) if at == number else each for at, each in enumerate(YEAR)]


@pytest.mark.parametrize(
    ("more", "dead"),
    [
        ({"settings": {"as_of": "2028-01-01"}}, True),
        ({"date": "2028-01-01"}, True),
        ({"date": "2028-01-01", "settings": {"maturity_days": 365}}, True),
        ({"date": "2026-07-15"}, True),
        ({"date": "2026-07-15", "settings": {"maturity_days": 90}}, False),
        ({"date": "2026-05-15"}, False),
        ({"date": "2028-01-01", "settings": {"as_of": "2026-01-15"}}, False),
    ],
)
def test_a_feed_is_dead_once_the_next_period_is_overdue(more, dead):
    assert faults(audit(*YEAR[2:], **more)) == ([("dead_feed", "2025Q4")] if dead else [])


@pytest.mark.parametrize(
    ("names", "dated"),
    [(["2025Q1", "2025Q2"], False), (["202505", "202506"], False), (["1", "2"], True)],
)
def test_named_periods_can_be_overdue_too(names, dated):
    table = pd.concat(frame.assign(p=name) for frame, name in zip(YEAR, names, strict=False))
    columns = {"period": "p", "date": "day" if dated else None}
    for day, expected in (("2025-07-20", []), ("2027-07-01", [("dead_feed", names[-1])])):
        assert faults(evaluate(table, columns=columns, audit={"as_of": day}, **QUICK)) == expected


@pytest.mark.parametrize(
    ("names", "missing"),
    [
        (["2024Q3", "2025Q2"], ["2024Q4", "2025Q1"]),
        (["2024H2", "2025H2"], ["2025H1"]),
        (["2024-11", "2024-12", "2025-02"], ["2025-01"]),
        (["2024-09", "2024-12", "2025-03"], []),
        (["2024-06", "2024-12", "2025-03"], ["2024-09"]),
        (["202411", "202501"], ["202412"]),
        (["FY2022", "FY2024"], ["FY2023"]),
        (["2020-W52", "2020-W53", "2021-W01", "2021-W03"], ["2021-W02"]),
        (["2025-01-31", "2025-02-28", "2025-03-31", "2025-04-30"], []),
        (["2025-01-06", "2025-01-13", "2025-01-27"], ["2025-01-20"]),
        (["2025-01-02", "2025-01-03", "2025-01-06"], []),
        (["week 1", "week 2", "week 4"], ["week 3"]),
        (["0", "6", "12"], []),
    ],
)
def test_gaps_in_every_way_of_naming_periods(names, missing):
    time = timeline(names, [None] * len(names), named=True)
    assert [name for number in range(1, len(names)) for name in time.missing(number)] == missing


def test_a_missing_period_counts_from_the_baseline_on():
    assert faults(audit(*YEAR[:2], YEAR[3])) == [("missing_period", "2025Q3")]
    assert faults(audit(YEAR[0], *YEAR[2:], settings={"baseline": "2025Q3"})) == []


def test_a_stray_row_is_no_period_but_one_may_have_only_begun():
    assert faults(audit(*YEAR[:2], YEAR[2][:2], YEAR[3])) == [("thin_period", "2025Q3")]
    begun = *YEAR[:3], YEAR[3][:3].assign(day="2025-10-02", y=[1, 0, 0], s=[0.9, 0.2, 0.1])
    assert faults(audit(*begun, date="2025-10-03")) == []
    assert faults(audit(*begun, date="2026-05-01")) == [("thin_period", "2025Q4")]


@pytest.mark.parametrize("number", [0, 1, 3])
@pytest.mark.parametrize(
    ("kind", "score"), [("too_good", lambda f: (f.s + f.y) / 2), ("direction", lambda f: 1 - f.s)]
)
def test_checks_see_every_period(number, kind, score):
    results, name = audit(*changed(number, s=score)), f"2025Q{number + 1}"
    assert faults(results) == [(kind, name)]
    assert check(results, kind)["status"] == "warn"
    assert check(results, kind)["message"].endswith(f"in {name}.")


def test_a_reason_makes_a_fault_amber():
    gap = audit(*YEAR[:2], YEAR[3], settings={"waive": {"Q3 2025": "The plant was shut."}})
    perfect = audit(*changed(3, s=lambda f: (f.s + f.y) / 2), waive={"too_good": "An assay."})
    for results, reason in ((gap, "The plant was shut."), (perfect, "An assay.")):
        light = results["audit"]["current"][-1]
        assert (light["light"], reason in light["note"]) == ("amber", True)


@pytest.mark.parametrize(
    ("number", "more", "overdue"),
    [
        (3, {"date": "2026-02-01", "settings": {"maturity_days": 30}}, True),
        (3, {"date": "2026-02-01", "settings": {"maturity_days": 180}}, False),
        (3, {"date": "2026-02-01"}, False),
        (1, {"date": "2026-02-01", "settings": {"maturity_days": 180}}, True),
    ],
)
def test_outcomes_that_never_came_are_not_those_still_maturing(number, more, overdue):
    results = audit(*changed(number, y=np.nan), **more)
    otherwise = "green" if "settings" in more else "grey"
    assert current(results)["data"] == ("red" if overdue else otherwise)
    assert set(faults(results)) <= {("no_outcomes", f"2025Q{number + 1}")}


def test_outcomes_get_a_year_where_the_plan_gives_them_no_time():
    later = (quarter(number, 40).assign(y=np.nan) for number in range(1, 8))
    found = audit(YEAR[0], *later)["audit"]["faults"]
    assert [each["light"] for each in found] == ["red"] + ["grey"] * 6
    assert (found[0]["kind"], found[0]["period"]) == ("no_outcomes", "2025Q2")


def test_a_share_that_never_has_outcomes_is_no_fault():
    frames = (each.assign(y=each.y.where(each.id % 4 == 0)) for each in YEAR)
    assert faults(audit(*frames, date="2026-02-01", settings={"maturity_days": 30})) == []


def test_a_period_without_scores_or_predicted_rates():
    assert faults(audit(*changed(3, s=np.nan))) == [("no_scores", "2025Q4")]
    frames = YEAR[0].assign(rate=0.3), YEAR[1].assign(rate=np.nan)
    assert faults(audit(*frames, settings={"predicted": "rate"})) == [("no_scores", "2025Q2")]


def test_the_check_command_sees_every_period(tmp_path):
    table = pd.concat(changed(3, s=lambda f: (f.s + f.y) / 2))
    results, _ = check_only(write_study(tmp_path, table, plan(**keys())))
    assert check(results, "too_good")["message"].endswith("in 2025Q4.")


def test_a_baseline_that_is_not_the_pinned_one():
    digest = audit(YEAR[0])["audit"]["baseline"]["sha256"]
    assert faults(audit(*YEAR[:2], settings={"baseline_sha256": digest})) == []
    results = audit(YEAR[0][1:], YEAR[1], settings={"baseline_sha256": digest})
    assert (faults(results), results["passed"]) == ([("baseline_changed", "2025Q2")], False)


def test_the_day_alone_turns_a_cached_audit_red(tmp_path):
    table = pd.concat([*YEAR[:2], YEAR[3]])
    run_directly(write_study(tmp_path, table, plan(**keys(date="2026-01-15"))), pages=False)
    ran = run_directly(write_study(tmp_path, table, plan(**keys(date="2028-01-15"))))
    assert [kind for kind, _ in faults(ran.results)] == ["dead_feed", "missing_period"]
    assert not [step for step in ran.made if step.startswith("period")]
    text = page_text(tmp_path / "out")
    assert "overdue on 2028-01-15. There are no cases for 2025Q3." in text


@pytest.mark.parametrize(
    ("columns", "more"),
    [
        ({"date": "day"}, {}),
        ({"date": "day"}, {"maturity_days": 10}),
        ({"period": "p", "date": "day"}, {}),
        ({"period": "p"}, {}),
    ],
)
def test_rows_after_the_day_are_as_if_they_were_not_there(columns, more):
    frames = [quarter(n, shift=0.3 if n == 1 else 1.5).assign(p=f"2025Q{n + 1}") for n in range(4)]
    if "date" in columns:
        frames[2] = frames[2][frames[2].day > "2025-07-15"]
    day = "2025-07-15" if "date" in columns else "2025-06-20"
    settings = {"columns": columns, "audit": {"as_of": day, **more}, **QUICK}
    whole, past = (evaluate(pd.concat(each), **settings) for each in (frames, frames[:2]))
    assert (whole["audit"], whole["estimates"]) == (past["audit"], past["estimates"])
    assert (current(whole)["auc"], faults(whole)) == ("red", [])
    assert whole["flow"]["after_as_of"] == len(frames[2]) + len(frames[3])


def test_a_row_from_the_future_does_not_revive_a_feed():
    results = audit(*YEAR[:2], quarter(30, 1), settings={"as_of": "2030-01-15"})
    assert faults(results) == [("dead_feed", "2025Q2")]


def test_a_date_that_was_never_moved_on_hides_nothing():
    assert faults(audit(*YEAR[:3], date="2025-06-30")) == [("after_date", "2025Q2")]
    with pytest.raises(InputError, match="every test row is dated after"):
        audit(*YEAR, settings={"as_of": "2024-01-01"})


@pytest.mark.parametrize("blank", ["1970-01-01", "1899-12-30", "9999-12-31"])
def test_a_placeholder_date_takes_no_case_out_of_its_period(blank):
    latest = YEAR[1].assign(day=YEAR[1].day.mask(YEAR[1].id < 40, blank))
    with pytest.raises(InputError, match="far from all others"):
        audit(YEAR[0], latest, settings={"baseline": "2025Q1", "as_of": "2025-07-15"})


def test_cases_from_before_the_baseline_are_counted():
    results = audit(*YEAR[:3], settings={"baseline": "2025Q2"})
    [caution] = reasons.cautions(AuditResults(Result(results)))
    assert "120 cases from before the baseline" in caution


def resent(frame, number):
    return frame.assign(day=quarter(number, len(frame)).day.to_numpy())


@pytest.mark.parametrize(
    ("copy", "more"),
    [
        (lambda f: f[::-1], {}),
        (lambda f: f.assign(id=f.id + 1000), {}),
        (lambda f: f[10:], {"columns": {"case": None, "subject": None}}),
        (lambda f: f.assign(s=f.s.map("{:.15g}".format).astype(float)), {}),
        (lambda f: f.assign(s=f.s.astype("float32")), {}),
        (lambda f: f.assign(s=f.s.round(2)), {}),
        (lambda f: f.assign(s=f.s.round(4), id=f.id + 1000), {}),
        (lambda f: f.assign(y=np.where(f.id < 3, 1 - f.y, f.y)), {}),
        (lambda f: f.assign(y=np.where(f.id < 3, 1 - f.y, f.y), s=f.s.round(9), id=-f.id), {}),
        (lambda f: pd.concat([f[10:], quarter(9, 10)]), {}),
        (lambda f: f, {"settings": {"maturity_days": 45, "as_of": "2025-10-15"}}),
    ],
)
def test_a_period_that_is_sent_again_is_red_and_clears_nothing(copy, more):
    results = audit(quarter(0), quarter(1, shift=0.3), resent(copy(quarter(0)), 2), **more)
    assert (faults(results), current(results)["auc"]) == ([("resent_period", "2025Q3")], "red")


@pytest.mark.parametrize("columns", [{}, {"case": None, "subject": None}])
def test_constant_ratings_are_a_copy_only_with_their_outcomes(columns):
    rating = np.repeat([0.1, 0.2, 0.3, 0.4, 0.6, 0.8], 200)

    def rated(number, scale=1):
        outcomes = np.random.default_rng(number).random(1200) < scale * rating
        return quarter(number, 1200).assign(s=rating, y=outcomes.astype(int))

    assert faults(audit(rated(0), rated(1), rated(2, 0), rated(3, 0), columns=columns)) == []
    copied = audit(rated(0), resent(rated(0), 1), columns=columns)
    assert faults(copied) == [("resent_period", "2025Q2")]


def test_a_period_whose_weights_are_all_zero():
    frames = (each.assign(w=int(number < 2)) for number, each in enumerate(YEAR[:3]))
    assert faults(audit(*frames, columns={"weight": "w"})) == [("thin_period", "2025Q3")]


@pytest.mark.parametrize(
    ("first", "last", "day", "light"),
    [
        ("07-01", "07-20", "2025-07-25", "green"),
        ("07-01", "07-20", "2025-11-01", "grey"),
        ("07-01", "07-20", "2026-01-15", "red"),
        ("09-10", "09-30", "2026-01-15", "red"),
        ("07-01", "08-31", "2026-01-15", "grey"),
    ],
)
def test_a_period_that_is_cut_short(first, last, day, light):
    short = quarter(2).query(f"'2025-{first}' <= day <= '2025-{last}'")
    later = [YEAR[3]] if day > "2026" else []
    results = audit(*YEAR[:2], short, *later, settings={"as_of": day})
    assert current(results)["data"] == light
    assert set(faults(results)) <= {("short_period", "2025Q3")}


def test_periods_that_are_each_of_one_day_are_not_cut_short():
    frames = (each.assign(day=each.day.min()) for each in YEAR)
    assert faults(audit(*frames, settings={"as_of": "2026-02-01"})) == []


def test_the_baseline_is_the_yardstick_where_no_other_period_is():
    frames = quarter(0, 1000), quarter(1, 40), quarter(2, 30)
    decayed = audit(*frames)
    assert (faults(decayed), current(decayed)["data"]) == ([("thin_period", "2025Q2")], "grey")
    split = (each.assign(split="test" if n else "train") for n, each in enumerate(frames))
    assert faults(audit(*split, columns={"split": "split"}, settings={"baseline": "train"})) == []


@pytest.mark.parametrize(("day", "light"), [("2025-09-15", "red"), ("2025-09-30", "green")])
def test_a_period_clears_a_red_light_only_once_it_has_ended(day, light):
    frames = quarter(0, 3000), quarter(1, 3000, shift=0.3), quarter(2, 3000)
    assert current(audit(*frames, settings={"as_of": day}))["auc"] == light


def test_a_later_date_brings_in_the_rows_that_a_cached_audit_left_out(tmp_path):
    for day, count in (("2025-06-30", 2), ("2025-09-30", 3)):
        study = write_study(tmp_path, pd.concat(YEAR[:3]), plan(**keys(date=day)))
        assert len(run_directly(study, pages=False).results["audit"]["periods"]) == count


def test_sealing_an_audit_knows_the_record_of_its_baseline(tmp_path):
    study = write_study(tmp_path, YEAR[0], plan(**keys()))
    run_directly(study)
    assert (tmp_path / "out" / "baseline.sha256").exists()
    assert seal(tmp_path / "out", study_file=study).left_out == []
