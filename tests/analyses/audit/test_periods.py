"""How rows fall into periods, and periods into order."""

import pandas as pd
import pytest

from evalcore import InputError
from evalcore.cases.dataset import covariate
from evalcore.cases.ingest import ingest
from evalcore.cases.parts import FileTable
from evalcore.files.formats import read_frame
from evalcore.study.load import parse_study
from tests.support.audits import audit, keys, quarter
from tests.support.results import check
from tests.support.studies import QUICK, evaluate, plan, scored


def test_a_new_file_does_not_respell_a_level_of_earlier_ones():
    frames = [
        quarter(0, 50).assign(region="North"),
        quarter(1, 200).assign(region=["NORTH", "South"] * 100),
    ]
    study = parse_study(plan(data="x", **keys(subgroups=["region"])), "plan")
    data, _ = ingest(
        [FileTable(read_frame(each, study.needed_columns())) for each in frames], study
    )
    assert list(data.cases[covariate("region")].cat.categories) == ["North", "South"]


def test_a_case_twice_in_one_period_still_fails():
    assert check(audit(quarter(0), quarter(0)[:1]), "duplicate_cases")["status"] == "fail"


def test_the_long_layout_is_joined_within_periods():
    wide = pd.concat([quarter(0), quarter(1)]).assign(t=lambda frame: frame.s**2 + frame.id / 1000)
    long = wide.melt(["id", "day", "y"], ["s", "t"], "model", "score")
    expected = evaluate(wide, classifiers={name: {"score": name} for name in "st"}, **keys())
    classifiers = {name: {"score": "score"} for name in "st"}
    found = evaluate(long, classifiers=classifiers, **keys(columns={"classifier": "model"}))
    assert found["estimates"] == expected["estimates"]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["Q4 2024", "2025-q1", "2025Q2"], ["2024Q4", "2025Q1", "2025Q2"]),
        (["9/2024", "2024-10", "2025-1"], ["2024-09", "2024-10", "2025-01"]),
        (["Dec 2024", "Feb 2025", "Apr 2025"], ["2024-12", "2025-02", "2025-04"]),
        (["week 2", "Week 10", "week 11"], ["week 2", "Week 10", "week 11"]),
        (["31/12/2024", "30/06/2025", "01/07/2025"], ["2024-12-31", "2025-06-30", "2025-07-01"]),
    ],
)
def test_named_periods_are_put_in_the_order_of_time(given, expected):
    table = pd.concat(scored([2, 4], [1, 3], p=name) for name in given[::-1])
    results = evaluate(table, columns={"period": "p"}, profile="audit", **QUICK)
    assert [each["period"] for each in results["audit"]["periods"]] == expected


@pytest.mark.parametrize(
    "names", [["122025", "012026"], ["1225", "0126"], ["Q4", "Q1"], ["-2", "-1"]]
)
def test_periods_of_doubtful_order_are_refused(names):
    table = pd.concat(scored([2, 4], [1, 3], p=name) for name in names)
    with pytest.raises(InputError, match="order in time"):
        evaluate(table, columns={"period": "p"}, profile="audit")
    dated = pd.concat([quarter(0, 9).assign(p=12), quarter(1, 9).assign(p=1)])
    with pytest.raises(InputError, match="all its dates are earlier"):
        evaluate(dated, columns={"period": "p", "date": "day"}, profile="audit")
