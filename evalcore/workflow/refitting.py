"""Fits and refits, from a trainer or from files: the stages, in memory, and their jobs."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from evalcore.analysis.schedule import Schedule
from evalcore.analysis.training import Procedure
from evalcore.data import refit_scores
from evalcore.data.column import Wanted
from evalcore.data.model import Dataset
from evalcore.data.parts import File
from evalcore.data.readers import read_file
from evalcore.errors import InputError
from evalcore.fitting import worker
from evalcore.fitting.worker import Outcome
from evalcore.report.exports import as_csv
from evalcore.study.schema import Study
from evalcore.workflow.cache import Entry
from evalcore.workflow.steps import Files, Job
from evalcore.workflow.storage import as_json, digest

#: A resampling plan with more rows than a file of scores may have could not be answered.
_MOST_PLANNED = 20_000_000
_PRIVATE = {"private/.gitignore": b"*\n"}


def fit_whole(schedule: Schedule, name: str, folder: Path) -> Outcome:
    [outcome] = worker.run(schedule.request(name, folder, [0]))
    if outcome.error:
        raise InputError(
            f"classifiers.{name}.trainer: the fit on the whole training split (replicate full) "
            f"failed. {outcome.error[:1000]}\nCorrect the trainer or its features."
        )
    return outcome


def with_fits(data: Dataset, study: Study, fits: Mapping[str, Outcome]) -> Dataset:
    """The data with the scores of the classifiers that are the pipeline's own fit."""
    for name, outcome in fits.items():
        if study.classifiers[name].fitted:
            assert outcome.scores is not None
            data = data.with_scores(name, Schedule(data, study).rows, outcome.scores)
    return data


def read_back(schedule: Schedule, name: str, files: Sequence[File]) -> list[Outcome]:
    """Refits that were made elsewhere. One that has no score at all is taken to have failed."""
    study, wanted = schedule.study, Wanted(refit_scores.COLUMNS)
    tables = [read_file(file.read(), file.name, wanted, study.read) for file in files]
    table = refit_scores.replicate_scores(tables, schedule.labels, schedule.cases, study.read.decimal)
    table *= 1 if study.classifiers[name].direction == "higher" else -1
    outcomes = []
    for at, (refit, scores) in enumerate(zip(schedule.refits, table, strict=True)):
        lacking = np.isnan(scores[schedule.needed(refit)])
        if lacking.any() and not (at and lacking.all()):
            raise InputError(
                f"classifiers.{name}.refit_scores: replicate {schedule.labels[at]} lacks "
                f"{lacking.sum():,} of its {len(lacking):,} scores. Score every case that the "
                "resampling plan marks in `to_score`."
            )
        outcomes.append(Outcome(error="No scores were returned.") if lacking.any() else Outcome(scores))
    return outcomes


def described(procedures: Sequence[Procedure]) -> dict[str, Any]:
    return {
        "estimates": [record for each in procedures for record in each.records()],
        "training": [each.description() for each in procedures],
    }


def _packed(outcomes: Sequence[Outcome]) -> Files:
    scores = io.BytesIO()
    for outcome in outcomes:
        if outcome.scores is not None:
            np.save(scores, outcome.scores)
    facts = [vars(replace(each, scores=None, model=None)) for each in outcomes]
    return {"outcomes.json": as_json(facts), "scores.npy": scores.getvalue()}


def _unpacked(entry: Entry) -> list[Outcome]:
    scores = io.BytesIO(entry.read("scores.npy"))
    return [
        Outcome(**facts | {"scores": None if facts["error"] else np.load(scores)})
        for facts in entry.json("outcomes.json")
    ]


def _name(job: Job, step: str) -> str:
    return list(job.plan.study.classifiers)[int(step.split("/")[1])]


def fits_of(job: Job) -> dict[str, Outcome]:
    fits = {step: entry for step, entry in job.inputs.items() if step.startswith("fit/")}
    return {_name(job, step): _unpacked(entry)[0] for step, entry in fits.items()}


def _dealt(schedule: Schedule, step: str) -> range:
    """A job's refits. Dealing them in turn gives each job a like share of every method."""
    assert schedule.study.training
    return range(1 + int(step.split("/")[2]), len(schedule.refits), schedule.study.training.jobs)


def fit(job: Job) -> Files:
    name, plan = _name(job, job.step), job.plan
    code, classifier = plan.trainers[name], plan.study.classifiers[name]
    with code.unchanged():
        outcome = fit_whole(Schedule(job.data, plan.study), name, plan.folder)
    files = _packed([outcome])
    if classifier.fitted and outcome.model:
        stem = f"private/models/{int(job.step.split('/')[1]) + 1}"
        facts = {"classifier": name, "sha256": digest(outcome.model), **code.public()}
        facts |= plan.public_study()["classifiers"][name]
        kept = ("classifier", "sha256", "files", "libraries", "trainer", "features", "scale")
        about = as_json({key: facts[key] for key in kept})
        files |= {f"{stem}.pickle": outcome.model, f"{stem}.json": about, **_PRIVATE}
    return files


def refit(job: Job) -> Files:
    name, schedule = _name(job, job.step), Schedule(job.data, job.plan.study)
    with job.plan.trainers[name].unchanged():
        request = schedule.request(name, job.plan.folder, _dealt(schedule, job.step))
        return _packed(worker.run(request))


def training(job: Job) -> Files:
    plan, study = job.plan, job.plan.study
    schedule = Schedule(job.data, study)
    found = {name: {0: outcome} for name, outcome in fits_of(job).items()}
    for step, entry in job.inputs.items():
        if step.startswith("refit/"):
            found[_name(job, step)].update(zip(_dealt(schedule, step), _unpacked(entry), strict=True))
    outcomes = {name: [own[at] for at in sorted(own)] for name, own in found.items()}
    outcomes |= {name: read_back(schedule, name, each) for name, each in plan.refit_scores.items()}
    procedures = {
        name: Procedure(schedule, name, outcomes[name]) for name in study.classifiers if name in outcomes
    }
    files = {"part.json": as_json(described(list(procedures.values())))}
    failures = [
        (name, replicate, outcome.traceback or outcome.error)
        for name, procedure in procedures.items()
        for replicate, outcome in procedure.failures.items()
    ]
    if failures:
        header = "classifier", "replicate", "error"
        files |= {"private/refit_failures.csv": as_csv(header, failures), **_PRIVATE}
    if study.columns.case and not all(each.trainer for each in study.classifiers.values()):
        if len(schedule.refits) * len(schedule.rows) <= _MOST_PLANNED:
            columns = "replicate", "case", "times_fitted", "to_score"
            files |= {"private/resampling_plan.csv": as_csv(columns, schedule.plan()), **_PRIVATE}
        elif not procedures:
            raise InputError(
                f"training: the resampling plan would pass the limit of {_MOST_PLANNED:,} rows. "
                "Ask for fewer refits."
            )
    return files
