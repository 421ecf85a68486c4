"""Figures from refits, against scikit-learn's AUCs of the same fits and the papers' formulas.

The draws are evalcore's, so a trainer writes down each fit's cases and the tests fit them again.
"""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn.metrics import roc_auc_score

import evalcore
from tests.oracles.recording_trainer import FEATURES, NearestMean
from tests.support.paths import ORACLES
from tests.support.results import exactly, find, limits
from tests.support.studies import write_study

SIZE = 40


def simulated(size, seed, first):
    y = np.arange(size) % 2
    x = np.random.default_rng(seed).normal(size=(size, 3)) + 0.55 * y[:, None]
    number = first + np.arange(size)
    return pd.DataFrame(x, columns=FEATURES).assign(y=y, number=number, w=1 + number % 3)


TRAIN, TEST = simulated(SIZE, 1, 0), simulated(50, 2, SIZE)
EVERYONE = list(range(SIZE))


@pytest.fixture
def refit(tmp_path):
    """Gives the results for some `training` keys, and the cases of each fit but the full one."""

    def run(*, tested=True, weighted=False, **training):
        trainer = f"{ORACLES / 'recording_trainer.py'}:Recording"
        plan = {
            "truth": "y",
            "columns": {"split": "split", "weight": "w" if weighted else None},
            "classifiers": {"s": {"trainer": trainer, "features": [*FEATURES, "number"]}},
            "intervals": {"replicates": 100},
            "training": training,
        }
        rows = pd.concat([TRAIN.assign(split="train"), TEST.assign(split="test")])
        study = write_study(tmp_path, None, plan)
        results = evalcore.evaluate(rows if tested else rows[:SIZE], study, cores=1)
        fits = map(json.loads, (tmp_path / "fits.jsonl").read_text().splitlines())
        return results, [fit for fit in fits if sorted(fit) != EVERYONE]

    return run


def scores(fit, rows):
    fitted = TRAIN.loc[fit]
    return NearestMean().fit(fitted, fitted.y.to_numpy()).decision_function(rows)


def area(fit, rows):
    return roc_auc_score(rows.y, scores(fit, rows))


def on_own_cases(fit):
    return area(fit, TRAIN.loc[fit])


def on_cases_left_out(fit):
    return area(fit, TRAIN.drop(fit))


def on_test_cases(fit):
    return area(fit, TEST)


def wins(fit):
    """Which pairs of a positive and a negative test case a fit puts in the right order."""
    found = scores(fit, TEST)
    return 1.0 * (found[TEST.y == 1, None] > found[TEST.y == 0])


def squared_mean(pairs):
    """The unbiased estimate of a squared mean, from products of pairs that share no case."""
    apart = (1 - np.eye(len(pairs))) / (len(pairs) - 1)
    return np.mean(pairs * (apart @ pairs @ apart))


def logit_limits(value, se, df):
    slope = 1 / (value * (1 - value))
    return special.expit(stats.t.interval(0.95, df, special.logit(value), slope * se))


def test_the_632_estimators_follow_efron_and_tibshirani(refit):
    results, fits = refit(tested=False, methods="bootstrap632", replicates=15)
    areas = np.array([on_cases_left_out(fit) for fit in fits])
    # The 1997 paper works in errors. Without information, that of an AUC is 1/2.
    apparent, left_out = 1 - on_own_cases(EVERYONE), 1 - areas.mean()
    assert apparent < left_out < 0.5
    weight = 0.632 / (1 - 0.368 * (left_out - apparent) / (0.5 - apparent))
    expected = {
        "auc_resubstitution": 1 - apparent,
        "auc_out_of_bag": 1 - left_out,
        "auc_632": 1 - (0.368 * apparent + 0.632 * left_out),
        "auc_632_plus": 1 - ((1 - weight) * apparent + weight * left_out),
    }
    assert {name: find(results, name)["estimate"] for name in expected} == exactly(expected)
    spanned = "auc_out_of_bag", "auc_632_plus"
    ends = np.array([logit_limits(expected[name], areas.std(ddof=1), 14) for name in spanned])
    for name in spanned:
        assert limits(find(results, name)) == exactly([ends.min(), ends.max()])


def test_cross_validation_follows_nadeau_and_bengio(refit):
    results, fits = refit(methods="cross_validation", folds=4, repeats=3)
    areas = np.array([on_cases_left_out(fit) for fit in fits])
    se = np.sqrt((1 / 4 + 10 / 30) * areas.var(ddof=1))  # 1/J + n2/n1, for one round.
    record = find(results, "auc_cross_validation", method="nadeau_bengio")
    expected = [areas.mean(), se, *logit_limits(areas.mean(), se, 11)]
    assert [record["estimate"], record["se"], *limits(record)] == exactly(expected)


@pytest.mark.parametrize("leave_out", [1, 4])
def test_the_jackknife_follows_quenouille(refit, leave_out):
    results, fits = refit(methods="jackknife", leave_out=leave_out, replicates=20)
    groups = SIZE / leave_out
    for metric, judge in (("auc_jackknife", on_own_cases), ("auc_jackknife_test", on_test_cases)):
        expected = groups * judge(EVERYONE) - (groups - 1) * np.mean([judge(fit) for fit in fits])
        assert find(results, metric, method="jackknife")["estimate"] == exactly(expected)


@pytest.mark.parametrize("tested", [True, False])
def test_the_learning_curve_follows_fukunaga_and_hayes(refit, tested):
    results, fits = refit(tested=tested, methods="learning_curve", replicates=12)
    new = on_test_cases if tested else on_cases_left_out
    for suffix, judge in (("", new), ("_resubstitution", on_own_cases)):
        used = fits if judge is on_cases_left_out else [*fits, EVERYONE]
        areas = pd.Series(map(judge, used)).groupby([len(fit) for fit in used]).mean()
        for size, expected in areas.items():
            at = {"training_share": size / SIZE, "training_size": size}
            record = find(results, f"auc_learning_curve{suffix}", at=at, method="subsampling")
            assert record["estimate"] == exactly(expected)
        lines = {"least_squares": stats.linregress(1 / areas.index, areas).intercept}
        if SIZE in areas:
            lines["fukunaga_hayes"] = 2 * areas[SIZE] - areas[SIZE // 2]
        for method, expected in lines.items():
            record = find(results, f"auc_extrapolated{suffix}", method=method)
            assert record["estimate"] == exactly(expected)


def test_a_point_of_the_learning_curve_has_delongs_variance_and_its_refits_limits(refit):
    results, fits = refit(methods="learning_curve", replicates=12)
    halves = [fit for fit in fits if len(fit) == SIZE // 2]
    record = find(results, "auc_learning_curve", at={"training_share": 0.5, "training_size": 20})
    pairs = np.mean([wins(fit) for fit in halves], axis=0)
    assert record["se"] == exactly(np.hypot(stats.sem(pairs.mean(0)), stats.sem(pairs.mean(1))))
    # One model's limits have their own oracle.
    own = [evalcore.auc(TEST.y, scores(fit, TEST)) for fit in halves]
    assert limits(record) == exactly(np.mean([[each.lower, each.upper] for each in own], axis=0))


def test_the_parts_of_the_variance_are_u_statistics(refit):
    results, fits = refit(methods="variance", replicates=8)
    drawn, halves, quarters = ([fit for fit in fits if len(fit) == n] for n in (40, 20, 10))

    def among_disjoint(parts):
        """Half the squared difference between the true AUCs of independent models."""
        apart = [(a, b) for a, b in combinations(parts, 2) if not set(a) & set(b)]
        return np.mean([squared_mean(wins(a) - wins(b)) / 2 for a, b in apart])

    from_test = [wins(fit).mean() ** 2 - squared_mean(wins(fit)) for fit in drawn]
    expected = {
        "auc_refitted": np.mean([on_test_cases(fit) for fit in drawn]),
        "auc_variance_test": np.mean(from_test),
        "auc_variance_training": 0.42 * among_disjoint(halves) - 0.033 * among_disjoint(quarters),
    }
    assert {name: find(results, name)["estimate"] for name in expected} == exactly(expected)


def test_with_weights_the_variance_from_the_test_set_is_obuchowskis(refit):
    results, fits = refit(weighted=True, methods="variance", replicates=8)
    positive, negative = (TEST.w[TEST.y == y].to_numpy() for y in (1, 0))
    positive, negative = positive / positive.sum(), negative / negative.sum()

    def variance(pairs):
        centred = pairs - positive @ pairs @ negative
        errors = np.append(positive * (centred @ negative), negative * (positive @ centred))
        return 25 / 24 * np.square(errors).sum()

    drawn = [wins(fit) for fit in fits if len(fit) == SIZE]
    expected = {
        "auc_refitted": np.mean([positive @ pairs @ negative for pairs in drawn]),
        "auc_variance_test": np.mean([variance(pairs) for pairs in drawn]),
    }
    found = {name: find(results, name, method="obuchowski")["estimate"] for name in expected}
    assert found == exactly(expected)
