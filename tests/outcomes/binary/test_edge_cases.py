"""Small inputs whose right answers can be worked out by hand."""

import json

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import evalcore
from tests.support.results import check, find, limits
from tests.support.studies import evaluate, scored

PAIR = {"classifiers": {"s": {"score": "s"}, "b": {"score": "b"}}}


def test_four_cases():
    results = evaluate(scored([2, 4], [1, 3]))
    record = find(results, "auc", method="delong")
    assert (record["estimate"], record["se"] ** 2, record["upper"]) == approx((3 / 4, 1 / 8, 1))
    assert find(results, "average_precision")["estimate"] == approx(5 / 6)


def test_direction_is_never_guessed():
    results = evaluate(scored([1, 3], [2, 4]))
    assert find(results, "auc")["estimate"] == 0.25
    assert check(results, "direction")["status"] == "warn"


def test_direction_lower_calls_a_score_at_the_threshold_positive():
    results = evaluate(scored([1, 3], [2, 4]), {"direction": "lower", "threshold": 3})
    record = find(results, "sensitivity")
    assert (record["estimate"], record["at"]) == (1, {"threshold": 3})
    assert find(results, "specificity")["estimate"] == 0.5
    assert check(results, "direction")["status"] == "pass"


def test_calls_passed_as_scores_get_their_table():
    results = evaluate(scored([1, 1, 0], [0, 0, 0, 1]))
    assert find(results, "sensitivity")["estimate"] == 2 / 3
    assert find(results, "auc")["estimate"] == approx((2 / 3 + 3 / 4) / 2)
    assert "balanced accuracy" in find(results, "auc")["note"]


def test_one_class_in_a_subgroup():
    results = evaluate(scored([2, 4], [1, 3, 1, 1], site=list("XXXXYY")), subgroups=["site"])
    record = find(results, "auc", level="Y")
    assert record["estimate"] is None
    assert "no positive cases" in record["note"]
    assert find(results, "auc", level="X")["estimate"] == 0.75
    assert find(results, "auc")["estimate"] == approx(7 / 8)


def test_zero_over_zero_is_not_estimable():
    results = evaluate(scored([0.3], [0.1, 0.2]), {"threshold": 0.5})
    assert find(results, "ppv")["estimate"] is None
    assert "no case was called positive" in find(results, "ppv")["note"]
    assert find(results, "lr_positive")["estimate"] is None
    record = find(results, "specificity")
    assert (record["numerator"], record["denominator"]) == (2, 2)


def test_one_positive():
    record = find(evaluate(scored([2], [1, 3])), "auc", method="delong")
    assert (record["estimate"], record["se"], record["lower"]) == (0.5, None, None)
    assert record["note"]


def test_ties_count_half():
    result = evalcore.auc([1, 0, 1, 0], [2, 2, 3, 1], method="delong")
    assert (result.estimate, result.se**2) == approx((7 / 8, 1 / 32))


def test_average_precision_is_not_a_trapezoid():
    assert find(evaluate(scored([5], [5, 5, 5])), "average_precision")["estimate"] == 0.25


@pytest.mark.parametrize("scores", [(2e-12, 1e-12), (41, 40), (1e300, -1e300), (5e-324, 0)])
def test_close_and_extreme_scores_are_ranked_as_they_are(scores):
    assert find(evaluate(scored(scores[:1], scores[1:])), "auc")["estimate"] == 1


def test_large_counts_do_not_overflow():
    frame = scored([1] * 36_000 + [0] * 12_000, [1] * 12_000 + [0] * 36_000)
    result = evalcore.auc(frame.y, frame.s, method="delong")
    assert (result.estimate, result.lower, result.upper) == approx(
        (0.75, 0.747261, 0.752739), abs=5e-7
    )


@pytest.mark.parametrize("weights", [None, [0.1, 0.7, 0.3, 0.9, 0.2, 0.6]])
def test_a_perfect_sample_has_an_interval_with_width(weights):
    frame = scored([4, 5, 6], [1, 2, 3], w=weights)
    results = evaluate(frame, {"threshold": [2, 5]}, columns={"weight": weights and "w"})
    primary, *others = (r for r in results["estimates"] if r["metric"] == "auc")
    assert (primary["estimate"], primary["upper"]) == (1, 1)
    assert primary["lower"] < 0.501 if weights else primary["lower"] == approx(0.501, abs=5e-4)
    assert all(record["lower"] is None and record["note"] for record in others)
    assert find(results, "average_precision")["estimate"] == 1


def test_replicates_that_lose_a_class_are_counted():
    frame = scored([3, 8], range(8))
    result = evalcore.auc(frame.y, frame.s, method="percentile", replicates=100_000)
    share = 0.8**10 + 0.2**10
    assert result.replicates_dropped / 100_000 == approx(share, abs=4 * np.sqrt(share / 100_000))
    assert f"{result.replicates_dropped:,} of 100,000" in result.note
    assert evalcore.auc(frame.y, frame.s, method="bca", sampling="enriched").replicates_dropped == 0


def test_rows_of_one_subject_are_not_independent():
    frame = scored([2, 4], [1, 3], patient=list("abcd")).loc[[0, 1, 2, 3] * 10]
    results = evaluate(frame, {"threshold": 2.5}, columns={"subject": "patient"})
    assert find(results, "auc", method="obuchowski")["se"] == approx(np.sqrt(1 / 8))
    # Two subjects at 0 and 1 give the mean a variance of 1/4, as one row would; t has one df.
    alpha = 2 * stats.norm.sf(stats.t.isf(0.025, 1))
    lower, upper = limits(find(results, "sensitivity"))
    wilson = proportion_confint(0.5, 1, alpha, "wilson")
    assert lower <= wilson[0] and wilson[1] <= upper


def test_one_subject_gives_no_interval():
    frame = scored([2, 4], [1, 3], b=[1, 4, 2, 3], patient="a")
    results = evaluate(frame, {"threshold": 2.5}, columns={"subject": "patient"}, **PAIR)
    assert all(r["lower"] is None and r["p"] is None and r["note"] for r in results["estimates"])


def test_heavy_rows_that_fail_lower_the_effective_size_below_kishs():
    # 200 hits of weight 1 and 2 misses of weight 10: p = 10/11. The sandwich variance sums
    # (w (x - p)/220)^2 / (1 - w/220), and is that of 23 rows. Kish's size is 121.
    frame = scored([1] * 200 + [0] * 2, [0], w=[1] * 200 + [10, 10, 1])
    sandwich = (200 / 121 / (219 / 220) + 20_000 / 121 / (210 / 220)) / 220**2
    inverse = sandwich / (10 / 121) * 201 / 202
    # The two misses hold 5/11 of the spread each, and the hits 1/2200 each. That draws the size
    # toward 22, at which every row is as heavy as a miss.
    doubt = (2 * (5 / 11) ** 2 + 200 / 2200**2) ** 2
    size = 1 / (inverse + doubt * (1 / 22 - inverse))
    record = find(evaluate(frame, columns={"weight": "w"}), "sensitivity")
    assert record["se"] == approx(np.sqrt(10 / 121 / size))
    assert record["lower"] <= proportion_confint(size * 10 / 11, size, method="wilson")[0]


def test_sign_and_tail_of_a_difference():
    results = evaluate(scored([3, 5, 6], [1, 2, 4], b=[2, 3, 6, 1, 4, 5]), **PAIR)
    record = find(results, "auc", versus="b", method="delong")
    found = record["estimate"], record["estimate"] / record["se"], record["p"]
    assert found == approx((1 / 3, 1.224745, 0.220671), abs=5e-7)


def test_identical_rankings():
    results = evaluate(scored([3, 5, 6], [1, 2, 4]).assign(b=lambda frame: 10 * frame.s), **PAIR)
    pairs = [record for record in results["estimates"] if record["versus"]]
    assert sum(record["metric"] == "auc" for record in pairs) == 4
    assert all(r["estimate"] == 0 and "identical ranking" in r["note"] for r in pairs)
    json.dumps(results, allow_nan=False)


def test_a_comparison_uses_the_cases_that_both_scored():
    results = evaluate(scored([3, 5, 6], [1, 2, 4], b=[None, 3, 6, 1, 4, 5]), **PAIR)
    record = find(results, "auc", versus="b", method="delong")
    found = record["n"], record["classifier_estimate"], record["versus_estimate"], record["p"]
    assert found == approx((5, 1, 2 / 3, 0.371093), abs=5e-7)
    assert find(results, "auc")["estimate"] == approx(8 / 9)


@pytest.mark.parametrize("sign", [1, -1])
def test_missing_scores_get_a_worst_and_a_best_case(sign):
    frame = scored([np.nan, 3 * sign, 6 * sign], [sign, 4 * sign, np.nan])
    direction = "higher" if sign > 0 else "lower"
    results = evaluate(frame, {"threshold": 2 * sign, "direction": direction})
    expected = {
        "auc": (3 / 9, 3 / 4, 8 / 9),
        "sensitivity": (2 / 3, 1, 1),
        "specificity": (1 / 3, 1 / 2, 2 / 3),
    }
    for metric, values in expected.items():
        names = f"{metric}_worst_case", metric, f"{metric}_best_case"
        assert [find(results, name)["estimate"] for name in names] == approx(values)


def test_an_enriched_sample_gives_what_depends_on_prevalence_only_with_weights():
    frame = scored([2, 4], [1, 3], w=[1, 1, 9, 9])
    results = evaluate(frame, {"threshold": 2}, sampling="enriched")
    for metric in ("ppv", "npv", "accuracy", "average_precision"):
        assert find(results, metric)["estimate"] is None
    results = evaluate(frame, {"threshold": 2}, sampling="enriched", columns={"weight": "w"})
    assert find(results, "ppv")["estimate"] == approx(2 / 11)


def test_numeric_cuts_close_on_the_left():
    frame = scored([2, 4, 5], [1, 3, 0], age=[39.9, 40, 65, 64.9, None, 100])
    results = evaluate(frame, subgroups=[{"column": "age", "cuts": [40, 65]}])
    sizes = {r["level"]: r["n"] for r in results["estimates"] if r["metric"] == "gini"}
    del sizes[None]
    assert list(sizes.items()) == [("<40", 1), ("40 to <65", 2), ("≥65", 2), ("unknown", 1)]


def test_a_class_with_one_subject_gives_no_interval_however_many_its_rows():
    patients = [0] * 25 + list(range(1, 41))
    frame = scored(np.linspace(1, 3, 25), np.linspace(-2, 2, 40), patient=patients)
    results = evaluate(frame.assign(b=np.sin(frame.s)), columns={"subject": "patient"}, **PAIR)
    assert all(r["lower"] is None and r["p"] is None and r["note"] for r in results["estimates"])
    assert check(results, "class_counts")["status"] == "warn"


def test_one_positive_has_no_bootstrap_interval():
    assert evalcore.auc([1] + [0] * 30, [25, *range(30)], method="bca").lower is None


@pytest.mark.parametrize("kind", [np.float32, np.float16])
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_a_short_float_equals_its_threshold_however_that_is_written(kind, direction):
    for value in (0.1, 0.7):
        frame = scored([value], [0.4]).astype({"s": kind})
        thresholds = [value, float(np.float32(value))]
        results = evaluate(frame, {"threshold": thresholds, "direction": direction})
        assert [table["tp"] for table in results["confusion"]] == [1, 1]


def test_too_few_replicates_for_the_level_give_no_limits():
    frame = scored(range(10, 40), range(30))
    options = {"method": "percentile", "replicates": 100}
    assert "more replicates" in evalcore.auc(frame.y, frame.s, level=0.99, **options).note
    assert evalcore.auc(frame.y, frame.s, level=0.95, **options).note is None


def test_rounding_error_is_not_a_variance():
    truth, score = [1, 1, 1, 0, 0, 1, 1, 1], [1, 0, 0, 1, 1, 0, 2, 1]
    result = evalcore.auc(truth, score, subject=[1, 1, 0, 1, 0, 0, 0, 1], method="delong")
    assert result.lower is None


def test_a_limit_too_large_for_a_number_is_null():
    frame = scored([1, 0], [1, 0], patient=list("abcd"), w=[1e-9, 1, 1e-9, 1])
    keys = {"columns": {"subject": "patient", "weight": "w"}, "intervals": {"level": 0.999}}
    record = find(evaluate(frame, **keys), "lr_positive")
    assert (record["estimate"], record["upper"]) == (approx(1), None)
    assert record["note"]
