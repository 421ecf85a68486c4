"""Estimates against other tools, and against the papers' formulas written out the slow way."""

import json
from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats
from sklearn import metrics
from statsmodels.stats import multitest, proportion

import evalcore
from tests.support.paths import ORACLES
from tests.support.results import exactly, find, limits
from tests.support.studies import SIMULATED_PLAN, evaluate, scored, simulated

EXPECTED = json.loads((ORACLES / "expected.json").read_bytes())
NAMES = list(SIMULATED_PLAN["classifiers"])


@pytest.fixture(scope="module")
def results():
    return evalcore.evaluate(simulated(), SIMULATED_PLAN)


@pytest.mark.parametrize("name", NAMES)
def test_delong_matches_proc(results, name):
    record = find(results, "auc", name, method="delong")
    assert [record["estimate"], *limits(record), record["se"]] == exactly(
        EXPECTED[f"delong {name}"]
    )


def test_paired_delong_matches_proc_and_holm_matches_statsmodels(results):
    pairs = list(combinations(NAMES, 2))
    expected = [EXPECTED[f"paired {first} {second}"] for first, second in pairs]
    adjusted = multitest.multipletests([values[-1] for values in expected], method="holm")[1]
    for (first, second), values, p in zip(pairs, expected, adjusted, strict=True):
        record = find(results, "auc", first, versus=second, method="delong")
        found = [record["estimate"], *limits(record), record["p"], record["p_adjusted"]]
        assert found == exactly([*values, p])


def test_all_equal_matches_procs_covariances(results):
    record = find(results, "auc_all_equal", None)
    assert [record["estimate"], record["p"], record["df"]] == exactly([*EXPECTED["all equal"], 2])


@pytest.mark.parametrize("sampling", ["cohort", "enriched"])
def test_bootstrap_matches_boot(sampling):
    keys = SIMULATED_PLAN | {"sampling": sampling, "intervals": {"replicates": 100_000}}
    results = evalcore.evaluate(simulated(), keys)
    for method in ("percentile", "bca"):
        for figure, versus in (("fine", None), ("fine rating", "rating")):
            record = find(results, "auc", "fine", versus=versus, method=method)
            *expected, se = EXPECTED[f"{method} {sampling} {figure}"]
            # A limit from 100,000 replicates has a standard error of about se/80, on each side.
            assert limits(record) == approx(expected, abs=4 * np.sqrt(2) * se / 80)
            assert record["se"] == approx(se, rel=0.015)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_point_estimates_and_curves_match_scikit_learn(seed, weighted):
    random = np.random.default_rng(seed)
    frame = scored(random.normal(1, 1, 40).round(1), random.normal(0, 1, 70).round(1))
    frame["w"] = random.lognormal(size=110) if weighted else 1.0
    results = evaluate(frame, {"threshold": 0.5}, columns={"weight": "w" if weighted else None})
    y, s, w = frame.y, frame.s, {"sample_weight": frame.w}
    called = (s >= 0.5).astype(int)
    positive, negative = metrics.class_likelihood_ratios(y, called, **w)
    expected = {
        "auc": metrics.roc_auc_score(y, s, **w),
        "average_precision": metrics.average_precision_score(y, s, **w),
        "sensitivity": metrics.recall_score(y, called, **w),
        "specificity": metrics.recall_score(y, called, pos_label=0, **w),
        "ppv": metrics.precision_score(y, called, **w),
        "npv": metrics.precision_score(y, called, pos_label=0, **w),
        "accuracy": metrics.accuracy_score(y, called, **w),
        "lr_positive": positive,
        "lr_negative": negative,
    }
    assert {name: find(results, name)["estimate"] for name in expected} == exactly(expected)
    [curves] = results["curves"]
    fpr, tpr, _ = metrics.roc_curve(y, s, drop_intermediate=False, **w)
    assert curves["roc"] == {"fpr": exactly(fpr), "tpr": exactly(tpr)}
    steps = curves["precision_recall"]
    area = np.diff(steps["recall"], prepend=0) @ steps["precision"]
    assert area == exactly(expected["average_precision"])


def two_by_two(tp, fn, fp, tn, **keys):
    return evaluate(scored([1] * tp + [0] * fn, [1] * fp + [0] * tn), **keys)


@pytest.mark.parametrize(("x", "n"), [(0, 7), (1, 7), (30, 41), (10, 10)])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("wilson", "wilson"), ("clopper_pearson", "beta"), ("jeffreys", "jeffreys")],
)
def test_proportions_match_statsmodels(x, n, ours, theirs):
    results = two_by_two(x, n - x, 1, 1, intervals={"proportion": ours, "level": 0.9})
    expected = proportion.proportion_confint(x, n, alpha=0.1, method=theirs)
    assert limits(find(results, "sensitivity")) == exactly(expected)


def test_likelihood_ratio_matches_statsmodels():
    expected = proportion.confint_proportions_2indep(30, 41, 9, 60, compare="ratio", method="log")
    assert limits(find(two_by_two(30, 11, 9, 51), "lr_positive", method="log")) == exactly(expected)


def test_koopmans_interval_matches_statsmodels():
    expected = proportion.confint_proportions_2indep(
        30, 41, 9, 60, compare="ratio", method="score", correction=False
    )
    assert limits(find(two_by_two(30, 11, 9, 51), "lr_positive")) == exactly(expected)


@pytest.mark.parametrize("cells", [(20, 0, 5, 25), (0, 20, 5, 25), (15, 5, 0, 30), (9, 0, 6, 0)])
def test_likelihood_ratio_with_an_empty_cell_is_where_pearsons_test_rejects(cells):
    tp, fn, fp, tn = cells
    record = find(two_by_two(*cells), "lr_positive")
    assert record["method"] == "score"
    assert (record["lower"] == 0, record["upper"] is None) == (tp == 0, fp == 0)
    for ratio in filter(None, limits(record)):

        def rates(q, ratio=ratio):
            return np.array([ratio * q, 1 - ratio * q, q, 1 - q])

        fit = optimize.minimize_scalar(
            lambda q: -np.log(rates(q)) @ cells,
            bounds=(0, min(1, 1 / ratio)),
            options={"xatol": 1e-12},
        )
        counts = rates(fit.x) * np.repeat([tp + fn, fp + tn], 2)
        assert ((cells - counts) ** 2 / counts).sum() == approx(stats.chi2.ppf(0.95, 1), rel=1e-4)


def placements(frame, name):
    x, y = (frame[name][frame.truth == label].to_numpy() for label in (1, 0))
    pairs = (x[:, None] > y) + 0.5 * (x[:, None] == y)
    return pairs.mean(axis=1), pairs.mean(axis=0)


def envelope_by_the_papers(v10, v01, alpha):
    area, m, n, z = v10.mean(), len(v10), len(v01), stats.norm.isf(alpha / 2)

    def newcombe(t):
        shape = 1 + ((m + n) / 2 - 1) * ((1 - t) / (2 - t) + t / (1 + t))
        return abs(area - t) - z * np.sqrt(t * (1 - t) * shape / (m * n))

    a, b = v10.var(ddof=1) / m, v01.var(ddof=1) / n
    t = stats.t.isf(alpha / 2, (a + b) ** 2 / (a**2 / (m - 1) + b**2 / (n - 1)))
    spread = t * np.sqrt(a + b) / (area * (1 - area))
    logit = stats.logistic.cdf(stats.logistic.ppf(area) + np.array([-spread, spread]))
    score = optimize.bisect(newcombe, 0, area), optimize.bisect(newcombe, area, 1)
    return min(score[0], logit[0]), max(score[1], logit[1])


def guard_by_the_manual(v10, v01, least, alpha):
    """For a mean of placements that an unseen case can draw toward `least` or toward 1."""
    value, z = v10.mean(), stats.norm.isf(alpha / 2)
    errors = np.concatenate([(v - value) / np.sqrt(len(v) * (len(v) - 1)) for v in (v10, v01)])
    ends = []
    for side, end in ((-1, least), (1, 1)):
        move = abs(end - value) / (min(len(v10), len(v01)) + 3.2)
        x = np.minimum((errors / move) ** 2, 1)
        part = 0.35 + 0.45 / (1 + (np.sum(x * (1 - x)) / 0.1) ** 2)
        spread = np.sqrt(np.sum(errors**2) + part * move**2)
        skew = 2 * (side * np.sum(errors**3) + part * move**3) / spread**3
        quantile = 2 / skew * ((1 + skew * z / 6 - skew**2 / 36) ** 3 - 1)
        assert quantile == approx(stats.pearson3.isf(alpha / 2, skew), rel=0.02)
        ends.append(value + side * (part * move + spread * quantile))
    return ends


def outer(*intervals):
    lower, upper = zip(*intervals, strict=True)
    return min(lower), max(upper)


def test_the_default_intervals_of_the_auc_follow_the_papers_and_the_manual(results):
    first, second = (placements(simulated(), name) for name in ("fine", "rating"))
    own = outer(envelope_by_the_papers(*first, 0.05), guard_by_the_manual(*first, 0, 0.05))
    assert limits(find(results, "auc", "fine")) == exactly(own)
    gains = [a - b for a, b in zip(first, second, strict=True)]
    se = np.sqrt(sum(each.var(ddof=1) / len(each) for each in gains))

    def difference(alpha):
        delong = stats.norm.interval(1 - alpha, gains[0].mean(), se)
        return outer(delong, guard_by_the_manual(*gains, -1, alpha))

    record = find(results, "auc", "fine", versus="rating")
    assert limits(record) == exactly(difference(0.05))
    assert min(map(abs, difference(record["p"]))) == exactly(0)


def test_mover_follows_the_paper():
    frame = simulated()
    first, second = (placements(frame, name) for name in ("fine", "rating"))
    cov = sum(np.cov(a, b) / len(a) for a, b in zip(first, second, strict=True))
    r, a1, a2 = cov[0, 1] / np.sqrt(cov[0, 0] * cov[1, 1]), first[0].mean(), second[0].mean()
    (l1, u1), (l2, u2) = (
        outer(envelope_by_the_papers(*each, 0.05), guard_by_the_manual(*each, 0, 0.05))
        for each in (first, second)
    )
    mover = (
        a1 - a2 - np.sqrt((a1 - l1) ** 2 + (u2 - a2) ** 2 - 2 * r * (a1 - l1) * (u2 - a2)),
        a1 - a2 + np.sqrt((u1 - a1) ** 2 + (a2 - l2) ** 2 - 2 * r * (u1 - a1) * (a2 - l2)),
    )
    guard = guard_by_the_manual(*(a - b for a, b in zip(first, second, strict=True)), -1, 0.05)
    result = evalcore.compare(frame.truth, frame.fine, frame.rating, method="mover")
    assert (result.method, [result.lower, result.upper]) == ("mover", exactly(outer(mover, guard)))


def test_obuchowskis_variance_follows_the_paper():
    frame = simulated()
    frame["subject"] = np.random.default_rng(3).integers(0, 40, len(frame))
    v10, v01 = placements(frame, "fine")
    ids = [frame.subject[frame.truth == label].to_numpy() for label in (1, 0)]
    a, b = (np.bincount(i, v - v10.mean(), 40) for i, v in zip(ids, (v10, v01), strict=True))
    i10, i01, i = len(set(ids[0])), len(set(ids[1])), frame.subject.nunique()
    m, n = len(v10), len(v01)
    variance = i10 / (i10 - 1) * a @ a / m**2 + i01 / (i01 - 1) * b @ b / n**2
    variance += 2 * i / (i - 1) * a @ b / (m * n)
    result = evalcore.auc(frame.truth, frame.fine, subject=frame.subject, method="delong")
    assert (result.method, result.se**2) == ("obuchowski", approx(variance, rel=1e-12))


def test_with_subjects_two_classifiers_all_equal_is_the_t_test():
    frame = simulated().assign(subject=lambda frame: frame.index % 10)
    classifiers = {name: {"score": name} for name in ("fine", "rating")}
    keys = {"truth": "truth", "columns": {"subject": "subject"}, "classifiers": classifiers}
    results = evalcore.evaluate(frame, keys)
    pair = find(results, "auc", "fine", versus="rating", method="obuchowski")
    expected = 2 * stats.t.sf(abs(pair["estimate"] / pair["se"]), 9)
    assert find(results, "auc_all_equal", None)["p"] == exactly(expected)
