"""The stages from canonical tables to results, in memory, for jobs and Python callers alike."""

from dataclasses import replace
from typing import Any

from evalcore.analysis import results
from evalcore.analysis.agenda import Agenda
from evalcore.analysis.criteria import verdicts
from evalcore.analysis.parts import between_classifiers, per_classifier
from evalcore.analysis.population import population
from evalcore.analysis.resampled import bootstrap_records
from evalcore.analysis.selection import select
from evalcore.analysis.views import Evaluated
from evalcore.data.flow import flow_of_cases
from evalcore.data.model import Dataset
from evalcore.hygiene import checks
from evalcore.hygiene.finding import Evidence, Finding
from evalcore.stats.resampling import Progress
from evalcore.study.schema import Study

Json = dict[str, Any]


def gate(
    data: Dataset, study: Study, seals: list[Json] | None = None
) -> tuple[Json, dict[str, Finding]]:
    """The verdict with the checks and counts that are published, and the findings in full."""
    findings = checks.run_gate(Evidence(study, data, seals))
    records = checks.as_records(findings, study)
    passed = all(record["status"] != "fail" for record in records)
    counts = {"flow": flow_of_cases(data, study), "population": population(data, study)}
    return {"passed": passed, "checks": records, "reuse": seals or [], **counts}, findings


def test_set(data: Dataset, study: Study) -> Evaluated:
    overlapping = checks.overlapping(data, study)[data.analysed]
    return replace(select(data, study), overlapping=overlapping if overlapping.any() else None)


def metrics(test: Evaluated, study: Study) -> Json:
    return per_classifier(Agenda(test, study))


def compare(test: Evaluated, study: Study) -> Json:
    return between_classifiers(Agenda(test, study))


def bootstrap(
    test: Evaluated, study: Study, cores: int | None, progress: Progress | None = None
) -> Json:
    return {"estimates": bootstrap_records(Agenda(test, study), cores, progress)}


def criteria(test: Evaluated, study: Study, cores: int | None) -> Json:
    return {"criteria": verdicts(Agenda(test, study), cores)}


def conclude(study: Study, verdict: Json, parts: list[Json], freeze: Json | None = None) -> Json:
    """The contents of `results.json`. There are no parts when the gate has failed."""
    combined = results.combine(parts, study)
    late = checks.run_after_gate(study, combined["estimates"] if verdict["passed"] else None)
    for record in combined["criteria"]:
        record["prespecified"] = (
            freeze and record["number"] not in freeze["exploratory"]["criteria"]
        )
    assembled = results.assemble(
        study, combined, [*verdict["checks"], *checks.as_records(late, study)], verdict
    )
    return assembled | {"freeze": freeze, "reuse": verdict["reuse"]}


def evaluate(
    data: Dataset,
    study: Study,
    cores: int | None,
    *,
    seals: list[Json] | None = None,
    freeze: Json | None = None,
) -> Json:
    verdict, _ = gate(data, study, seals)
    parts = []
    if verdict["passed"]:
        test = test_set(data, study)
        parts = [criteria(test, study, cores), metrics(test, study), compare(test, study)]
        parts.append(bootstrap(test, study, cores))
    return conclude(study, verdict, parts, freeze)
