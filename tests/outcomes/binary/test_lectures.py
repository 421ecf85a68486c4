"""Worked examples from the lectures of Brown and Samuelson (2014) and Press (2008), and small
cases that can be worked by hand."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import evalcore
from evalcore.stats import conversions
from tests.support.results import find, limits
from tests.support.studies import evaluate, scored

BASE = scored([2, 4], [1, 3])
UTILITIES = {"tp": 100, "fp": -10, "tn": 4, "fn": -20}


def calls(tp, fn, fp, tn):
    return scored([1] * tp + [0] * fn, [1] * fp + [0] * tn)


def restated(results, metric, prevalence):
    return find(results, metric, at={"threshold": 1, "prevalence": prevalence})["estimate"]


def pair(first, second, truth, **keys):
    frame = pd.DataFrame({"y": truth, "a": first, "b": second})
    classifiers = keys.pop("classifiers", {name: {"score": name} for name in "ab"})
    return evalcore.evaluate(frame, {"truth": "y", "classifiers": classifiers, **keys})


@pytest.mark.parametrize("sampling", ["cohort", "enriched"])
def test_screening_mammography(sampling):
    keys = {"prevalence": [0.05, 0.005], "utilities": UTILITIES, "sampling": sampling}
    results = evaluate(calls(95, 5, 50, 50), **keys)
    for prevalence, expected in (
        (0.05, [0.5225, 1 / 11, 190 / 191]),
        (0.005, [0.50225, 19 / 2009, 1990 / 1991]),
    ):
        found = [restated(results, metric, prevalence) for metric in ("accuracy", "ppv", "npv")]
        assert found == approx(expected)
        curve = pd.DataFrame(results["curves"][0]["against_prevalence"]).set_index("prevalence")
        row = curve.loc[prevalence, ["accuracy", "ppv", "npv", "always_negative"]]
        assert list(row) == approx([*expected, 1 - prevalence])
    assert restated(results, "utility", 0.05) == approx(1.85)
    slopes = {point["prevalence"]: point["slope"] for point in results["best_points"]}
    assert [slopes[0.05], slopes[0.005]] == approx([2.2167, 23.217], rel=5e-5)
    own = find(results, "ppv", at={"threshold": 1})
    assert own["estimate"] == (approx(95 / 145) if sampling == "cohort" else None)


def test_false_positives_swamp_true_ones():
    results = evaluate(calls(85, 15, 15, 85), prevalence=0.01)
    assert restated(results, "false_per_true_positive", 0.01) == approx(1485 / 85)
    assert restated(results, "ppv", 0.01) == approx(0.054140, abs=5e-7)
    assert restated(results, "npv", 0.01) == approx(0.998221, abs=5e-7)


def test_a_curve_of_three_straight_lines():
    frame = scored([3] * 75 + [2] * 20 + [1] * 5, [3] * 5 + [2] * 20 + [1] * 75)
    results = evaluate(frame, {"threshold": 3}, prevalence=0.01)
    assert find(results, "auc")["estimate"] == approx(0.92)
    best = find(results, "ppv", at={"threshold": 3, "prevalence": 0.01})
    assert best["estimate"] == approx(0.131579, abs=5e-7)
    slopes = [r["estimate"] for r in results["estimates"] if r["metric"] == "lr_band"]
    assert slopes == approx([15, 1, 1 / 15])
    assert find(results, "snr")["estimate"] == approx(math.sqrt(2) * stats.norm.ppf(0.92))
    assert find(results, "gini")["estimate"] == approx(0.84)
    # Between the thresholds 3 and 2, a quarter of the way.
    assert find(results, "sensitivity_at_specificity")["estimate"] == approx(0.8)
    [hull] = results["hulls"]
    [mixture] = hull["mixtures"]
    assert mixture["chance_of_next"] == approx(0.25)
    assert [v["threshold"] for v in hull["vertices"][mixture["vertex"] :][:2]] == [3, 2]


def test_conversions_go_there_and_back():
    sensitivity, specificity, prevalence = np.random.default_rng(0).uniform(0.55, 0.99, (3, 50))
    ppv, npv = (f(sensitivity, specificity, prevalence) for f in (conversions.ppv, conversions.npv))
    back = conversions.rates_from_predictive_values(ppv, npv, prevalence)
    assert np.array(back) == approx(np.array([sensitivity, specificity]))
    assert conversions.specificity_from_precision(ppv, sensitivity, prevalence) == approx(
        specificity
    )


@pytest.mark.parametrize(
    ("specificity", "raw", "mcclish"), [([0.5, 1], 0.25, 2 / 3), ([0.5, 0.75], 0.125, 0.6)]
)
def test_raw_and_standardised_partial_areas_are_kept_apart(specificity, raw, mcclish):
    results = evaluate(BASE, curve={"partial_auc": {"specificity": specificity}})
    assert find(results, "partial_auc")["estimate"] == approx(raw)
    assert find(results, "partial_auc_mcclish")["estimate"] == approx(mcclish)


def test_the_partial_area_over_everything_is_the_auc():
    ranges = [{"specificity": [0, 1]}, {"sensitivity": [0, 1]}]
    results = evaluate(scored([2, 3, 3, 6], [1, 2, 3, 4, 4]), curve={"partial_auc": ranges})
    whole = find(results, "auc")
    for at in ranges:
        part = find(results, "partial_auc", at=at)
        assert [part["estimate"], part["se"]] == approx([whole["estimate"], whole["se"]])


def test_of_two_best_thresholds_the_one_with_fewer_positive_calls_wins():
    [best] = evaluate(BASE)["best_points"]
    assert (best["threshold"], best["value"]) == (4, 0.5)


def test_equal_probabilities_make_one_bin():
    results = evaluate(scored([0.9], [0.9] * 3), {"scale": "probability"})
    for metric in ("ece", "ece_equal_count", "ici"):
        assert find(results, metric)["estimate"] == approx(0.65)
    assert find(results, "brier")["estimate"] == approx(0.61)
    assert results["curves"][0]["calibration_bins"]["n"] == [4]
    assert find(results, "hosmer_lemeshow")["df"] == 1
    assert "do not vary" in find(results, "calibration_slope")["note"]


def test_probabilities_of_exactly_0_and_1():
    right = evaluate(scored([1, 0.8, 0.3], [0, 0.2, 0.6]), {"scale": "probability"})
    assert find(right, "log_loss")["estimate"] == approx(-math.log(0.8 * 0.3 * 0.8 * 0.4) / 6)
    wrong = evaluate(scored([0, 0.8, 0.3], [0, 0.2, 0.6]), {"scale": "probability"})
    assert find(wrong, "log_loss")["estimate"] is None
    assert "infinite" in find(wrong, "log_loss")["note"]
    moved = evaluate(scored([0.1, 0.8, 0.3], [0.1, 0.2, 0.6]), {"scale": "probability"})
    slope = find(wrong, "calibration_slope")
    assert slope["estimate"] == approx(find(moved, "calibration_slope")["estimate"])
    assert "(2)" in slope["note"]


def test_a_probability_of_being_negative_is_turned_round():
    frame = scored([0.9, 0.8, 0.3], [0.1, 0.2, 0.6])
    usual = evaluate(frame, {"scale": "probability"})
    turned = evaluate(frame.assign(s=1 - frame.s), {"scale": "probability", "direction": "lower"})
    logits = evaluate(frame.assign(s=np.log(frame.s / (1 - frame.s))), {"scale": "logit"})
    for metric in ("brier", "log_loss", "calibration_intercept", "observed_over_expected"):
        for other in (turned, logits):
            assert limits(find(other, metric)) == approx(limits(find(usual, metric)))


def test_calibration_is_withheld_from_an_enriched_sample():
    results = evaluate(
        scored([0.9, 0.3], [0.1, 0.6]), {"scale": "probability"}, sampling="enriched"
    )
    assert find(results, "brier")["estimate"] is None
    assert "enriched" in find(results, "calibration_slope")["note"]
    assert results["curves"][0]["calibration_bins"] is None


def test_tangos_published_interval():
    # Tango 1998: 21 pairs, of which only the new test is right in 1 and only the old in 7.
    new, old = [1] + [0] * 7 + [1] * 13, [0] + [1] * 7 + [1] * 13
    results = pair([*new, 0], [*old, 0], [1] * 21 + [0])
    tango, test = (
        find(results, "sensitivity", "a", versus="b", method=m) for m in ("tango", "mcnemar")
    )
    assert limits(tango) == approx([-0.5172, -0.0260], abs=5e-5)
    assert test["p"] == approx(stats.binomtest(1, 8).pvalue)


def test_dominance_crossings_and_the_hybrid():
    truth = [1, 1, 0, 0]
    [same], [above] = (
        pair([4, 2, 3, 1], b, truth)["dominance"] for b in ([8, 4, 6, 2], [3, 1, 4, 2])
    )
    assert (same["dominant"], same["crossings"]) == (None, 0)
    assert (above["dominant"], above["crossings"]) == ("a", 0)
    # a runs through (0, 1/2) and (1, 1/2); b through (1/2, 0) and (1/2, 1).
    results = pair([4, 1, 3, 2], [3, 2, 4, 1], truth, curve={"specificity": 0.75})
    [crossed] = results["dominance"]
    assert (crossed["dominant"], crossed["leads_first"], crossed["crossings"]) == (None, "a", 1)
    assert crossed["at"] == {"specificity": [0.5], "sensitivity": [0.5]}
    hybrid = results["hulls"][-1]
    corners = [(v["classifier"], v["threshold"]) for v in hybrid["vertices"][1:-1]]
    assert (corners, hybrid["area"]) == ([("a", 4), ("b", 2)], 7 / 8)
    assert hybrid["mixtures"] == [
        {"specificity": 0.75, "sensitivity": 0.75, "vertex": 1, "chance_of_next": 0.5}
    ]


def test_classifiers_without_a_case_in_common_are_compared_unpaired():
    gap = [None] * 6
    results = pair([3, 5, 6, 1, 2, 4, *gap], [*gap, 2, 3, 6, 1, 4, 5], [1, 1, 1, 0, 0, 0] * 2)
    a, b = (find(results, "auc", name) for name in "ab")
    record = find(results, "auc", "a", versus="b", method="delong")
    assert (record["paired"], record["n"], record["estimate"]) == (False, 12, approx(1 / 3))
    assert record["se"] == approx(math.hypot(a["se"], b["se"]))
    reach = math.hypot(a["estimate"] - a["lower"], b["upper"] - b["estimate"])
    assert find(results, "auc", "a", versus="b")["lower"] == approx(1 / 3 - reach)


def test_a_margin_is_not_met_by_skipping_hard_cases():
    truth, old = [1] * 200 + [0] * 200, [1] * 180 + [0] * 220
    keys = {"comparison": {"margins": {"sensitivity": 0.05}}}
    full = find(pair(old, old, truth, **keys), "sensitivity", "a", versus="b")
    assert (full["margin"], full["non_inferior"], full["superior"]) == (0.05, True, False)
    results = pair([None] * 30 + old[30:], old, truth, **keys)
    skipping = find(results, "sensitivity", "a", versus="b")
    assert skipping["lower"] > -0.05
    assert skipping["non_inferior"] is False
    assert find(results, "sensitivity_worst_case", "a", versus="b")["estimate"] == approx(-0.15)


def test_a_lower_loss_is_the_better_one():
    truth = [1, 0] * 100
    classifiers = {name: {"score": name, "scale": "probability"} for name in "ab"}
    keys = {"classifiers": classifiers, "comparison": {"margins": {"brier": 0.01}}}
    good, poor = [0.8, 0.2] * 100, [0.6, 0.4] * 100
    for first, second, verdict in ((good, poor, True), (poor, good, False)):
        record = find(pair(first, second, truth, **keys), "brier", "a", versus="b")
        assert (record["superior"], record["non_inferior"]) == (verdict, verdict)


def test_own_cases_do_not_hide_skipping_either():
    truth, old = [1] * 200 + [0] * 200, [1] * 180 + [0] * 220
    new = [1] * 140 + [None] * 60 + [0] * 200
    keys = {"comparison": {"cases": "own", "margins": {"sensitivity": 0.05}}}
    record = find(pair(new, old, truth, **keys), "sensitivity", "a", versus="b")
    assert (record["estimate"], record["non_inferior"]) == (approx(0.1), False)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["youden", {"specificity": 1}, 1], [3, 2, 1], {(4, 3), (4, 2), (1, 1)}),
        ([1, 2, 3], [1, 2], {(a, b) for a in (1, 2, 3) for b in (1, 2)}),
    ],
)
def test_thresholds_are_paired_as_planned_and_none_is_dropped(first, second, expected):
    frame = pd.concat([BASE.assign(split="tune"), BASE.assign(split="test")])
    classifiers = {
        "a": {"score": "s", "threshold": first},
        "b": {"score": "s", "threshold": second},
    }
    results = evaluate(frame, classifiers=classifiers, columns={"split": "split"})
    compared = [r for r in results["estimates"] if r["versus"] and r["metric"] == "sensitivity"]
    assert {(r["at"]["threshold"], r["versus_threshold"]) for r in compared} == expected


@pytest.mark.parametrize("metric", ["sensitivity", "brier"])
def test_a_margin_that_nothing_can_meet_or_miss_is_refused(metric):
    with pytest.raises(evalcore.InputError, match=f"margins.{metric}: this needs two classifiers"):
        pair([4, 2, 3, 1], [3, 1, 4, 2], [1, 1, 0, 0], comparison={"margins": {metric: 0.1}})


@pytest.mark.parametrize(
    "form", [{"scale": "logit"}, {"scale": "probability", "direction": "lower"}]
)
def test_one_forecast_in_two_forms_is_one_forecast(form):
    random = np.random.default_rng(0)
    p = random.choice([0.1, 0.2, 0.3, 0.5], 400)
    other = np.log(p / (1 - p)) if form["scale"] == "logit" else (1 - p).round(1)
    classifiers = {"a": {"score": "a", "scale": "probability"}, "b": {"score": "b", **form}}
    results = pair(p, other, random.random(400) < p, classifiers=classifiers)
    for metric in ("brier", "log_loss"):
        record = find(results, metric, "a", versus="b")
        assert (record["estimate"], record["superior"]) == (0, False)
    for metric, at in (
        ("net_benefit", {"risk": 0.2}),
        ("net_benefit", {"risk": 0.3}),
        ("ece", None),
    ):
        first, second = (find(results, metric, name, at=at)["estimate"] for name in "ab")
        assert first == approx(second)


def test_extreme_weights_and_logits_give_figures():
    heavy = evaluate(BASE.assign(w=[1e10, 1e10, 1, 1]), columns={"weight": "w"})
    assert find(heavy, "average_precision")["estimate"] == approx(1)
    far = evaluate(BASE.assign(s=BASE.s - 401), {"scale": "logit"})
    # The four logits lie evenly about -398.5, and half of the cases are positive.
    assert find(far, "calibration_intercept")["estimate"] == approx(398.5)
