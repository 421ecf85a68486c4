"""Trainers and refits, from the plan to the records."""

import io
import json
import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import evalcore
from evalcore.analyses.training.fitting import estimator, worker
from evalcore.analyses.training.statistics.estimators import variance_from_training
from evalcore.archive.seal import seal
from evalcore.archive.verify import verify
from evalcore.errors import EvalcoreError, InputError
from evalcore.inference.batches import Batch
from evalcore.inference.resampling import Resampler
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.ranking import Ranking
from evalcore.pipeline.pipeline import Pipeline
from evalcore.pipeline.plan import Options, Plan
from evalcore.pipeline.run import run
from evalcore.store.folder import Folder
from tests import trainers
from tests.direct import run_directly
from tests.helpers import ROOT, check, command, find, published, write_study

TRAINERS = ROOT / "tests" / "trainers.py"
EVERY = ["bootstrap632", "cross_validation", "jackknife", "learning_curve", "variance"]


@pytest.fixture
def requests(monkeypatch):
    """Fit in this process, which is quicker, and keep what was asked."""
    asked = []

    def in_process(request):
        asked.append(request)
        make = getattr(trainers, request.trainer.rpartition(":")[2])
        return [worker.attempt(make, request, fit) for fit in request.fits]

    monkeypatch.setattr(worker, "run", in_process)
    return asked


def cases(train=80, test=60, features=3, shift=0.7, seed=0):
    random, size = np.random.default_rng(seed), train + test
    y = np.arange(size) % 2
    x = random.normal(size=(size, features)) + shift * y[:, None]
    frame = pd.DataFrame(x, columns=[f"x{n}" for n in range(features)])
    split = ["train"] * train + ["test"] * test
    return frame.assign(y=y, id=[f"c{n:04}" for n in range(size)], split=split)


def plan(frame, trainer="NearestMean", classifier=None, columns=None, **keys):
    features = [name for name in frame if name.startswith("x")]
    own = {"trainer": f"{TRAINERS}:{trainer}", "features": features, **(classifier or {})}
    return {
        "truth": "y",
        "columns": {"case": "id", "split": "split", **(columns or {})},
        "classifiers": {"s": own},
        "intervals": {"replicates": 100},
        **keys,
    }


def evaluate(frame, *args, **keys):
    return evalcore.evaluate(frame, plan(frame, *args, **keys), cores=1)


def estimates(results, *metrics):
    return [find(results, metric)["estimate"] for metric in metrics]


def test_one_neighbour_on_noise(requests):
    frame = cases(400, 0, shift=0)
    results = evaluate(frame, "Neighbour", training={"replicates": 30})
    found = estimates(results, "auc_resubstitution", "auc_out_of_bag", "auc_632", "auc_632_plus")
    assert found[0] == 1
    assert found[1:] == approx([0.5, 0.684, 0.5], abs=0.04)
    assert results["design"]["classifiers"] == {}


def test_a_fitted_classifier_is_evaluated_like_its_scores(requests):
    frame = cases()
    rule = {"threshold": {"specificity": 0.8, "split": "train"}}
    goal = [{"metric": "auc", "above": 0.55}]
    results = evaluate(frame, classifier=rule, criteria=goal)
    model, x = trainers.NearestMean(), frame[["x0", "x1", "x2"]]
    model.fit(x[:80], frame.y[:80].to_numpy())
    frame["p"] = model.decision_function(x)
    given = plan(frame, criteria=goal) | {"classifiers": {"s": {"score": "p", **rule}}}
    expected = evalcore.evaluate(frame, given, cores=1)
    for metric in ("auc", "sensitivity", "auc_resubstitution"):
        for field in ("estimate", "lower", "upper"):
            assert find(results, metric)[field] == approx(find(expected, metric)[field])
    assert results["criteria"][0]["limit"] == approx(expected["criteria"][0]["limit"])
    assert results["criteria"][0]["met"]
    assert check(results, "missing_data")["status"] == "pass"


def test_estimates_equal_scikit_learn_on_the_same_refits_with_subjects_and_weights(requests):
    frame = cases(120, 60).assign(who=np.arange(180) // 3, w=1 + np.arange(180) % 5)
    results = evaluate(
        frame,
        columns={"subject": "who", "weight": "w"},
        training={"methods": EVERY[:2], "replicates": 10, "repeats": 2},
    )
    train, areas = frame[:120], []
    x = train[["x0", "x1", "x2"]].to_numpy()
    for fit in requests[-1].fits:
        assert np.ptp(fit.counts.reshape(-1, 3), axis=1).max() == 0
        model, out = trainers.NearestMean(), fit.counts == 0
        model.fit(x.repeat(fit.counts, 0), train.y.to_numpy().repeat(fit.counts))
        scores = model.decision_function(x[out])
        areas.append(roc_auc_score(train.y[out], scores, sample_weight=train.w[out]))
    found = estimates(results, "auc_out_of_bag", "auc_cross_validation")
    assert found == approx([np.mean(areas[:10]), np.mean(areas[10:])])
    assert find(results, "auc_632_plus")["se"] == approx(np.std(areas[:10], ddof=1))


def test_the_test_split_and_the_order_of_rows_change_no_refit(requests):
    frame, training = cases(), {"methods": EVERY, "replicates": 8, "repeats": 1}
    changed = pd.concat([frame[:80], cases(80, 30, seed=5)[80:]]).sample(frac=1, random_state=0)
    first, second = (
        [r for r in evaluate(each, "Noisy", training=training)["estimates"] if r["split"]]
        for each in (frame, changed)
    )
    assert len(first) > 10 and first == second


def test_feature_selection_is_repeated_in_every_refit(requests):
    frame = cases(100, 0, features=300, shift=0)
    training = {"methods": "cross_validation", "repeats": 4}
    results = evaluate(frame, "selecting", training=training)
    [honest], selection = (
        estimates(results, "auc_cross_validation"),
        results["training"][0]["selection"],
    )
    assert (
        sum(each["selected"] for each in selection["features"]) == 10 * selection["refits"] == 200
    )
    chosen = [each["feature"] for each in selection["features"] if each["in_full_fit"]]
    leaked = evaluate(frame[[*chosen, "y", "id", "split"]], training=training)
    assert honest == approx(0.5, abs=0.15)
    assert estimates(leaked, "auc_cross_validation")[0] > 0.75


def test_the_learning_curve_is_extrapolated_from_the_halves(requests):
    results = evaluate(cases(), training={"methods": "learning_curve", "replicates": 12})
    curve = {
        r["at"]["training_size"]: r["estimate"]
        for r in results["estimates"]
        if r["metric"] == "auc_learning_curve"
    }
    assert list(curve) == [20, 40, 60, 80]
    assert curve[80] == estimates(results, "auc")[0]
    assert estimates(results, "auc_extrapolated") == approx([2 * curve[80] - curve[40]])


def test_only_the_figures_whose_intervals_hold_have_one(requests):
    results = evaluate(cases(), "Neighbour", training={"methods": EVERY, "replicates": 8})
    for metric in ("auc_cross_validation", "auc_out_of_bag", "auc_632_plus"):
        assert 0 < find(results, metric)["lower"] < find(results, metric)["estimate"]
    for record in (find(results, "auc_632"), find(results, "auc_refitted")):
        assert (record["lower"], record["upper"]) == (None, None)
        assert record["estimate"] and record["note"].startswith("No interval")


def test_the_variance_from_training_comes_from_disjoint_parts(requests):
    frame, training = cases(), {"methods": "variance", "replicates": 8}
    found = find(evaluate(frame, training=training), "auc_variance_training")
    x, y = frame[["x0", "x1", "x2"]].to_numpy(), frame.y.to_numpy()
    rights = []
    for fit in requests[-1].fits[8:]:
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
    few = find(evaluate(cases(train=6), training=training), "auc_variance_training")
    assert "four training subjects" in few["note"]


def test_scores_of_refits_for_a_plan_of_release_0_3_0_still_serve(tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "stored" / "refits-0.3.0.zip", tmp_path)
    results = run_directly(tmp_path / "study.yaml", pages=False).results
    then = json.loads((tmp_path / "estimates.json").read_bytes())
    del then["auc_variance_training"]
    assert estimates(results, *then) == approx(list(then.values()))
    assert find(results, "auc_variance_training")["estimate"] is None


def test_a_failed_refit_is_reported_without_its_data(requests):
    frame = cases()
    frame.loc[0, "x0"] = 99
    results = evaluate(frame, "Fragile", training={"methods": EVERY[1:3], "repeats": 2})
    failures = results["training"][0]["failures"]
    assert failures[0]["replicate"].startswith("cross_validation-")
    assert failures[0]["error"] == "ValueError: no marker in trainers.py: […]"
    assert find(results, "auc_cross_validation")["replicates_dropped"] == 2
    assert find(results, "auc_jackknife")["estimate"] is None
    with pytest.raises(InputError, match=r"replicate full\) failed. ValueError: no marker"):
        evaluate(cases(), "Fragile")


def test_nothing_is_fitted_when_hygiene_fails(requests):
    results = evaluate(cases().assign(who=np.arange(140) % 80), columns={"subject": "who"})
    assert check(results, "subject_overlap")["status"] == "fail" and not requests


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
def test_plans_that_cannot_work(requests, keys, message):
    with pytest.raises(InputError, match=message):
        evaluate(cases(), **keys)


def test_scikit_learn_tells_which_features_it_selected():
    frame = cases().assign(noise=np.random.default_rng(1).normal(size=140), site=list("ab") * 70)

    def selected(names, *steps):
        model = make_pipeline(*steps, LogisticRegression())
        model = estimator.fitted(lambda: model, frame[names], frame.y.to_numpy() == 1, None, 1)
        return estimator.selected(model, names)

    assert selected(["x0", "noise"], StandardScaler(), SelectKBest(k=1)) == [True, False]
    encoded = make_column_transformer((OneHotEncoder(), ["site"]), ("passthrough", ["x0"]))
    assert selected(["x0", "noise", "site"], encoded) == [True, False, True]
    assert selected(["x0", "noise"], PCA(1)) is None


@pytest.mark.parametrize(
    ("source", "error", "message"),
    [
        ("import no_such_library", InputError, "cannot be loaded. ModuleNotFoundError"),
        ("import os\nos._exit(7)", EvalcoreError, "ended with status 7"),
    ],
)
def test_a_broken_trainer(tmp_path, source, error, message):
    (tmp_path / "models.py").write_text(source)
    with pytest.raises(error, match=message):
        evaluate(cases(), classifier={"trainer": f"{tmp_path}/models.py:make"})


def test_the_key_holds_the_trainer_and_what_it_imports(tmp_path):
    own = {"trainer": "models.py:make", "depends_on": "settings.json"}
    study = write_study(tmp_path, cases(), plan(cases(), classifier=own))
    files = {"models.py": "import helper, sklearn", "helper.py": "", "settings.json": "1"}
    for name, text in (files | {"unused.py": ""}).items():
        (tmp_path / name).write_text(text)

    def key():
        pipeline = Pipeline(Plan.of(study), tmp_path / "cache")
        pipeline.run("ingest")
        return pipeline.entry("fit:1").key

    keys = [key()]
    for name in ("unused.py", *files):
        with (tmp_path / name).open("a") as file:
            file.write(" ")
        keys.append(key())
    assert keys[0] == keys[1] and len(set(keys)) == 4
    assert "scikit-learn" in Plan.of(study).materials.code["s"].libraries


def steps(study, last):
    """Run the steps up to one in this process, and give that one's entry."""
    pipeline = Pipeline(Plan.of(study), study.parent / "cache")
    pipeline.cache.mkdir(exist_ok=True)
    pipeline.run("ingest")
    pipeline.run("hygiene")
    for step in [*pipeline.needs(last)[1:], last]:
        pipeline.run(step)
    return pipeline.entry(last)


def test_refits_made_elsewhere_give_the_records_of_a_trainer(tmp_path, requests):
    frame = cases().assign(p=0.5)
    training = {"methods": EVERY, "replicates": 8, "repeats": 1}
    keys = plan(frame, classifier={"score": "p"}, training=training)
    expected = steps(write_study(tmp_path, frame, keys), "training").json("part.json")

    keys["classifiers"] = {"s": {"score": "p", "direction": "lower"}}
    asked = steps(write_study(tmp_path, frame, keys), "training").read(
        "private/resampling_plan.csv"
    )
    table = pd.read_csv(io.BytesIO(asked)).merge(frame, left_on="case", right_on="id")
    for _, rows in table.groupby("replicate"):
        model, fitted = trainers.NearestMean(), rows.loc[rows.index.repeat(rows.times_fitted)]
        model.fit(fitted[["x0", "x1", "x2"]], fitted.y.to_numpy())
        table.loc[rows.index, "score"] = -model.decision_function(rows[["x0", "x1", "x2"]])
    table = table.loc[table.to_score == 1, ["replicate", "case", "score"]]
    keys["classifiers"]["s"]["refit_scores"] = "refits.csv"

    def read_back(scores, **changes):
        scores.to_csv(tmp_path / "refits.csv", index=False)
        return steps(write_study(tmp_path, frame, keys | changes), "training").json("part.json")

    found = read_back(table.sample(frac=1, random_state=0))
    assert found["estimates"] == expected["estimates"]
    [failure] = read_back(table[~table.replicate.str.match("bootstrap-3-")])["training"][0][
        "failures"
    ]
    assert failure["replicate"] == "bootstrap-3"
    with pytest.raises(InputError, match="lacks 1 of its"):
        read_back(table[:-1])
    with pytest.raises(InputError, match="not in the resampling plan"):
        read_back(table, intervals={"seed": 2})


#: A cluster in two lines: start the job in the background, and print a name for it.
SUBMIT = "sh -c 'sh \"$0\" >>cluster.log 2>&1 & echo $!'"


def test_a_cluster_gives_the_same_bytes_even_when_a_job_is_killed(tmp_path):
    frame, training = cases(), {"replicates": 6, "batch": 3}
    keys = plan(frame, "Killed", training=training)
    keys["intervals"] = {"replicates": 128, "batch": 64}
    study = write_study(tmp_path, frame, keys)
    run(study, Folder(tmp_path / "local"), Options(pdf=False), cores=1)
    (tmp_path / "kill").touch()
    options = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", SUBMIT]
    options += ["--jobs", "2", "--retries", "1", "--seconds-between-status-checks", "1"]
    command("run", study, "-o", tmp_path / "cluster", "--no-pdf", "--", *options)
    assert not (tmp_path / "kill").exists()
    files = published(tmp_path / "cluster")
    assert files == published(tmp_path / "local")
    assert b"Error from training" in files["report.html"]
    assert str(ROOT).encode() not in b"".join(files.values())
    assert json.loads(files["private/models/1.json"])["features"] == ["x0", "x1", "x2"]
    assert b"coef_" in files["private/models/1.pickle"]


def test_a_lock_keeps_the_model_and_verify_runs_its_trainer_only_when_told_to(tmp_path):
    (tmp_path / "models").mkdir()
    shutil.copy(TRAINERS, tmp_path / "models" / "parts.py")
    (tmp_path / "models" / "main.py").write_text("from parts import NearestMean")
    keys = plan(cases(), classifier={"trainer": "models/main.py:NearestMean"})
    study = write_study(tmp_path, cases(), keys | {"training": {"replicates": 4}})
    run(study, Folder(tmp_path / "out"), Options(pdf=False), cores=1)
    bundle = seal(tmp_path / "out", with_data=True).bundle
    first = shutil.copytree(tmp_path / "out", tmp_path / "first")
    with pytest.raises(InputError, match="a seal holds no model"):
        Plan.of(study, options=Options(locked_from=bundle))

    # New training rows beside the new test rows would give another model, if anything were fitted.
    x, new = ["x0", "x1", "x2"], cases(seed=9).assign(id=lambda frame: "new" + frame.id)
    new.to_csv(tmp_path / "new.csv", index=False)
    asked = Options(pdf=False, data=[str(tmp_path / "new.csv")], locked_from=tmp_path / "out")
    locked = run(study, Folder(tmp_path / "out"), asked, cores=1).results
    model = trainers.NearestMean()
    model.fit(cases()[x][:80], cases().y[:80].to_numpy())
    expected = roc_auc_score(new.y[80:], model.decision_function(new[x][80:]))
    assert estimates(locked, "auc") == approx([expected]) and not locked["training"]
    assert verify(tmp_path / "out", [tmp_path], run_code=True).agrees
    (tmp_path / "models" / "parts.py").write_text("")
    with pytest.raises(InputError, match=r"parts\.py' has changed"):
        Plan.of(study, options=Options(locked_from=first))
    with pytest.raises(InputError, match="--run-code"):
        verify(bundle)
    found = verify(bundle, run_code=True)
    assert found.agreement and found.agrees


def test_batches_of_replicates_make_the_whole_bootstrap():
    sample = BinarySample(np.arange(50) < 20)
    design = {"stratified": True, "replicates": 300, "seed": 3}
    whole = Resampler(sample, **design)
    sweeps = [Ranking(sample, np.arange(50.0) % 7).sweep(whole.slots, precision=True)]
    for jobs in range(1, 6):
        batches = (Batch(sample, **design, number=n, jobs=jobs) for n in range(jobs))
        parts = [each.run(sweeps, jackknife=False)[0] for each in batches]
        assert np.array_equal(np.hstack(parts), whole.run(sweeps, jackknife=False)[0])


def test_features_reach_a_trainer_as_they_were_written(requests):
    frame = cases(features=0)
    frame["x_gene"] = np.where(frame.y, "aa", np.resize(["AA", "Aa", "unknown"], len(frame)))
    frame["x_flag"] = np.resize(["TRUE", "False", "false"], len(frame))
    assert find(evaluate(frame, "Recessive"), "auc")["estimate"] == 1
    [request] = requests
    assert set(request.train.x_gene) == {"aa", "AA", "Aa", "unknown"}
    assert set(request.train.x_flag) == {0, 1}


def test_a_refit_scores_only_the_rows_that_it_is_judged_on(requests):
    frame = cases(test=0, features=0)
    frame = frame.assign(x_gene=["rare", *np.where(frame.y[1:], "aa", "AA")], x_flag=0)
    found = find(evaluate(frame, "Recessive", training={"methods": "jackknife"}), "auc_jackknife")
    assert (found["estimate"], found["lower"]) == (approx(1), None)


@pytest.mark.parametrize(
    ("helper", "lines"),
    [
        ("lib/helper.py", "import sys; sys.path.insert(0, 'lib')\nfrom helper import Model"),
        ("wave.py", "from wave import Model"),
    ],
)
def test_code_that_no_import_leads_to_must_be_declared(tmp_path, helper, lines):
    (tmp_path / helper).parent.mkdir(exist_ok=True)
    (tmp_path / helper).write_text(TRAINERS.read_text() + "Model = NearestMean\n")
    (tmp_path / "m.py").write_text(lines)
    frame, own = cases(), {"trainer": "m.py:Model"}
    with pytest.raises(InputError, match=f"it ran '{helper}'.*depends_on"):
        evalcore.evaluate(frame, write_study(tmp_path, None, plan(frame, classifier=own)))
    keys = plan(frame, classifier=own | {"depends_on": [helper]})
    assert find(evalcore.evaluate(frame, write_study(tmp_path, None, keys)), "auc")["n"] == 60


def test_cloning_forgets_an_earlier_fit_and_loses_no_setting_unnoticed():
    class Loose(BaseEstimator):
        def __init__(self, **settings):
            self.settings, self.library, self.inner = settings, np, trainers.NearestMean()

        def fit(self, x, y):
            self.inner.fits = getattr(self.inner, "fits", 0) + 1

    def refit(model):
        return estimator.fitted(lambda: model, None, np.ones(2, bool), None, 1)

    assert refit(refit(Loose())).inner.fits == 1
    with pytest.raises(TypeError, match=r"cloning loses 'loose\.settings'"):
        refit(make_pipeline(Loose(depth=3)))


def test_a_refit_that_leaves_nobody_out_is_dropped(requests):
    results = evaluate(cases(train=6, test=0), training={"methods": "bootstrap632"})
    assert any(not fit.scored.any() for request in requests for fit in request.fits)
    assert not results["training"][0]["failures"]


def test_a_model_that_cannot_be_pickled_is_still_evaluated(requests):
    frame = cases()
    assert find(evaluate(frame, "Unpicklable"), "auc") == find(evaluate(frame), "auc")


def test_a_leak_is_flagged_without_a_test_split(requests):
    frame = cases(test=0).assign(x_leak=lambda table: 100 * table.y)
    results = evaluate(frame, training={"methods": "cross_validation", "repeats": 1})
    assert check(results, "too_good")["status"] == "warn"


def test_a_plan_of_refits_needs_one_row_per_case(tmp_path):
    frame = pd.concat([cases(), cases()[:1]]).rename(columns={"x0": "s"})
    keys = plan(frame, training={}, waive={"duplicate_cases": "A second scan."})
    study = write_study(tmp_path, frame, keys | {"classifiers": {"s": {"score": "s"}}})
    assert "'c0000' has several rows" in command("run", study, cwd=tmp_path, expect=2).stderr
