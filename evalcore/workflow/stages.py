"""The stages from canonical tables to results, in memory, for jobs and Python callers alike."""

from dataclasses import replace
from typing import Any

from evalcore.analysis import results
from evalcore.analysis.agenda import Agenda
from evalcore.analysis.audit.baseline import snapshot
from evalcore.analysis.audit.cohort import Cohort
from evalcore.analysis.audit.periods import summarise
from evalcore.analysis.criteria import verdicts
from evalcore.analysis.parts import between_classifiers, per_classifier
from evalcore.analysis.population import population
from evalcore.analysis.resampled import bootstrap_records
from evalcore.analysis.selection import select
from evalcore.analysis.views import Evaluated
from evalcore.data import periods
from evalcore.data.flow import flow_of_cases
from evalcore.data.model import Dataset
from evalcore.hygiene import checks
from evalcore.hygiene.finding import Evidence, Finding
from evalcore.stats.resampling import Progress
from evalcore.study.schema import Study
from evalcore.workflow import auditing

Json = dict[str, Any]


def gate(
    data: Dataset, study: Study, seals: list[Json] | None = None
) -> tuple[Json, dict[str, Finding]]:
    """The verdict with the checks and counts that are published, and the findings in full."""
    findings = checks.run_gate(Evidence(study, data, seals))
    records = checks.as_records(findings, study)
    passed = all(record["status"] != "fail" for record in records)
    counts: Json = {"flow": flow_of_cases(data, study), "population": population(data, study)}
    # So that this result can be the baseline of a later audit.
    wanted = passed and not study.audit
    counts["snapshot"] = snapshot(Cohort(data, study, "test"), areas=False) if wanted else None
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


def conclude(
    study: Study,
    verdict: Json,
    parts: list[Json],
    freeze: Json | None = None,
    baseline: Json | None = None,
) -> Json:
    """The contents of `results.json`. There are no parts when the gate has failed."""
    combined = summarise(parts, study, baseline) if baseline else results.combine(parts, study)
    late = checks.run_after_gate(study, combined["estimates"] if verdict["passed"] else None)
    for record in combined["criteria"]:
        record["prespecified"] = (
            freeze and record["number"] not in freeze["exploratory"]["criteria"]
        )
    assembled = results.assemble(
        study, combined, [*verdict["checks"], *checks.as_records(late, study)], verdict
    )
    return assembled | {
        "freeze": freeze,
        "reuse": verdict["reuse"],
        "snapshot": verdict["snapshot"],
    }


def evaluate(
    data: Dataset,
    study: Study,
    cores: int | None,
    *,
    seals: list[Json] | None = None,
    freeze: Json | None = None,
    earlier: tuple[Json, Json] | None = None,
    recorded: str | None = None,
) -> Json:
    """For an audit, `earlier` is the result that is its baseline, as its run and its contents, and
    `recorded` is the digest that the baseline had before."""
    verdict, _ = gate(data, study, seals)
    parts, described = [], None
    if verdict["passed"] and study.audit:
        partitions = dict(periods.partitions(data))
        layout = auditing.layout(data, study, partitions)
        baseline = auditing.baseline_of(
            layout, partitions.get, study, earlier[1] if earlier else None
        )
        for name in layout["periods"]:
            parts.append(auditing.period(name, layout, partitions.get, study, baseline, cores))
        described = auditing.described(layout, earlier[0] if earlier else None, None)
        described["changed_from"] = study.audit.changed_from(described["sha256"], recorded)
    elif verdict["passed"]:
        test = test_set(data, study)
        parts = [criteria(test, study, cores), metrics(test, study), compare(test, study)]
        parts.append(bootstrap(test, study, cores))
    return conclude(study, verdict, parts, freeze, described)
