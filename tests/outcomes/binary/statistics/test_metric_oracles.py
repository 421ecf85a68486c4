"""The metrics beyond the AUC, against scikit-learn, statsmodels, SciPy and brute force."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import optimize, spatial, special, stats
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from evalcore.inference.score_intervals import bounded_mean
from evalcore.outcomes.binary.statistics import reliability
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.calibration import Forecast
from tests.support.results import find, limits
from tests.support.studies import evaluate

SEEDS = range(4)
PROBABILITY = {"scale": "probability", "threshold": 0.4}


def table(seed, rows=240):
    random = np.random.default_rng(seed)
    logit = random.normal(-0.5, 1.6, rows).round(seed % 3 or 8)
    return pd.DataFrame(
        {
            "y": random.random(rows) < special.expit(0.8 * logit + 0.2),
            "s": special.expit(logit),
            "w": random.lognormal(0, 0.5, rows),
            "patient": random.integers(0, rows // 4, rows),
        }
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_estimates_match_scikit_learn(seed, weighted):
    frame = table(seed)
    results = evaluate(frame, PROBABILITY, columns={"weight": "w"} if weighted else {})
    y, s, weights = frame.y, frame.s, {"sample_weight": frame.w if weighted else None}
    fpr, tpr, _ = metrics.roc_curve(y, s, **weights)
    for metric, expected in {
        "f1": metrics.f1_score(y, s >= 0.4, **weights),
        "mcc": metrics.matthews_corrcoef(y, s >= 0.4, **weights),
        "youden": metrics.balanced_accuracy_score(y, s >= 0.4, adjusted=True, **weights),
        "brier": metrics.brier_score_loss(y, s, **weights),
        "log_loss": metrics.log_loss(y, s, **weights),
        "partial_auc_mcclish": metrics.roc_auc_score(y, s, max_fpr=0.1, **weights),
        "average_precision": metrics.average_precision_score(y, s, **weights),
        "sensitivity_at_specificity": np.interp(0.1 + 1e-14, fpr, tpr),
        "ks": (tpr - fpr).max(),
    }.items():
        assert find(results, metric)["estimate"] == approx(expected, abs=1e-10), metric
    corners = spatial.ConvexHull(np.column_stack([[*fpr, 1], [*tpr, 0]]))
    assert results["hulls"][0]["area"] == approx(corners.volume)


@pytest.mark.parametrize("seed", SEEDS)
def test_average_precision_at_a_prevalence_is_that_of_reweighted_classes(seed):
    frame = table(seed)
    weights = np.where(frame.y, 0.02 / frame.y.sum(), 0.98 / (~frame.y).sum())
    record = find(evaluate(frame, prevalence=0.02), "average_precision", at={"prevalence": 0.02})
    expected = metrics.average_precision_score(frame.y, frame.s, sample_weight=weights)
    assert record["estimate"] == approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_calibration_matches_statsmodels(seed):
    frame = table(seed)
    results, logit, y = evaluate(frame, PROBABILITY), special.logit(frame.s), frame.y.astype(float)
    family = sm.families.Binomial()
    for metric, design, offset in (
        ("calibration_slope", sm.add_constant(logit), None),
        ("calibration_intercept", np.ones(len(y)), logit),
    ):
        model = sm.GLM(y, design, family, offset=offset).fit(tol=1e-12)
        record = find(results, metric, method="wald")
        assert [record["estimate"], record["se"]] == approx(
            [model.params.iloc[-1], model.bse.iloc[-1]]
        )
        weighted = sm.GLM(y, design, family, offset=offset, var_weights=frame.w).fit(tol=1e-12)
        record = find(evaluate(frame, PROBABILITY, columns={"weight": "w"}), metric)
        assert record["estimate"] == approx(weighted.params.iloc[-1])
    assert find(results, "ks")["estimate"] == approx(
        stats.ks_2samp(frame.s[~frame.y], frame.s[frame.y], "greater", method="asymp").statistic
    )


@pytest.mark.parametrize(("rows", "tolerance"), [(37, 1e-9), (500, 1e-9), (25_000, 2e-5)])
def test_the_smoothed_error_matches_statsmodels_lowess(rows, tolerance):
    """Past 20,000 distinct probabilities they are pooled in bins, which docs/methods.md states."""
    frame = table(0, rows)
    options = {"frac": 2 / 3, "it": 0, "delta": 0.01 * np.ptp(frame.s), "return_sorted": False}
    expected = np.abs(sm.nonparametric.lowess(frame.y, frame.s, **options) - frame.s).mean()
    p = frame.s.to_numpy()
    forecast = Forecast(BinarySample(frame.y.to_numpy()), p, special.logit(p), p < 0)
    assert reliability.smoothed_error(forecast).estimate == approx(expected, abs=tolerance)


@pytest.mark.parametrize("columns", [{}, {"subject": "patient", "weight": "w"}])
def test_the_jackknife_leaves_out_each_subject(columns):
    frame = table(1, 80)
    if not columns:
        frame = frame.assign(patient=range(80), w=1)
    rests = (frame[frame.patient != patient] for patient in frame.patient.unique())
    areas = [metrics.roc_auc_score(rest.y, rest.s, sample_weight=rest.w) for rest in rests]
    record = find(evaluate(frame, columns=columns), "auc", method="jackknife")
    assert record["se"] == approx(np.sqrt(np.var(areas) * (len(areas) - 1)))


@pytest.mark.parametrize("seed", [0, 1])
def test_standard_errors_of_areas_come_from_each_rows_influence(seed):
    """The influence of a row is scikit-learn's slope in that row's weight."""
    frame = table(seed, 70)
    results = evaluate(frame, curve={"partial_auc": {"specificity": [0.77, 1]}})
    for metric, score in {
        "average_precision": metrics.average_precision_score,
        "partial_auc_mcclish": lambda *a, **k: metrics.roc_auc_score(*a, max_fpr=0.23, **k),
    }.items():
        base = score(frame.y, frame.s, sample_weight=np.ones(70))
        slopes = np.array(
            [score(frame.y, frame.s, sample_weight=1 + e) - base for e in 1e-7 * np.eye(70)]
        )
        parts = [slopes[rows] / 1e-7 for rows in (frame.y, ~frame.y)]
        variance = sum((part**2).sum() * len(part) / (len(part) - 1) for part in parts)
        assert find(results, metric)["se"] == approx(np.sqrt(variance), rel=1e-5)


@pytest.mark.parametrize("hits", [0, 1, 7, 19, 20])
def test_the_bounded_mean_of_zeros_and_ones_is_wilsons(hits):
    values = (np.arange(20) < hits).astype(float)
    found = bounded_mean(values, BinarySample(values > 0).everyone, (0, 1)).limits(0.05)
    assert found == approx(proportion_confint(hits, 20, method="wilson"), abs=1e-12)


@pytest.mark.parametrize("counts", [(5, 9, 3, 13), (0, 9, 0, 21), (4, 0, 26, 0)])
def test_a_limit_of_utility_is_where_the_score_test_rejects(counts):
    worth = np.array([100, -10, 4, -20])
    frame = pd.DataFrame(
        {"y": np.repeat([1, 0, 0, 1], counts), "s": np.repeat([1, 1, 0, 0], counts)}
    )
    utilities = dict(zip(("tp", "fp", "tn", "fn"), worth.tolist(), strict=True))
    record = find(evaluate(frame, utilities=utilities), "utility")
    for limit in limits(record):
        likeliest = optimize.minimize(
            lambda p: -special.xlogy(counts, p).sum() / 30,
            np.full(4, 0.25),
            bounds=[(1e-12, 1)] * 4,
            constraints=optimize.LinearConstraint(
                [np.ones(4), worth / 100], *[[1, limit / 100]] * 2
            ),
            method="SLSQP",
            tol=1e-14,
        ).x
        z = (record["estimate"] - limit) / np.sqrt(likeliest @ (worth - limit) ** 2 / 30)
        assert abs(z) == approx(stats.norm.ppf(0.975), abs=1e-4)


def test_the_binormal_fit_recovers_a_normal_population():
    z = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    frame = pd.DataFrame({"y": np.repeat([1, 0], len(z)), "s": np.exp([*(2 * z + 3), *z])})
    results = evaluate(frame, intervals={"replicates": 100})
    found = [find(results, f"binormal_{name}")["estimate"] for name in ("a", "b", "auc")]
    assert found == approx([1.5, 0.5, stats.norm.cdf(3 / np.sqrt(5))], abs=2e-3)


@pytest.mark.parametrize("columns", [{"subject": "patient"}, {"weight": "w"}])
def test_a_method_that_cannot_honour_the_design_says_so(columns):
    results = evaluate(table(0), PROBABILITY, columns=columns)
    for record in (find(results, "hosmer_lemeshow"), find(results, "auc", method="hanley_mcneil")):
        assert (record["estimate"], record["p"]) == (None, None)
        assert "cannot allow for subjects or weights" in record["note"]
