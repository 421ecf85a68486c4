"""Fits on a cluster, and models that a lock keeps."""

import json
import shutil

import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from evalcore.archive.seal import seal
from evalcore.archive.verify import verify
from evalcore.errors import InputError
from evalcore.pipeline.plan import Options, Plan
from evalcore.pipeline.run import run
from evalcore.store.folder import Folder
from tests.support import trainers
from tests.support.commands import command, published
from tests.support.paths import ROOT, TRAINERS
from tests.support.studies import write_study
from tests.support.training import cases, estimates, trainer_plan

#: A cluster in two lines: start the job in the background, and print a name for it.
SUBMIT = "sh -c 'sh \"$0\" >>cluster.log 2>&1 & echo $!'"


def test_a_cluster_gives_the_same_bytes_even_when_a_job_is_killed(tmp_path):
    frame, training = cases(), {"replicates": 6, "batch": 3}
    keys = trainer_plan(frame, "Killed", training=training)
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
    keys = trainer_plan(cases(), classifier={"trainer": "models/main.py:NearestMean"})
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
