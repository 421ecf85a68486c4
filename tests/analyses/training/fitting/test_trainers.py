"""Loading, cloning and fitting a user's trainer."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import evalcore
from evalcore.analyses.training.fitting import estimator
from evalcore.errors import EvalcoreError, InputError
from evalcore.pipeline.pipeline import Pipeline
from evalcore.pipeline.plan import Plan
from tests.support import trainers
from tests.support.paths import TRAINERS
from tests.support.results import find
from tests.support.studies import write_study
from tests.support.training import cases, evaluate_trainer, trainer_plan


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
        evaluate_trainer(cases(), classifier={"trainer": f"{tmp_path}/models.py:make"})


def test_the_key_holds_the_trainer_and_what_it_imports(tmp_path):
    own = {"trainer": "models.py:make", "depends_on": "settings.json"}
    study = write_study(tmp_path, cases(), trainer_plan(cases(), classifier=own))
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


def test_features_reach_a_trainer_as_they_were_written(fits_in_process):
    frame = cases(features=0)
    frame["x_gene"] = np.where(frame.y, "aa", np.resize(["AA", "Aa", "unknown"], len(frame)))
    frame["x_flag"] = np.resize(["TRUE", "False", "false"], len(frame))
    assert find(evaluate_trainer(frame, "Recessive"), "auc")["estimate"] == 1
    [request] = fits_in_process
    assert set(request.train.x_gene) == {"aa", "AA", "Aa", "unknown"}
    assert set(request.train.x_flag) == {0, 1}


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
        evalcore.evaluate(frame, write_study(tmp_path, None, trainer_plan(frame, classifier=own)))
    keys = trainer_plan(frame, classifier=own | {"depends_on": [helper]})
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


def test_a_model_that_cannot_be_pickled_is_still_evaluated(fits_in_process):
    frame = cases()
    assert find(evaluate_trainer(frame, "Unpicklable"), "auc") == find(
        evaluate_trainer(frame), "auc"
    )
