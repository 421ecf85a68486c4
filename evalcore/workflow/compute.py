"""The jobs from users' files to `results.json`: each reads its inputs and calls one stage."""

import pandas as pd

from evalcore.analysis.views import Evaluated
from evalcore.data import ingest as canonical
from evalcore.data.model import Dataset, from_parquet, to_parquet
from evalcore.data.parts import read_parts
from evalcore.hygiene.checks import offending_rows
from evalcore.hygiene.reuse import tested_identifiers
from evalcore.report.exports import as_csv
from evalcore.workflow import stages
from evalcore.workflow.ledger import Ledger
from evalcore.workflow.plan import Plan
from evalcore.workflow.steps import ANALYSES, CANONICAL, Files, Job
from evalcore.workflow.storage import as_json


def read_data(plan: Plan) -> tuple[Dataset, pd.DataFrame]:
    return canonical.ingest(read_parts(plan.tables, plan.study), plan.study)


def matched_seals(plan: Plan, data: Dataset) -> list[stages.Json] | None:
    """What each earlier sealed evaluation shares with this one."""
    if not plan.earlier_seals:
        return plan.earlier_seals
    inputs = {source.sha256 for source in plan.data}
    return Ledger(plan.ledger).match(plan.earlier_seals, tested_identifiers(data.cases), inputs)


def ingest(job: Job) -> Files:
    data, origins = read_data(job.plan)
    tables = map(to_parquet, (data.cases, data.scores, origins))
    files = dict(zip((*CANONICAL, "origins.parquet"), tables, strict=True))
    return files | {"joins.json": as_json(data.joins)}


def _dataset(job: Job) -> Dataset:
    entry = job.inputs["ingest"]
    cases, scores = (from_parquet(entry.read(name)) for name in CANONICAL)
    return Dataset(cases, scores, entry.json("joins.json"))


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


def results(job: Job) -> Files:
    parts = [entry.json("part.json") for step, entry in job.inputs.items() if step in ANALYSES]
    verdict = job.inputs["hygiene"].json("gate.json")
    concluded = stages.conclude(job.plan.study, verdict, parts, job.plan.freeze)
    return {"results.json": as_json(concluded)}
