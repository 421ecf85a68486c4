"""The jobs from users' files to `results.json`: each reads its inputs and calls one stage."""

from functools import cache

import numpy as np
import pandas as pd

from evalcore.analyses.audit import auditing, periods
from evalcore.analyses.training import refitting
from evalcore.analyses.training.fitting import worker
from evalcore.analyses.training.fitting.worker import FitResult
from evalcore.analyses.training.schedule import Schedule
from evalcore.cases import ingest as canonical
from evalcore.cases.dataset import Dataset, Written, from_parquet, to_parquet
from evalcore.cases.parts import read_parts, read_rerun
from evalcore.history.earlier_results import model_stem
from evalcore.history.ledger import Ledger
from evalcore.hygiene.checks import offending_rows
from evalcore.hygiene.reuse import tested_identifiers
from evalcore.outcomes.binary.resampled import swept_batch
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.views import Evaluated
from evalcore.pipeline import retests, stages
from evalcore.pipeline.locked import development_of, locked
from evalcore.pipeline.pipeline import Job
from evalcore.pipeline.plan import Plan
from evalcore.pipeline.steps import CANONICAL, Files, classifier_of, kind, numbers_of
from evalcore.store.cache import Entry
from evalcore.store.disk import as_json, digest
from evalcore.writers.csv import as_csv, as_table


def read_data(plan: Plan) -> tuple[Dataset, pd.DataFrame]:
    if not (facts := plan.locked_from):
        data, traced = canonical.ingest(read_parts(plan.tables, plan.study), plan.study)
        return data, traced()
    data, traced = canonical.ingest(*read_rerun(plan.tables, plan.study))
    count = len(data.cases)
    data, places = locked(data, facts, development_of(plan.earlier["locked_from"], plan.study_file))
    origins = traced().astype({"file": "str", "row": "Int64"})
    ordered = origins[:count].reindex(places).fillna({"file": "the earlier result"})
    return data, pd.concat([ordered, origins[count:]], ignore_index=True)


def matched_seals(plan: Plan, data: Dataset) -> list[stages.Json] | None:
    """What each earlier sealed evaluation shares with this one."""
    if not plan.earlier_seals:
        return plan.earlier_seals
    inputs = {source.sha256 for source in plan.data}
    return Ledger(plan.ledger).match(plan.earlier_seals, tested_identifiers(data.cases), inputs)


def ingest(job: Job) -> Files:
    data, origins = read_data(job.plan)
    files = _as_files(data) | {"origins.parquet": to_parquet(origins)}
    files |= {"joins.json": as_json(data.joins), "locked.json": as_json(data.locked)}
    files["written.json"] = as_json(data.written.model_dump())
    files["copies.json"] = as_json(data.has_copies)
    if job.plan.study.audit:
        partitions = dict(periods.partitions(data))
        numbers = {name: number for number, name in enumerate(partitions)}
        layout = auditing.layout(data, job.plan.study, partitions)
        files["audit.json"] = as_json(layout | {"partition": numbers})
        for name, part in partitions.items():
            files |= _as_files(part, f"{numbers[name]}/")
    return files


def _as_files(data: Dataset, folder: str = "") -> Files:
    tables = map(to_parquet, (data.cases, data.scores))
    return {folder + name: table for name, table in zip(CANONICAL, tables, strict=False)}


def _dataset(job: Job, folder: str = "") -> Dataset:
    entry = job.inputs["ingest"]
    cases, scores = (from_parquet(entry.read(folder + name)) for name in CANONICAL[:2])
    written = Written(**entry.json("written.json"))
    joins, kept = entry.json("joins.json"), entry.json("locked.json")
    return Dataset(cases, scores, joins, kept, written, no_copies=not entry.json("copies.json"))


def _inputs(job: Job, name: str) -> dict[str, Entry]:
    return {step: entry for step, entry in job.inputs.items() if kind(step) == name}


def _fits(job: Job) -> dict[str, FitResult]:
    fits, study = _inputs(job, "fit").items(), job.plan.study
    return {classifier_of(step, study): refitting.unpacked(entry)[0] for step, entry in fits}


def _scored(job: Job) -> Dataset:
    return refitting.with_fits(_dataset(job), job.plan.study, _fits(job))


def _test_set(job: Job) -> Evaluated:
    return stages.test_set(_scored(job), job.plan.study)


def _part(part: stages.Json) -> Files:
    """Without indents, which no one would read and which take five times as long to write."""
    return {"part.json": as_json(part, indent=None)}


def _private(files: Files) -> Files:
    return files | {"private/.gitignore": b"*\n"} if files else {}


def hygiene(job: Job) -> Files:
    data = _dataset(job)
    runs, trace = retests.compared(job.plan, data)
    verdict, findings = stages.gate(data, job.plan.study, matched_seals(job.plan, data), runs)
    origins = from_parquet(job.inputs["ingest"].read("origins.parquet"))
    lists = {
        f"private/{check}.csv": as_csv(list(rows), rows.to_numpy(object, na_value=None))
        for check, rows in offending_rows(findings, data.cases, origins).items()
    }
    return {"gate.json": as_json(verdict), **trace, **_private(lists)}


def fit(job: Job) -> Files:
    plan, name = job.plan, classifier_of(job.step, job.plan.study)
    code, classifier, model = plan.trainers[name], plan.study.classifiers[name], {}
    kept = plan.earlier["locked_from"].models if plan.locked_from else {}
    with code.unchanged():
        outcome = refitting.fit_whole(_dataset(job), plan.study, name, plan.study_file.parent, kept)
    if classifier.fitted and outcome.model:
        stem = model_stem(name, plan.study.classifiers)
        facts = {"classifier": name, "sha256": digest(outcome.model), **code.public()}
        facts |= classifier.model_dump(include={"features", "scale"}) | classifier.without_paths()
        model = {f"{stem}.pickle": outcome.model, f"{stem}.json": as_json(facts)}
    return refitting.packed([outcome]) | _private(model)


def refit(job: Job) -> Files:
    plan, name = job.plan, classifier_of(job.step, job.plan.study)
    schedule = Schedule(_dataset(job), plan.study)
    request = schedule.request(
        name, plan.study_file.parent, schedule.batch(numbers_of(job.step)[1])
    )
    with plan.trainers[name].unchanged():
        return refitting.packed(worker.run(request))


def training(job: Job) -> Files:
    study = job.plan.study
    schedule = Schedule(_dataset(job), study)
    outcomes = {name: [whole] * len(schedule.refits) for name, whole in _fits(job).items()}
    for step, entry in _inputs(job, "refit").items():
        for at, each in zip(
            schedule.batch(numbers_of(step)[1]), refitting.unpacked(entry), strict=True
        ):
            outcomes[classifier_of(step, study)][at] = each
    found = refitting.procedures(schedule, outcomes, job.plan.refit_scores)
    lists = refitting.private_lists(schedule, found)
    return _part(refitting.described(found)) | _private(lists)


def readers(job: Job) -> Files:
    data, study = _scored(job), job.plan.study
    return _part(stages.readers(data, stages.test_set(data, study), study))


def sweep(job: Job) -> Files:
    planner, [number] = TaskPlanner(_test_set(job), job.plan.study), numbers_of(job.step)
    swept = swept_batch(planner, number, job.pipeline.sweeps, job.cores)
    return {"swept.npy": refitting.from_arrays(swept)}


def metrics(job: Job) -> Files:
    return _part(stages.metrics(_test_set(job), job.plan.study))


def compare(job: Job) -> Files:
    return _part(stages.compare(_test_set(job), job.plan.study))


def bootstrap(job: Job) -> Files:
    batches = [
        refitting.to_arrays(each.read("swept.npy")) for each in _inputs(job, "sweep").values()
    ]
    ready = map(np.hstack, zip(*batches, strict=True)) if batches else None
    part = stages.bootstrap(_test_set(job), job.plan.study, job.cores, job.progress, ready)
    return _part(part)


def criteria(job: Job) -> Files:
    study, part = job.plan.study, {}
    if study.criteria:
        data = _scored(job)
        part = stages.criteria(data, stages.test_set(data, study), study, job.cores)
    return _part(part)


def period(job: Job) -> Files:
    layout, study, earlier = job.pipeline.layout, job.plan.study, job.plan.earlier.get("baseline")

    @cache
    def partition(name: str) -> Dataset | None:
        number = layout["partition"].get(name)
        return None if number is None else _dataset(job, f"{number}/")

    baseline = auditing.baseline_of(layout, partition, study, earlier.results if earlier else None)
    part = auditing.period(
        job.step.partition(":")[2], layout, partition, study, baseline, job.cores
    )
    return _part(part)


def results(job: Job) -> Files:
    pipeline, plan, baseline = job.pipeline, job.plan, None
    parts = [pipeline.entry(step).json("part.json") for step in pipeline.analyses()]
    if plan.study.audit and parts:
        baseline = auditing.described(pipeline.layout, plan.baseline, pipeline.changed_baseline)
    verdict = job.inputs["hygiene"].json("gate.json")
    withheld = stages.withheld(verdict, parts)
    private = {"private/single_subjects.csv": as_table(withheld)} if withheld else {}
    found = stages.conclude(plan.study, verdict, parts, plan.freeze, baseline)
    return {"results.json": as_json(found), **_private(private)}
