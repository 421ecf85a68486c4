"""The plan's choice of method reaches all that rests on it, and p-values agree with intervals."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.meta_analysis import combine_effects
from statsmodels.stats.proportion import proportion_confint

import evalcore
from tests.support.results import find, limits
from tests.support.studies import evaluate, scored


def cases(seed, rows=240):
    random = np.random.default_rng(seed)
    y, noise = random.random(rows) < 0.4, random.normal(size=(2, rows))
    frame = pd.DataFrame({"y": y, "sex": random.choice(["f", "m"], rows)})
    frame["site"] = random.choice(["x", "y", "z"], rows)
    frame["s"] = stats.logistic.cdf(noise[0] + y * np.where(frame.sex == "f", 1.6, 0.9) - 0.7)
    frame["b"] = stats.logistic.cdf(0.8 * noise[0] + 0.6 * noise[1] + y - 0.7)
    return frame.assign(patient=random.integers(0, rows // 2, rows), w=random.uniform(1, 3, rows))


@pytest.mark.parametrize("method", ["delong", "bca", "percentile"])
def test_what_is_derived_from_the_auc_has_its_interval(method):
    results = evaluate(cases(1), intervals={"auc": method}, subgroups=["sex"])
    area = np.array(limits(find(results, "auc")))
    gini, snr = find(results, "gini"), find(results, "snr")
    assert gini["method"] == snr["method"] == method
    assert limits(gini) == approx(2 * area - 1)
    assert limits(snr) == approx(np.sqrt(2) * stats.norm.ppf(area))
    [difference] = [
        r for r in results["estimates"] if r["metric"] == "auc_difference" and r["primary"]
    ]
    assert difference["method"] == method
    assert find(results, "auc_heterogeneity")["p"] == difference["p"]


def test_heterogeneity_by_delong_is_cochrans_q_of_delongs_variances():
    results = evaluate(cases(2), intervals={"auc": "delong"}, subgroups=["site"])
    levels = [find(results, "auc", level=level) for level in "xyz"]
    areas, errors = (np.array([each[key] for each in levels]) for key in ("estimate", "se"))
    expected = combine_effects(areas, errors**2).test_homogeneity()
    record = find(results, "auc_heterogeneity")
    assert [record["estimate"], record["p"]] == approx([expected.statistic, expected.pvalue])


def test_heterogeneity_by_the_bootstrap_reads_the_bootstraps_limits():
    results = evaluate(cases(2), intervals={"auc": "percentile"}, subgroups=["site"])
    levels = [find(results, "auc", level=level) for level in "xyz"]

    def q(common):
        facing = (r["lower"] if r["estimate"] > common else r["upper"] for r in levels)
        pairs = zip((r["estimate"] for r in levels), facing, strict=True)
        return sum((stats.norm.isf(0.025) * (a - common) / (a - end)) ** 2 for a, end in pairs)

    least = min(map(q, np.linspace(0.6, 0.95, 7001)))
    assert find(results, "auc_heterogeneity")["estimate"] == approx(least, abs=1e-5)


def test_what_is_derived_from_a_proportion_has_its_interval():
    frame = scored([1] * 30 + [0] * 10 + [1] * 12 + [0] * 8, [1] * 6 + [0] * 24)
    frame["sex"] = ["f"] * 40 + ["m"] * 20 + ["f", "m"] * 15
    results = evaluate(frame, intervals={"proportion": "clopper_pearson"}, subgroups=["sex"])

    def exact(hits, among):
        return np.array(proportion_confint(hits, among, method="beta"))

    jaccard = exact(42, 66)
    assert limits(find(results, "f1")) == approx(2 * jaccard / (1 + jaccard))
    assert limits(find(results, "false_per_true_positive")) == approx(1 / exact(42, 48)[::-1] - 1)
    men, women = exact(12, 20) - 0.6, exact(30, 40) - 0.75
    expected = -0.15 + np.array([-1, 1]) * np.hypot(men, women[::-1])
    assert limits(find(results, "sensitivity_difference", level="m")) == approx(expected)


def test_four_gains_and_no_loss_are_not_superiority():
    frame = scored([1] * 50, [0] * 20).assign(b=[0] * 4 + [1] * 46 + [0] * 20)
    results = evalcore.evaluate(
        frame, {"truth": "y", "classifiers": {n: {"score": n} for n in "sb"}}
    )
    record = find(results, "sensitivity", versus="b")
    assert find(results, "sensitivity", versus="b", method="mcnemar")["p"] == approx(0.125)
    assert record["lower"] < 0
    assert record["p"] > 0.05
    assert not record["superior"]


@pytest.mark.parametrize("seed", range(12))
def test_a_p_value_is_the_level_at_which_its_interval_leaves_out_0(seed):
    frame, each = cases(seed, 80), {"threshold": 0.5, "scale": "probability"}
    intervals = {
        "auc": ("envelope", "delong", "bca", "percentile")[seed % 4],
        "proportion": ("wilson", "jeffreys", "bca")[seed % 3],
        "replicates": 100,
    }
    keys = {
        "truth": "y",
        "classifiers": {name: {"score": name, **each} for name in "sb"},
        "columns": ({}, {"subject": "patient"}, {"weight": "w"})[seed // 4],
        "subgroups": ["sex"],
    }
    checked = 0
    for level in (0.95, 0.7):
        results = evalcore.evaluate(frame, keys | {"intervals": intervals | {"level": level}})
        for r in results["estimates"]:
            if (r["versus"] or r["versus_level"]) and None not in (r["p"], r["lower"]):
                assert (r["p"] < 1 - level) == (r["lower"] > 0 or r["upper"] < 0), r
                assert not r["superior"] or r["p"] < 1 - level
                checked += 1
    assert checked > 40


def test_declining_hard_cases_is_not_superiority():
    frame = cases(3, 600).assign(b=lambda rows: rows.s)
    frame["s"] += np.where(frame.y, 0.1, -0.1)
    keys = {"truth": "y", "classifiers": {name: {"score": name} for name in "sb"}}
    assert find(evalcore.evaluate(frame, keys), "auc", versus="b")["superior"]
    frame.loc[::4, "s"] = np.nan
    record = find(evalcore.evaluate(frame, keys), "auc", versus="b")
    assert record["lower"] > 0
    assert not record["superior"]
