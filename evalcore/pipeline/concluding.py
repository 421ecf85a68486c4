"""Assembling."""  # MOVING to results/

from typing import Any

from evalcore.analyses.audit.period_results import summarise
from evalcore.hygiene import checks
from evalcore.results import assembly as results
from evalcore.results import format1, privacy
from evalcore.results.history import history
from evalcore.study.schema import Study

Json = dict[str, Any]


def conclude(
    study: Study,
    verdict: Json,
    parts: list[Json],
    freeze: Json | None = None,
    baseline: Json | None = None,
) -> Json:
    """The contents of `results.json`. There are no parts when the gate has failed."""
    if places := verdict["single_subjects"]:
        lone, in_order = privacy.at_places(places), study.acceptance.order == "fixed"
        parts = [privacy.without(part, lone, in_order=in_order) for part in parts]
    if baseline:
        combined = summarise(parts, study, baseline, verdict)
    else:
        combined = results.combine(parts, study)
    records = [format1.read_record(each, {}) for each in combined["estimates"]]  # MOVING
    late = checks.late_checks(study, records if verdict["passed"] else None)
    past = history(study, verdict, freeze)
    freeze = past["freeze"]
    for record in combined["criteria"]:
        record["prespecified"] = (
            freeze and record["number"] not in freeze["exploratory"]["criteria"]
        )
    assembled = results.assemble(
        study, combined, [*verdict["checks"], *map(format1.write_check, late)], verdict
    )
    return assembled | past | {"snapshot": verdict["snapshot"]}


def withheld(verdict: Json, parts: list[Json]) -> list[Json]:
    """The figures of single subjects, which `conclude` or an audit's periods leave out."""
    lone = privacy.at_places(verdict["single_subjects"])
    return [
        record
        for part in parts
        for record in (*part.get("private", ()), *privacy.private_records(part, lone))
    ]
