"""Intervals leave room for failures that the sample did not happen to hold.

The truth of each simulated design is known from how it is drawn.
"""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import evalcore
from evalcore.inference.estimate import Unseen
from evalcore.outcomes.binary.metrics import METRICS
from evalcore.outcomes.binary.statistics import auc, table
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.ranking import Ranking
from tests.support.commands import command
from tests.support.results import find, limits
from tests.support.studies import evaluate, plan, scored

WEIGHTED = {"columns": {"weight": "w"}}
TWO = {"truth": "y", "classifiers": {"s": {"score": "s"}, "b": {"score": "b"}}}


def assert_rare(passes):
    """At most 4.5%, allowing two standard errors of the simulation."""
    assert np.mean(passes) <= 0.045 + 2 * np.sqrt(0.045 * 0.955 / len(passes))


def close_models(random, positives, negatives, area, correlation):
    y = np.repeat([True, False], [positives, negatives])
    noise = random.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], len(y)).T
    return y, *(noise + np.sqrt(2) * stats.norm.ppf(area) * y)


def lower_limit_of_difference(y, new, old):
    sample = BinarySample(y)
    return auc.paired(Ranking(sample, new), Ranking(sample, old)).at(0.05).lower


@pytest.mark.parametrize(("size", "verified"), [(500, 0.15), (1000, 0.05)])
def test_sensitivity_under_partial_verification(size, verified):
    random, passes = np.random.default_rng(size), []
    for _ in range(500):
        y = random.random(size) < 0.156
        flagged = random.random(size) < np.where(y, 0.936, 0.1)
        kept = flagged | (random.random(size) < verified)
        sample = BinarySample(y[kept], np.where(flagged, 1, 1 / verified)[kept])
        passes.append(
            table.sensitivity(table.TwoByTwo(sample, flagged[kept])).at(0.05).lower > 0.936
        )
    assert_rare(passes)


@pytest.mark.parametrize(
    ("area", "correlation", "margin"),
    [(0.85, 0.99, 0.02), (0.7, 0.999, 0.01), (0.95, 0.999, 0.027)],
)
def test_an_update_that_fails_on_rare_cases_is_not_non_inferior(area, correlation, margin):
    random, passes = np.random.default_rng(1), []
    for _ in range(600):
        y, new, old = close_models(random, 100, 400, area, correlation)
        new[y & (random.random(len(y)) < margin / area)] = -100
        passes.append(lower_limit_of_difference(y, new, old) > -margin)
    assert_rare(passes)


def test_an_equal_update_is_still_non_inferior():
    random = np.random.default_rng(2)
    found = [
        lower_limit_of_difference(*close_models(random, 300, 900, 0.9, 0.9)) for _ in range(400)
    ]
    assert np.mean(np.array(found) > -0.02) > 0.92 - 2 * np.sqrt(0.92 * 0.08 / 400)


def test_sensitivity_when_large_subjects_are_harder():
    sizes, random, passes = np.arange(1, 41), np.random.default_rng(3), []
    chances = sizes**-2.2 / (sizes**-2.2).sum()
    normal = stats.norm.ppf((np.arange(2000) + 0.5) / 2000)
    found = stats.logistic.cdf(3 - 0.8 * np.log(sizes)[:, None] + normal).mean(1)
    truth = np.average(found, weights=chances * sizes)
    for _ in range(600):
        counts = random.choice(sizes, 100, p=chances)
        subject = np.repeat(np.arange(100), counts)
        logit = (3 - 0.8 * np.log(counts) + random.normal(size=100))[subject]
        sample = BinarySample(np.ones(len(subject), bool), subject=subject)
        calls = table.TwoByTwo(sample, logit > random.logistic(size=len(subject)))
        passes.append(table.sensitivity(calls).at(0.05).lower > truth)
    assert_rare(passes)


def verified_sample(flagged_negatives=40):
    """All 80 positives were flagged, and each of 50 unflagged negatives stands for 8."""
    negatives = [0.9] * flagged_negatives + [0.1] * 50
    return scored([0.9] * 80, negatives, w=[1] * (80 + flagged_negatives) + [8] * 50)


@pytest.mark.parametrize(("flagged", "sampling"), [(40, "cohort"), (0, "cohort"), (40, "enriched")])
def test_a_missed_positive_could_be_as_heavy_as_an_unflagged_negative(flagged, sampling):
    results = evaluate(verified_sample(flagged), {"threshold": 0.5}, sampling=sampling, **WEIGHTED)
    missed = 8 * stats.gamma.isf(0.025, 0.8)
    # The closed form approximates the gamma distribution.
    assert find(results, "sensitivity")["lower"] == approx(80 / (80 + missed), abs=0.005)


def test_weights_by_class_leave_each_class_its_own_interval():
    frame = scored([1] * 70 + [0] * 10, [1] * 5 + [0] * 45, w=[1] * 80 + [30] * 50)
    results = evaluate(frame, sampling="enriched", **WEIGHTED)
    for metric, counts in (("sensitivity", (70, 80)), ("specificity", (45, 50))):
        assert limits(find(results, metric)) == approx(proportion_confint(*counts, method="wilson"))


def test_every_figure_leaves_room_for_two_heavy_misses():
    """A sample lacks two expected cases in one study of seven, so no interval may rule them out."""
    random = np.random.default_rng(4)
    frame = verified_sample().assign(s=lambda rows: rows.s + random.uniform(-0.05, 0.05, 170))
    keys = {"prevalence": 0.1, "utilities": {"tp": 1, "fp": -1, "tn": 0, "fn": -5}, **WEIGHTED}
    classifier = {"threshold": 0.5, "scale": "probability"}
    fuller = pd.concat([frame, scored([frame.s.min()] * 2, [], w=8)])
    seen, whole = (evaluate(each, classifier, **keys) for each in (frame, fuller))
    judged = [r for r in seen["estimates"] if r["primary"] and r["lower"] is not None]
    judged = [r for r in judged if not r["metric"].startswith(("binormal", "lr_band"))]
    assert len(judged) > 35
    for record in judged:
        value = find(whole, record["metric"], at=record["at"])["estimate"]
        assert record["lower"] - 1e-12 <= value <= (record["upper"] or np.inf) + 1e-12, record


def test_every_difference_leaves_room_for_two_outright_failures():
    y, score, _ = close_models(np.random.default_rng(5), 100, 400, 0.9, 0)
    frame = pd.DataFrame({"y": y, "s": stats.logistic.cdf(score - 2)}).assign(b=lambda rows: rows.s)
    each = {"threshold": 0.3, "scale": "probability"}
    keys = TWO | {"classifiers": {name: {"score": name, **each} for name in "sb"}}
    failures = pd.DataFrame({"y": [True] * 2, "s": frame.s.min() / 2, "b": frame.s.max()})
    seen, whole = (evalcore.evaluate(rows, keys) for rows in (frame, pd.concat([frame, failures])))
    differences = [r for r in seen["estimates"] if r["versus"] and r["primary"]]
    assert len(differences) == 15
    for record in differences:
        value = find(whole, record["metric"], versus="b", at=record["at"])["estimate"]
        assert record["lower"] <= value <= record["upper"], record


@pytest.mark.parametrize("right", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_figure_with_unseen_rows_is_that_of_the_fuller_sample(seed, right):
    random = np.random.default_rng(seed)
    y, score, _ = close_models(random, 30, 50, 0.8, 0)
    weight = np.append(1, random.uniform(0.1, 1, 79))
    ends = [9, -9] if right else [-9, 9]
    seen = Ranking(BinarySample(y, weight), score)
    fuller = Ranking(
        BinarySample(np.append(y, [True, False]), np.append(weight, [3, 2])), np.append(score, ends)
    )
    points = {
        "partial_auc": {"specificity": [0.7, 1]},
        "partial_auc_mcclish": {"sensitivity": [0.7, 1]},
        "sensitivity_at_specificity": {"specificity": 0.8},
        "specificity_at_sensitivity": {"sensitivity": 0.8},
    }
    for name in ("auc", "average_precision", *points, "sensitivity", "ppv", "npv", "f1", "mcc"):
        metric = METRICS[name]
        own, expected = (
            metric.methods[metric.default](
                each
                if metric.basis == "ranking"
                else table.TwoByTwo(each.sample, each.called(0.6)),
                **points.get(name, {}),
            )
            for each in (seen, fuller)
        )
        assert own.with_unseen(Unseen((2, 3), right)) == approx(expected.estimate), name


def test_too_few_positives_for_a_margin_is_said():
    # An identical classifier's limit is about 3.2/(positives + 3.2), which is 0.02 at 157.
    goal = {"classifier": "s", "versus": "b", "metric": "auc", "above": -0.02}
    keys = TWO | {"criteria": [goal], "comparison": {"margins": {"auc": 0.02}}}
    for positives, met in ((150, False), (160, True)):
        y, score, _ = close_models(np.random.default_rng(6), positives, 400, 0.8, 0)
        results = evalcore.evaluate({"y": y, "s": score, "b": score}, keys)
        [verdict], record = results["criteria"], find(results, "auc", versus="b")
        assert verdict["met"] is record["non_inferior"] is results["passed"] is met
        for each in (verdict, record):
            assert ("not even an identical classifier" in each["note"]) is not met


def test_samplesize_says_how_few_can_never_do():
    # 3.25/(n + 3.2) is under 0.1 from 30 on; 3.25 is the 97.5% point of Gamma(0.8).
    options = "--expected", "0.9", "--versus", "0.9", "--above", "-0.1", "--correlation", "0.99"
    said = command("samplesize", "auc", *options).stdout
    assert "With fewer than 30 cases in a class, not even an identical classifier" in said
    assert 30 <= int(said.split()[2]) <= 40


def test_readers_under_partial_verification():
    rows = verified_sample().reset_index()
    frame = pd.concat([rows.assign(reader=name) for name in "ABC"], ignore_index=True)
    frame.loc[[0, 171, 172], "s"] = 0.1
    columns = {"weight": "w", "case": "index", "reader": "reader"}
    results = evalcore.evaluate(frame, plan({"threshold": 0.5}, columns=columns))
    assert find(results, "sensitivity", reader=None)["lower"] < 79 / (80 + 2 * 8)


@pytest.mark.parametrize("rates", [(0.96, 0.99), (0.97, 0.98), (0.93, 0.93), (0.9, 0.995)])
def test_youdens_index_is_covered_near_its_end(rates):
    """Exactly, over the tables of 15 cases a class with up to seven errors in each."""
    sample, place, covered = BinarySample(np.arange(30) < 15), np.arange(15), 0.0
    for missed, false in np.ndindex(8, 8):
        found = table.youden(table.TwoByTwo(sample, np.append(place >= missed, place < false)))
        lower, upper = found.limits(0.05)
        chance = stats.binom.pmf([missed, false], 15, 1 - np.array(rates)).prod()
        covered += chance * (lower <= sum(rates) - 1 <= upper)
    assert covered >= 0.92
