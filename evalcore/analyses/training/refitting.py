"""Fits and refits, from a trainer or from files, and how the cache holds them."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from evalcore.analyses.training import refit_scores
from evalcore.analyses.training.fitting import worker
from evalcore.analyses.training.fitting.worker import FitResult
from evalcore.analyses.training.procedure import Procedure
from evalcore.analyses.training.schedule import Schedule, features_of
from evalcore.cases.dataset import Dataset
from evalcore.cases.parts import File
from evalcore.errors import InputError
from evalcore.files.column import Wanted
from evalcore.files.formats import read_file
from evalcore.inference.arrays import Floats
from evalcore.pipeline.steps import Files
from evalcore.store.cache import LOOKED, Entry
from evalcore.store.disk import as_json
from evalcore.study.schema import Study
from evalcore.writers.csv import as_csv

#: A resampling plan with more rows than a file of scores may have could not be answered.
_MOST_PLANNED = 20_000_000


def fit_whole(
    data: Dataset, study: Study, name: str, folder: Path, models: Mapping[str, bytes]
) -> FitResult:
    """The fit on the training split or, for one of the `models` that a lock keeps, no fit."""
    if name in models:
        return _rescored(data, study, name, folder, models[name])
    [outcome] = worker.run(Schedule(data, study).request(name, folder, [0]))
    if outcome.error:
        raise InputError(
            f"classifiers.{name}.trainer: the fit on the whole training split (replicate full) "
            f"failed. {outcome.error[:1000]}\nCorrect the trainer or its features."
        )
    return outcome


def _rescored(data: Dataset, study: Study, name: str, folder: Path, model: bytes) -> FitResult:
    own, key = study.classifiers[name], f"classifiers.{name}.trainer"
    table = features_of(data, own.features, np.flatnonzero(data.analysed))
    untrained = table[:0], np.empty(0, bool), None
    request = worker.Request(
        key, str(own.trainer), folder, own.scale, *untrained, table, [], own.depends_on, model
    )
    [outcome] = worker.run(request)
    if outcome.error:
        raise InputError(
            f"--locked-from: the model of {name!r} cannot score the new cases. "
            f"{outcome.error[:1000]}\nCheck their features, and the versions of its libraries."
        )
    return outcome


def with_fits(data: Dataset, study: Study, fits: Mapping[str, FitResult]) -> Dataset:
    """The data with the scores of the classifiers that are the pipeline's own fit."""
    for name, outcome in fits.items():
        if study.classifiers[name].fitted:
            assert outcome.scores is not None
            locked = data.locked is not None
            rows = np.flatnonzero(data.analysed) if locked else Schedule(data, study).rows
            data = data.with_scores(name, rows, outcome.scores)
    return data


def read_back(schedule: Schedule, name: str, files: Sequence[File]) -> list[FitResult]:
    """Refits that were made elsewhere. One that has no score at all is taken to have failed."""
    study, wanted = schedule.study, Wanted(refit_scores.COLUMNS)
    tables = [read_file(file.read(), file.name, wanted, study.read) for file in files]
    table = refit_scores.replicate_scores(
        tables, schedule.labels, schedule.cases, study.read.decimal
    )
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
        outcomes.append(
            FitResult(error="No scores were returned.") if lacking.any() else FitResult(scores)
        )
    return outcomes


def procedures(
    schedule: Schedule, trained: Mapping[str, list[FitResult]], files: Mapping[str, Sequence[File]]
) -> dict[str, Procedure]:
    """In the plan's order, those of the classifiers that have refits of either origin."""
    found = {**trained, **{name: read_back(schedule, name, own) for name, own in files.items()}}
    names = (name for name in schedule.study.classifiers if name in found)
    return {name: Procedure(schedule, name, found[name]) for name in names}


def described(found: Mapping[str, Procedure]) -> dict[str, Any]:
    return {
        "estimates": [record for each in found.values() for record in each.records()],
        "training": [each.description() for each in found.values()],
    }


def private_lists(schedule: Schedule, found: Mapping[str, Procedure]) -> Files:
    """Failures in full, and the resampling plan if some classifier may be refitted elsewhere."""
    study, files = schedule.study, {}
    failures = [
        (name, replicate, outcome.traceback or outcome.error)
        for name, procedure in found.items()
        for replicate, outcome in procedure.failures.items()
    ]
    if failures:
        files["private/refit_failures.csv"] = as_csv(("classifier", "replicate", "error"), failures)
    elsewhere = study.columns.case and len(study.trained) < len(study.classifiers)
    # Refits are matched by case, so a study that has trainers does without the plan.
    if elsewhere and not (found and schedule.data.cases["case"].duplicated().any()):
        if len(schedule.refits) * len(schedule.rows) <= _MOST_PLANNED:
            header = "replicate", "case", "times_fitted", "to_score"
            files["private/resampling_plan.csv"] = as_csv(header, schedule.plan())
        elif not found:
            raise InputError(
                f"training: the resampling plan would pass the limit of {_MOST_PLANNED:,} rows. "
                "Ask for fewer refits."
            )
    return files


def packed(outcomes: Sequence[FitResult]) -> Files:
    facts = [vars(replace(each, scores=None, model=None, looked={})) for each in outcomes]
    scores = (each.scores for each in outcomes if each.scores is not None)
    looked = {path: state for each in outcomes[:1] for path, state in each.looked.items()}
    return {
        "outcomes.json": as_json(facts),
        "scores.npy": from_arrays(scores),
        LOOKED: json.dumps(looked).encode(),
    }


def unpacked(entry: Entry) -> list[FitResult]:
    scores = to_arrays(entry.read("scores.npy"))
    return [
        FitResult(**facts | {"scores": None if facts["error"] else next(scores)})
        for facts in entry.json("outcomes.json")
    ]


def from_arrays(arrays: Iterable[Floats]) -> bytes:
    file = io.BytesIO()
    for array in arrays:
        np.save(file, array)
    return file.getvalue()


def to_arrays(content: bytes) -> Iterator[Floats]:
    file = io.BytesIO(content)
    while file.tell() < len(content):
        yield np.load(file)
