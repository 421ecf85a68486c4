"""The gate."""  # MOVING to hygiene/

from collections.abc import Sequence
from typing import Any

from evalcore.analyses.audit import periods
from evalcore.analyses.audit.cohort import Cohort
from evalcore.analyses.audit.resent import originals
from evalcore.analyses.audit.snapshots import published, snapshot
from evalcore.analyses.readers.readings import Readings
from evalcore.cases.dataset import Dataset
from evalcore.cases.flow import flow_of_cases
from evalcore.cases.population import population
from evalcore.cases.scales import check_scales
from evalcore.hygiene import checks
from evalcore.hygiene.finding import Evidence, Finding
from evalcore.outcomes.binary.selection import groups_of, split_of
from evalcore.results import privacy
from evalcore.study.schema import Study

Json = dict[str, Any]


def gate(
    data: Dataset, study: Study, seals: list[Json] | None = None, runs: Sequence[Json] = ()
) -> tuple[Json, dict[str, Finding]]:
    """The verdict with the checks and counts that are published, and the findings in full."""
    check_scales(data, study)
    findings = checks.run_gate(Evidence(study, data, seals, runs))
    records = checks.as_records(findings, study)
    passed = all(record["status"] != "fail" for record in records)
    counts: Json = {"flow": flow_of_cases(data, study), "population": population(data, study)}
    counts |= {"evaluated": evaluated(data, study), "readers": None}
    if passed and study.columns.reader:
        readings = Readings(data)
        readings.require_crossed()
        counts["readers"] = readings.summary()
    # So that this result can be the baseline of a later audit. A fit has no scores as yet.
    scored = study.only(
        [name for name in counts["evaluated"] if not study.classifiers[name].fitted]
    )
    wanted = passed and scored.classifiers and not study.audit
    counts["snapshot"] = None
    if wanted:
        counts["snapshot"] = published(snapshot(Cohort(data, scored, "test"), areas=False))
    counts["single_subjects"] = _single_subjects(data, study) if passed and not study.audit else []
    if passed and study.audit:
        cohorts = {name: Cohort(part, study) for name, part in periods.partitions(data)}
        counts["resent"] = originals(cohorts)
    earlier = {"reuse": seals or [], "runs": list(runs)}
    return {"passed": passed, "checks": records, **earlier, **counts}, findings


def _single_subjects(data: Dataset, study: Study) -> list[privacy.Place]:
    groups = groups_of(data, study, data.analysed, crossed=True)
    if not groups:
        return []
    test = split_of(data, study.only(evaluated(data, study)), "test")
    return privacy.single_subjects(test.sample, groups, test.classifiers)


def evaluated(data: Dataset, study: Study) -> list[str]:
    """The classifiers that are judged as locked models: not readers, and none without test rows."""
    if study.training and not data.in_test.any():
        return []
    return [name for name in study.classifiers if name not in data.modalities]
