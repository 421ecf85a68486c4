"""Refits that are made elsewhere, and come back as scores."""

import io
import json
import shutil

import pandas as pd
import pytest
from pytest import approx

from evalcore.errors import InputError
from evalcore.pipeline.pipeline import Pipeline
from evalcore.pipeline.plan import Plan
from tests.support import trainers
from tests.support.commands import command
from tests.support.direct import run_directly
from tests.support.paths import STORED
from tests.support.results import find
from tests.support.studies import write_study
from tests.support.training import EVERY, cases, estimates, trainer_plan


def test_scores_of_refits_for_a_plan_of_release_0_3_0_still_serve(tmp_path):
    shutil.unpack_archive(STORED / "refits-0.3.0.zip", tmp_path)
    results = run_directly(tmp_path / "study.yaml", pages=False).results
    then = json.loads((tmp_path / "estimates.json").read_bytes())
    del then["auc_variance_training"]
    assert estimates(results, *then) == approx(list(then.values()))
    assert find(results, "auc_variance_training")["estimate"] is None


def steps(study, last):
    """Run the steps up to one in this process, and give that one's entry."""
    pipeline = Pipeline(Plan.of(study), study.parent / "cache")
    pipeline.cache.mkdir(exist_ok=True)
    pipeline.run("ingest")
    pipeline.run("hygiene")
    for step in [*pipeline.needs(last)[1:], last]:
        pipeline.run(step)
    return pipeline.entry(last)


def test_refits_made_elsewhere_give_the_records_of_a_trainer(tmp_path, fits_in_process):
    frame = cases().assign(p=0.5)
    training = {"methods": EVERY, "replicates": 8, "repeats": 1}
    keys = trainer_plan(frame, classifier={"score": "p"}, training=training)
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
    lacking = read_back(table[~table.replicate.str.match("bootstrap-3-")])
    [failure] = lacking["lists"]["training"][0]["failures"]
    assert failure["replicate"] == "bootstrap-3"
    with pytest.raises(InputError, match="lacks 1 of its"):
        read_back(table[:-1])
    with pytest.raises(InputError, match="not in the resampling plan"):
        read_back(table, intervals={"seed": 2})


def test_a_plan_of_refits_needs_one_row_per_case(tmp_path):
    frame = pd.concat([cases(), cases()[:1]]).rename(columns={"x0": "s"})
    keys = trainer_plan(frame, training={}, waive={"duplicate_cases": "A second scan."})
    study = write_study(tmp_path, frame, keys | {"classifiers": {"s": {"score": "s"}}})
    assert "'c0000' has several rows" in command("run", study, cwd=tmp_path, expect=2).stderr
