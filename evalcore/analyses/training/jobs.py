"""The work of the steps in steps.py."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from evalcore.analyses.training.fitting import worker
from evalcore.analyses.training.fitting.worker import FitResult
from evalcore.analyses.training.kept_models import model_files
from evalcore.analyses.training.private_lists import private_lists
from evalcore.analyses.training.procedure import Procedure, training_part
from evalcore.analyses.training.refit_scores import read_back
from evalcore.analyses.training.schedule import Schedule, features_of
from evalcore.analyses.training.settings import classifiers_of
from evalcore.analyses.training.steps import FitInputs, TrainingInputs, classifier_of, numbers_of
from evalcore.cases.dataset import Dataset
from evalcore.errors import InputError
from evalcore.inference.arrays import Ints
from evalcore.pipeline.job import Job
from evalcore.pipeline.outputs import MadeScores, Records, from_arrays, private, to_arrays
from evalcore.pipeline.steps import Files, instance
from evalcore.store.cache import LOOKED, Entry
from evalcore.store.disk import as_json


@dataclass(frozen=True, eq=False)
class Fits(MadeScores):
    """One job's fits. It has `scores` only where the fit is the classifier itself."""

    outcomes: list[FitResult] = field(default_factory=list)
    model_files: Files = field(default_factory=dict)

    def files(self) -> Files:
        outcomes = self.outcomes
        facts = [vars(replace(each, scores=None, model=None, looked={})) for each in outcomes]
        return super().files() | {
            "outcomes.json": as_json(facts),
            "scores.npy": from_arrays(each.scores for each in outcomes if each.scores is not None),
            LOOKED: json.dumps(outcomes[0].looked if outcomes else {}).encode(),
            **private(self.model_files),
        }

    @classmethod
    def read(cls, entry: Entry) -> Self:
        scores = to_arrays(entry.read("scores.npy"))
        outcomes = [
            FitResult(**facts | {"scores": None if facts["error"] else next(scores)})
            for facts in entry.json("outcomes.json")
        ]
        return cls(MadeScores.read(entry).scores, outcomes)


def fit(job: Job[FitInputs]) -> Fits:
    [(name, classifier)], given = classifiers_of(job.study).items(), job.given
    with given.code.unchanged():
        rows, outcome = (_rescored if given.model else _fitted)(job, given.cases.load(), name)
    if not classifier.fitted:
        return Fits({}, [outcome])
    assert outcome.scores is not None
    number, model = int(job.instance), outcome.model
    kept = model_files(number, name, classifier, model, given.code) if model else {}
    return Fits({name: (rows, outcome.scores)}, [outcome], kept)


def _fitted(job: Job[FitInputs], data: Dataset, name: str) -> tuple[Ints, FitResult]:
    """The fit on the whole training split, and first the rows that it scores."""
    schedule = Schedule(data, job.study)
    [outcome] = worker.run(schedule.request(name, job.given.folder, [0]))
    if outcome.error:
        raise InputError(
            f"classifiers.{name}.trainer: the fit on the whole training split (replicate full) "
            f"failed. {outcome.error[:1000]}\nCorrect the trainer or its features."
        )
    return schedule.rows, outcome


def _rescored(job: Job[FitInputs], data: Dataset, name: str) -> tuple[Ints, FitResult]:
    """The test set, and its scores by the model that a lock keeps."""
    own, rows = classifiers_of(job.study)[name], np.flatnonzero(data.analysed)
    table = features_of(data, own.features, rows)
    request = worker.Request(
        key=f"classifiers.{name}.trainer",
        trainer=str(own.trainer),
        folder=job.given.folder,
        scale=own.scale,
        train=table[:0],
        truth=np.empty(0, bool),
        weight=None,
        others=table,
        fits=[],
        depends_on=own.depends_on,
        model=job.given.model,
    )
    [outcome] = worker.run(request)
    if outcome.error:
        raise InputError(
            f"--locked-from: the model of {name!r} cannot score the new cases. "
            f"{outcome.error[:1000]}\nCheck their features, and the versions of its libraries."
        )
    return rows, outcome


def refit(job: Job[FitInputs]) -> Fits:
    [name], given = job.study.classifiers, job.given
    schedule = Schedule(given.cases.load(), job.study)
    batch = schedule.batch(numbers_of(job.instance)[1], given.batches)
    request = schedule.request(name, given.folder, batch)
    with given.code.unchanged():
        return Fits({}, worker.run(request))


def find_faults_in_fits(job: Job[FitInputs]) -> None:
    """Those that show without running the trainer."""
    [name] = job.study.classifiers
    Schedule(job.given.cases.load(), job.study).request(name, job.given.folder, [0])


def training(job: Job[TrainingInputs]) -> Records:
    study = job.study
    schedule = Schedule(job.given.tables.load(), study)
    outcomes = {
        classifier_of(instance(name), study): whole.outcomes * len(schedule.refits)
        for name, whole in job.outputs("fit", Fits).items()
    }
    for name, refits in job.outputs("refit", Fits).items():
        own = outcomes[classifier_of(instance(name), study)]
        batch = schedule.batch(numbers_of(instance(name))[1], job.given.batches)
        for at, outcome in zip(batch, refits.outcomes, strict=True):
            own[at] = outcome
    found = _procedures(job, schedule, outcomes)
    return Records(training_part(found.values()), partial(private_lists, schedule, found))


def find_faults_in_refit_scores(job: Job[TrainingInputs]) -> None:
    _procedures(job, Schedule(job.given.tables.load(), job.study), {})


def _procedures(
    job: Job[TrainingInputs], schedule: Schedule, trained: Mapping[str, list[FitResult]]
) -> dict[str, Procedure]:
    """In the plan's order, those of the classifiers that have refits of either origin."""
    files = job.given.refit_scores
    found = {**trained, **{name: read_back(schedule, name, own) for name, own in files.items()}}
    names = (name for name in job.study.classifiers if name in found)
    return {name: Procedure(schedule, name, found[name]) for name in names}
