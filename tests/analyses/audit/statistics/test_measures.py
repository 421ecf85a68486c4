"""Stability and back-tests, against their definitions."""

import math

import numpy as np
from pytest import approx
from scipy import optimize, stats

from evalcore.analyses.audit.statistics.backtests import alerts
from evalcore.analyses.audit.statistics.stability import Spread, psi
from tests.support.audits import audit, by_period, quarter
from tests.support.results import find
from tests.support.studies import scored


def test_psi_on_frozen_deciles():
    baseline, later = scored(range(500, 1000), range(500)), scored(range(600, 1000), [0] * 100)
    record = find(by_period(baseline, later), "psi", period="2")
    # Five bins hold 20% each, and five are empty and get half a case in 500.
    expected = 5 * 0.1 * math.log(2) + 5 * (0.001 - 0.1) * math.log(0.01)
    assert record["estimate"] == approx(expected)
    assert record["p"] == approx(stats.chi2.sf(expected / (1 / 500 + 1 / 1000), 9))
    constant = scored([1] * 5, [1] * 5)
    assert find(by_period(constant, constant), "psi", period="2")["estimate"] == 0


def test_the_five_percent_point_of_psi():
    # With 100 cases a side, chi-square on 9 degrees of freedom gives 16.919 x 0.02 = 0.338.
    step = optimize.brentq(lambda d: 5 * d * math.log((0.1 + d) / (0.1 - d)) - 0.33838, 0, 0.09)
    found = psi(Spread(0.1 + step * np.repeat([1, -1], 5), 100), Spread(np.full(10, 0.1), 100))
    assert (found.estimate, found.p) == approx((0.33838, 0.05), abs=1e-5)


def test_the_jeffreys_test_of_a_grade():
    frame = scored([0.01] * 15 + [0.2] * 2, [0.01] * 985 + [0.2] * 3).assign(
        g=lambda frame: np.where(frame.s < 0.1, "A", "B")
    )
    results = by_period(frame, classifier={"scale": "probability"}, settings={"grade": "g"})
    large, small = (find(results, "event_rate", at={"grade": grade}) for grade in "AB")
    assert large["p_one_sided"] == approx(0.0632, abs=5e-5)
    assert (large["too_small"], small["too_small"]) == (False, True)
    assert find(results, "herfindahl", None)["estimate"] == approx((1000**2 + 5**2) / 1005**2)


def test_the_ecbs_test_takes_the_baseline_as_exact():
    results = audit(quarter(0), quarter(1, shift=1.2), columns={"subject": None})
    then, now = (find(results, "auc", period=name) for name in ("2025Q1", "2025Q2"))
    record, statistic = (
        find(results, "auc_ecb_test"),
        (then["estimate"] - now["estimate"]) / now["se"],
    )
    assert [record["estimate"], record["p_one_sided"]] == approx(
        [statistic, stats.norm.sf(statistic)]
    )


def test_alerts_spend_the_budget_and_share_it_among_ties():
    score = np.array([9, 5, 5, 5, 5, 1, np.nan, 0])
    assert alerts(score, np.ones(8), 0.25).tolist() == [1, 0.25, 0.25, 0.25, 0.25, 0, 0, 0]
    frame = scored([9, 7, 1], [8, 2, 3, 0], v=[10, 30, 60, 10, 1, 1, 1], t=[0, 9, 8, 1, 2, 3, 7])
    results = by_period(
        frame,
        settings={"alert_budget": 2, "value": "v"},
        classifiers={name: {"score": name} for name in "st"},
    )
    names = [
        f"{kind}{rate}_at_budget" for kind in ("", "value_") for rate in ("precision", "recall")
    ]
    assert [find(results, name)["estimate"] for name in names] == approx([1 / 2, 1 / 3, 1 / 2, 0.1])
    assert find(results, "value_recall_at_budget", versus="t")["estimate"] == approx(-0.8)
