"""Adjusting and judging records that are made by hand, and what a new feature can add."""

import pytest
from pytest import approx

from evalcore import registry
from evalcore.results.assembly import Assembly, Contribution, settle
from evalcore.results.part import Part
from evalcore.results.records import Record
from evalcore.study.load import parse_study
from tests.support.studies import evaluate, plan, scored

STUDY = parse_study({"data": "scores.csv", **plan()}, "plan")


def difference(versus, **fields):
    fields = {"method": "delong", "lower": 0.01, "upper": 0.2, "p": 0.01} | fields
    return Record(metric="auc", contrast="classifiers", classifier="s", versus=versus, **fields)


def settled(*records):
    return settle(Part(estimates=list(records)), STUDY).estimates


def test_holm_counts_a_planned_test_that_has_no_p_value():
    # Of three tests, the smallest p-value is tripled and the next doubled.
    found = settled(difference("a"), difference("b", p=0.02), difference("c", p=None))
    assert [each.p_adjusted for each in found] == [approx(0.03), approx(0.04), None]


@pytest.mark.parametrize(
    "apart",
    [
        {"target": "another class"},
        {"scenario": "worst_case"},
        {"analysis": "readers", "method": "orh"},
    ],
)
def test_other_families_do_not_enter_the_adjustment(apart):
    assert [each.p_adjusted for each in settled(difference("a"), difference("b", **apart))] == [
        0.01
    ] * 2


@pytest.mark.parametrize(
    ("other", "superior"),
    [
        ({"primary": False, "method": "bca"}, True),
        ({"scenario": "worst_case"}, False),
        ({"primary": False, "method": "orh_guarded", "analysis": "readers"}, False),
    ],
)
def test_superiority_must_hold_in_the_worst_case_and_on_a_guard(other, superior):
    first, _ = settled(difference("a"), difference("a", lower=-0.01, **other))
    assert first.superior is superior


def test_a_feature_can_add_keys_and_fail_a_study(monkeypatch):
    class Strict(Assembly):
        def contribute(self, whole, study, gate):
            keys = {"strict": len(whole.estimates)}
            return Contribution(design={"strictness": 1}, keys=keys, passed=False)

    frame, usual = scored([0.9, 0.6, 0.4], [0.5, 0.2, 0.1]), registry.extensions
    assert evaluate(frame)["passed"]
    monkeypatch.setattr(
        registry,
        "extensions",
        lambda module, kind: (*usual(module, kind), *([Strict()] if kind is Assembly else [])),
    )
    results = evaluate(frame)
    assert not results["passed"]
    assert (results["design"]["strictness"], results["strict"]) == (1, len(results["estimates"]))
