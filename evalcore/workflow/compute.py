"""The jobs from users' files to `results.json`: each reads its inputs and calls one stage."""

from functools import cache

import pandas as pd

from evalcore.analysis.views import Evaluated
from evalcore.data import ingest as canonical
from evalcore.data import periods
from evalcore.data.model import Dataset, from_parquet, to_parquet
from evalcore.data.parts import read_parts, read_rerun
from evalcore.hygiene.checks import offending_rows
from evalcore.hygiene.reuse import tested_identifiers
from evalcore.report.exports import as_csv
from evalcore.workflow import auditing, stages
from evalcore.workflow.ledger import Ledger
from evalcore.workflow.locked import development_of, locked
from evalcore.workflow.plan import Plan
from evalcore.workflow.steps import CANONICAL, Files, Job
from evalcore.workflow.storage import as_json


def read_data(plan: Plan) -> tuple[Dataset, pd.DataFrame]:
    if not (facts := plan.locked_from):
        return canonical.ingest(read_parts(plan.tables, plan.study), plan.study)
    data, origins = canonical.ingest(*read_rerun(plan.tables, plan.study))
    count = len(data.cases)
    data, places = locked(data, facts, development_of(plan.earlier["locked_from"], plan.study_file))
    origins = origins.astype({"file": "str", "row": "Int64"})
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
    return Dataset(cases, scores, entry.json("joins.json"), entry.json("locked.json"))


def _test_set(job: Job) -> Evaluated:
    return stages.test_set(_dataset(job), job.plan.study)


def hygiene(job: Job) -> Files:
    data = _dataset(job)
    verdict, findings = stages.gate(data, job.plan.study, matched_seals(job.plan, data))
    origins = from_parquet(job.inputs["ingest"].read("origins.parquet"))
    lists = {
        f"private/{check}.csv": as_csv(list(rows), rows.to_numpy(object, na_value=None))
        for check, rows in offending_rows(findings, data.cases, origins).items()
    }
    if lists:
        lists["private/.gitignore"] = b"*\n"
    return {"gate.json": as_json(verdict), **lists}


def metrics(job: Job) -> Files:
    return {"part.json": as_json(stages.metrics(_test_set(job), job.plan.study))}


def compare(job: Job) -> Files:
    return {"part.json": as_json(stages.compare(_test_set(job), job.plan.study))}


def bootstrap(job: Job) -> Files:
    part = stages.bootstrap(_test_set(job), job.plan.study, job.cores, job.progress)
    return {"part.json": as_json(part)}


def criteria(job: Job) -> Files:
    study = job.plan.study
    part = stages.criteria(_test_set(job), study, job.cores) if study.criteria else {}
    return {"part.json": as_json(part)}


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
    return {"part.json": as_json(part)}


def results(job: Job) -> Files:
    pipeline, plan, baseline = job.pipeline, job.plan, None
    parts = [pipeline.entry(step).json("part.json") for step in pipeline.analyses()]
    if plan.study.audit and parts:
        baseline = auditing.described(pipeline.layout, plan.baseline, pipeline.changed_baseline)
    verdict = job.inputs["hygiene"].json("gate.json")
    return {
        "results.json": as_json(stages.conclude(plan.study, verdict, parts, plan.freeze, baseline))
    }
