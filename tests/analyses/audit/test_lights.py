"""A green light is earned, and what page one says of the lights is true. All data are simulated."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from evalcore import InputError
from evalcore.analyses.audit.report import reasons
from evalcore.analyses.audit.report.audit_results import AuditResults
from evalcore.analyses.audit.statistics.backtests import jeffreys_test, ratio
from evalcore.archive.comparing.coherence import contradictions
from evalcore.inference.estimate import Inference, wald_limits
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.results.result import Result
from tests.support.audits import audit, by_period, lights, quarter
from tests.support.results import find, limits
from tests.support.studies import evaluate, scored

PROBABILITY = {"scale": "probability"}


def events(count, rows, rate=0.1, **columns):
    return scored([rate] * count, [rate] * (rows - count), **columns)


def graded(frame):
    return frame.assign(g=np.digitize(frame.s, [0.1, 0.3, 0.6]), x=frame.id % 2 * 1.0)


@pytest.mark.parametrize("seed", range(10))
def test_a_light_is_green_exactly_where_its_own_interval_excludes_the_red_size(seed):
    rows = [60, 150, 400, 1500, 4000][seed % 5]
    frames = (graded(quarter(n, rows, 1.5 - 0.1 * n, seed)) for n in range(2))
    results = audit(*frames, settings={"grade": "g", "covariates": "x"})
    prevalence = find(results, "prevalence_ratio", None)
    rate = find(results, "event_rate", at=None, period="2025Q2")
    excludes = {
        "auc": find(results, "auc_change")["lower"] > -0.04,
        "calibration": rate["upper"] < 1.5 * rate["versus_estimate"],
        "psi": find(results, "psi")["upper"] < 0.25,
        "covariates": find(results, "psi", None, at={"covariate": "x"})["upper"] < 0.25,
        "prevalence": prevalence["lower"] > 1 / 1.5 and prevalence["upper"] < 1.5,
        "concentration": find(results, "herfindahl_ratio", None)["upper"] < 1.5,
    }
    for measure, excluded in excludes.items():
        light = lights(results, measure)[-1]
        assert excluded or light != "green"
        assert measure == "calibration" or not excluded or light != "grey"


def test_a_fall_that_is_not_significant_is_not_thereby_green():
    def period(shift):
        z = [stats.norm.ppf((np.arange(n) + 0.5) / n) for n in (300, 2700)]
        return scored(z[0] + np.sqrt(2) * stats.norm.ppf(shift), z[1])

    assert lights(by_period(period(0.8), period(0.77), period(0.81)), "auc") == ["grey", "green"]


@pytest.mark.parametrize(
    ("count", "light"), [(30, "green"), (33, "green"), (34, "grey"), (38, "grey")]
)
def test_calibration_is_green_while_jeffreys_upper_limit_is_under_the_red_size(count, light):
    assert (stats.beta.ppf(0.975, count + 0.5, 300.5 - count) < 0.15) == (light == "green")
    assert lights(by_period(events(count, 300), classifier=PROBABILITY), "calibration") == [light]


def test_a_large_grade_must_exclude_the_red_size_and_a_small_one_is_counted():
    def light(count):
        frame = pd.concat(
            [events(900, 9000, g="A"), events(count, 600, g="B"), events(1, 9, g="C")]
        )
        results = by_period(frame, classifier=PROBABILITY, settings={"grade": "g"})
        return results["audit"]["lights"][0]

    # 74 of 600 has an upper limit of 15.1%, and a p-value of 0.03.
    assert (light(74)["light"], light(74)["subject"]) == ("grey", "grade B")
    assert (light(60)["light"], light(60)["unjudged"]) == ("green", 1)


@pytest.mark.parametrize(("count", "light"), [(120, "grey"), (100, "green"), (82, "grey")])
def test_prevalence_must_exclude_both_a_rise_and_a_fall(count, light):
    results = by_period(events(100, 1000), events(count, 1000))
    # Katz's interval for a ratio of proportions.
    reach = 1.96 * np.sqrt(1 / 100 + 1 / count - 2 / 1000)
    expected = count / 100 * np.exp([-reach, reach])
    assert limits(find(results, "prevalence_ratio", None)) == approx(expected, rel=0.005)
    assert lights(results, "prevalence") == [light]


@pytest.mark.parametrize("r", [-0.5, 0, 0.7])
def test_a_ratio_of_normal_figures_has_fiellers_interval(r):
    top, bottom = (
        Inference(estimate=value, method="", limits=wald_limits(value, se))
        for value, se in ((3, 0.4), (2, 0.3))
    )
    for end in ratio(top, bottom, r).limits(0.05):
        se = np.sqrt(0.16 + 0.09 * end**2 - 2 * r * 0.12 * end)
        assert abs(3 - 2 * end) / se == approx(1.959964)


def test_green_is_earned_when_events_hide_among_heavy_rows():
    """The true rate is 15%. A third of the events are in cases of which one in 20 is verified."""
    random, green = np.random.default_rng(1), []
    for _ in range(400):
        flagged, rest = random.random(200) < 0.5, random.random(40) < 0.0625
        weight = np.repeat([1.0, 20.0], [200, 40])
        rate, low, _ = jeffreys_test(BinarySample(np.append(flagged, rest), weight), 0.1)
        lower, upper = rate.limits(0.05)
        assert (rate.p < 0.05) == (not lower <= 0.1 <= upper)
        assert (low < 0.025) == (lower > 0.1)
        green.append(upper < 0.15)
    assert np.mean(green) <= 0.045


def test_a_covariate_that_cannot_be_compared_keeps_the_light_from_green():
    frames = (
        quarter(0, 2000).assign(x=np.nan, age=np.arange(2000)),
        quarter(1, 2000).assign(x=1.0, age=np.arange(2000)),
    )
    assert lights(audit(*frames, settings={"covariates": "age"}), "covariates") == ["green"]
    assert lights(audit(*frames, settings={"covariates": ["age", "x"]}), "covariates") == ["grey"]


def test_a_period_without_negatives_is_grey_and_clears_no_red_light():
    results = audit(quarter(0), quarter(1).assign(y=1))
    current = {each["measure"]: each["light"] for each in results["audit"]["current"]}
    assert {current[each] for each in ("auc", "calibration", "prevalence", "data")} == {"grey"}
    after_red = audit(quarter(0), quarter(1, shift=0.3), quarter(2).assign(y=1))
    assert after_red["audit"]["current"][0]["light"] == "red"


@pytest.mark.parametrize(("method", "used"), [("delong", "delong"), ("bca", "mover")])
def test_the_change_in_auc_follows_the_plans_method(method, used):
    table = pd.concat(quarter(n).assign(p=n + 1) for n in range(2))
    keys = {"columns": {"period": "p"}, "audit": {}}
    results = evaluate(table, intervals={"auc": method, "replicates": 100}, **keys)
    change = find(results, "auc_change")
    assert (change["method"], find(results, "auc", period="2")["method"]) == (used, method)
    if method == "delong":
        se = np.hypot(*(find(results, "auc", period=name)["se"] for name in "12"))
        assert limits(change) == approx(change["estimate"] + np.array([-1, 1]) * 1.959964 * se)


@pytest.mark.parametrize(
    "names", [["1", "2", "3", "4"], list("DCBA"), ["low", "fair", "bad", "poor"]]
)
def test_the_ecbs_test_is_on_grades_in_the_baselines_order(names):
    first, second = (graded(quarter(n, 1500)) for n in range(2))
    second.loc[:500, "g"] = 3 - second.g[:501]  # Overridden, whatever the score.
    named = (frame.assign(g=np.array(names)[frame.g]) for frame in (first, second))
    record = find(by_period(*named, settings={"grade": "g"}), "auc_ecb_test")

    def pairs(frame):
        bad, good = (frame.g[frame.y == y].to_numpy() for y in (1, 0))
        return (np.sign(bad[:, None] - good) + 1) / 2

    u = pairs(second)
    se = np.sqrt(sum(u.mean(axis).var(ddof=1) / u.shape[1 - axis] for axis in (0, 1)))
    assert record["estimate"] == approx((pairs(first).mean() - u.mean()) / se)
    assert (record["at"], record["note"]) == ({"grade": "g"}, "On grades.")
    assert find(by_period(first, second), "auc_ecb_test")["note"] == "On scores."


def test_the_baseline_is_no_period_before_with_the_same_lights():
    def said(count):
        frames = (quarter(n, 3000) for n in range(count))
        return reasons.changes(AuditResults(Result(audit(*frames))))

    assert "only the baseline" in said(1)
    assert said(2) == "This is the first period after the baseline."
    assert said(3) == "On the present data, the period before had the same lights."


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([0], [1]),
        ([1], [0]),
        ([1, 2, 3], [1, 2, 99]),
        ([1, 2, 3], [1, 1.5, 3]),
        ([*[0] * 380, *range(1, 21)], [*[-1] * 380, *range(1, 21)]),
    ],
)
def test_a_covariate_of_few_numbers_sees_new_ones(before, after):
    values = before, before, after
    frames = (quarter(n).assign(x=np.resize(each, 400)) for n, each in enumerate(values))
    assert lights(audit(*frames, settings={"covariates": "x"}), "covariates") == ["green", "red"]


def test_later_text_does_not_make_words_of_the_baselines_numbers():
    numbers, words = quarter(0).assign(x=lambda f: f.id.astype(str)), quarter(1).assign(x="n/k")
    with pytest.raises(InputError, match=r"row 401 \('n/k'\).*The baseline has numbers"):
        audit(numbers, words, settings={"covariates": "x"})
    coded = quarter(0).assign(x=["1", "n/k"] * 200), quarter(1).assign(x="1")
    assert lights(audit(*coded, settings={"covariates": "x"}), "covariates") == ["red"]


def test_no_limit_on_significance_greys_an_interval_that_is_wholly_beyond_red():
    frames = quarter(0, 2000), quarter(1, 2000, shift=0.5)[lambda f: (f.y == 1) | (f.id % 3 == 0)]
    strict = {"limits": {"significance": {"amber": 1e-300, "red": 1e-301}}}
    results = audit(*frames, settings=strict)
    found = {each["measure"]: each["light"] for each in results["audit"]["current"]}
    assert {found[each] for each in ("auc", "calibration", "psi", "prevalence")} == {"red"}
    assert not list(contradictions(Result(results)))
    shown = AuditResults(Result(results))
    assert "red for significance from 0.0005 to 1e-301" in reasons.cautions(shown)[0]
    assert "p\u00a0<\u00a00.0005" in reasons.reason(shown, shown.current[0])
    assert reasons.cautions(AuditResults(Result(audit(quarter(0, 50))))) == []


@pytest.mark.parametrize(
    ("shift", "regrade", "kinds"),
    [
        (1.5, lambda f: 3 - f.g, ["grade_order"]),
        (1.5, lambda f: np.roll(f.g, 1), ["grade_order"]),
        (1.5, lambda f: f.g, []),
        (0.8, lambda f: f.g, []),
    ],
)
def test_grades_that_no_longer_rank_risk_as_the_scores_do(shift, regrade, kinds):
    frames = graded(quarter(0, 1500)), graded(quarter(1, 1500, shift)).assign(g=regrade)
    found = audit(*frames, settings={"grade": "g"})["audit"]["faults"]
    assert [each["kind"] for each in found] == kinds


def test_periods_before_the_baseline_are_not_denied():
    results = audit(quarter(0, 50), quarter(1, 50), settings={"baseline": "2025Q2"})
    assert reasons.changes(AuditResults(Result(results))).startswith(
        "No period follows the baseline"
    )
