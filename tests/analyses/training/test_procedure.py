"""Trainers and refits, from the plan to the records."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

import evalcore
from evalcore.analyses.training.statistics.estimators import variance_from_training
from evalcore.errors import InputError
from tests.support import trainers
from tests.support.results import check, find
from tests.support.training import EVERY, cases, estimates, evaluate_trainer, trainer_plan


def test_one_neighbour_on_noise(fits_in_process):
    frame = cases(400, 0, shift=0)
    results = evaluate_trainer(frame, "Neighbour", training={"replicates": 30})
    found = estimates(results, "auc_resubstitution", "auc_out_of_bag", "auc_632", "auc_632_plus")
    assert found[0] == 1
    assert found[1:] == approx([0.5, 0.684, 0.5], abs=0.04)
    assert results["design"]["classifiers"] == {}


def test_a_fitted_classifier_is_evaluated_like_its_scores(fits_in_process):
    frame = cases()
    rule = {"threshold": {"specificity": 0.8, "split": "train"}}
    goal = [{"metric": "auc", "above": 0.55}]
    results = evaluate_trainer(frame, classifier=rule, criteria=goal)
    model, x = trainers.NearestMean(), frame[["x0", "x1", "x2"]]
    model.fit(x[:80], frame.y[:80].to_numpy())
    frame["p"] = model.decision_function(x)
    given = trainer_plan(frame, criteria=goal) | {"classifiers": {"s": {"score": "p", **rule}}}
    expected = evalcore.evaluate(frame, given, cores=1)
    for metric in ("auc", "sensitivity", "auc_resubstitution"):
        for field in ("estimate", "lower", "upper"):
            assert find(results, metric)[field] == approx(find(expected, metric)[field])
    assert results["criteria"][0]["limit"] == approx(expected["criteria"][0]["limit"])
    assert results["criteria"][0]["met"]
    assert check(results, "missing_data")["status"] == "pass"


def test_estimates_equal_scikit_learn_on_the_same_refits_with_subjects_and_weights(fits_in_process):
    frame = cases(120, 60).assign(who=np.arange(180) // 3, w=1 + np.arange(180) % 5)
    results = evaluate_trainer(
        frame,
        columns={"subject": "who", "weight": "w"},
        training={"methods": EVERY[:2], "replicates": 10, "repeats": 2},
    )
    train, areas = frame[:120], []
    x = train[["x0", "x1", "x2"]].to_numpy()
    for fit in fits_in_process[-1].fits:
        assert np.ptp(fit.counts.reshape(-1, 3), axis=1).max() == 0
        model, out = trainers.NearestMean(), fit.counts == 0
        model.fit(x.repeat(fit.counts, 0), train.y.to_numpy().repeat(fit.counts))
        scores = model.decision_function(x[out])
        areas.append(roc_auc_score(train.y[out], scores, sample_weight=train.w[out]))
    found = estimates(results, "auc_out_of_bag", "auc_cross_validation")
    assert found == approx([np.mean(areas[:10]), np.mean(areas[10:])])
    assert find(results, "auc_632_plus")["se"] == approx(np.std(areas[:10], ddof=1))


def test_the_test_split_and_the_order_of_rows_change_no_refit(fits_in_process):
    frame, training = cases(), {"methods": EVERY, "replicates": 8, "repeats": 1}
    changed = pd.concat([frame[:80], cases(80, 30, seed=5)[80:]]).sample(frac=1, random_state=0)
    first, second = (
        [r for r in evaluate_trainer(each, "Noisy", training=training)["estimates"] if r["split"]]
        for each in (frame, changed)
    )
    assert len(first) > 10 and first == second


def test_feature_selection_is_repeated_in_every_refit(fits_in_process):
    frame = cases(100, 0, features=300, shift=0)
    training = {"methods": "cross_validation", "repeats": 4}
    results = evaluate_trainer(frame, "selecting", training=training)
    [honest], selection = (
        estimates(results, "auc_cross_validation"),
        results["training"][0]["selection"],
    )
    assert (
        sum(each["selected"] for each in selection["features"]) == 10 * selection["refits"] == 200
    )
    chosen = [each["feature"] for each in selection["features"] if each["in_full_fit"]]
    leaked = evaluate_trainer(frame[[*chosen, "y", "id", "split"]], training=training)
    assert honest == approx(0.5, abs=0.15)
    assert estimates(leaked, "auc_cross_validation")[0] > 0.75


def test_the_learning_curve_is_extrapolated_from_the_halves(fits_in_process):
    results = evaluate_trainer(cases(), training={"methods": "learning_curve", "replicates": 12})
    curve = {
        r["at"]["training_size"]: r["estimate"]
        for r in results["estimates"]
        if r["metric"] == "auc_learning_curve"
    }
    assert list(curve) == [20, 40, 60, 80]
    assert curve[80] == estimates(results, "auc")[0]
    assert estimates(results, "auc_extrapolated") == approx([2 * curve[80] - curve[40]])


def test_only_the_figures_whose_intervals_hold_have_one(fits_in_process):
    results = evaluate_trainer(cases(), "Neighbour", training={"methods": EVERY, "replicates": 8})
    for metric in ("auc_cross_validation", "auc_out_of_bag", "auc_632_plus"):
        assert 0 < find(results, metric)["lower"] < find(results, metric)["estimate"]
    for record in (find(results, "auc_632"), find(results, "auc_refitted")):
        assert (record["lower"], record["upper"]) == (None, None)
        assert record["estimate"] and record["note"].startswith("No interval")


def test_the_variance_from_training_comes_from_disjoint_parts(fits_in_process):
    frame, training = cases(), {"methods": "variance", "replicates": 8}
    found = find(evaluate_trainer(frame, training=training), "auc_variance_training")
    x, y = frame[["x0", "x1", "x2"]].to_numpy(), frame.y.to_numpy()
    rights = []
    for fit in fits_in_process[-1].fits[8:]:
        model = trainers.NearestMean()
        model.fit(x[:80][fit.counts > 0], y[:80][fit.counts > 0])
        scores = model.decision_function(x[80:])
        rights.append(scores[y[80:] == 1, None] > scores[y[80:] == 0])

    def variance(models):
        """Half the squared difference of two true AUCs, from pairs that share no case."""
        gaps = [1.0 * a - b for a, b in combinations(models, 2)]
        apart = 1 - np.eye(30)
        return np.mean([(gap * (apart @ gap @ apart)).sum() / (30 * 29) ** 2 / 2 for gap in gaps])

    halves, quarters = [variance(rights[:2]), variance(rights[2:4])], [variance(rights[4:])]
    assert found["estimate"] == approx(variance_from_training(halves, quarters))
    few = find(evaluate_trainer(cases(train=6), training=training), "auc_variance_training")
    assert "four training subjects" in few["note"]


def test_a_failed_refit_is_reported_without_its_data(fits_in_process):
    frame = cases()
    frame.loc[0, "x0"] = 99
    results = evaluate_trainer(frame, "Fragile", training={"methods": EVERY[1:3], "repeats": 2})
    failures = results["training"][0]["failures"]
    assert failures[0]["replicate"].startswith("cross_validation-")
    assert failures[0]["error"] == "ValueError: no marker in trainers.py: […]"
    assert find(results, "auc_cross_validation")["replicates_dropped"] == 2
    assert find(results, "auc_jackknife")["estimate"] is None
    with pytest.raises(InputError, match=r"replicate full\) failed. ValueError: no marker"):
        evaluate_trainer(cases(), "Fragile")


def test_nothing_is_fitted_when_hygiene_fails(fits_in_process):
    results = evaluate_trainer(cases().assign(who=np.arange(140) % 80), columns={"subject": "who"})
    assert check(results, "subject_overlap")["status"] == "fail" and not fits_in_process


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"columns": {"split": None}}, "test split never enters a fit"),
        ({"classifier": {"features": []}}, "needs `features`"),
        ({"classifier": {"trainer": "models.py"}}, "does not name a function"),
        ({"classifier": {"direction": "lower"}}, "Remove `direction`"),
        ({"training": {"methods": "cross_validation", "folds": 41}}, "Give 40 or fewer"),
        ({"training": {"methods": "jackknife", "leave_out": 41}}, "at most half"),
        ({"training": {"methods": "bootstrap"}}, "Did you mean 'bootstrap632'"),
    ],
)
def test_plans_that_cannot_work(fits_in_process, keys, message):
    with pytest.raises(InputError, match=message):
        evaluate_trainer(cases(), **keys)


def test_a_refit_scores_only_the_rows_that_it_is_judged_on(fits_in_process):
    frame = cases(test=0, features=0)
    frame = frame.assign(x_gene=["rare", *np.where(frame.y[1:], "aa", "AA")], x_flag=0)
    found = find(
        evaluate_trainer(frame, "Recessive", training={"methods": "jackknife"}), "auc_jackknife"
    )
    assert (found["estimate"], found["lower"]) == (approx(1), None)


def test_a_refit_that_leaves_nobody_out_is_dropped(fits_in_process):
    results = evaluate_trainer(cases(train=6, test=0), training={"methods": "bootstrap632"})
    assert any(not fit.scored.any() for request in fits_in_process for fit in request.fits)
    assert not results["training"][0]["failures"]


def test_a_leak_is_flagged_without_a_test_split(fits_in_process):
    frame = cases(test=0).assign(x_leak=lambda table: 100 * table.y)
    results = evaluate_trainer(frame, training={"methods": "cross_validation", "repeats": 1})
    assert check(results, "too_good")["status"] == "warn"
