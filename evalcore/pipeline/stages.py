"""The stages from canonical tables to results, in memory, for jobs and Python callers alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalcore.analyses.audit import auditing, periods
from evalcore.analyses.audit.cohort import Cohort
from evalcore.analyses.audit.period_results import summarise
from evalcore.analyses.audit.resent import originals
from evalcore.analyses.audit.snapshots import published, snapshot
from evalcore.analyses.criteria.verdicts import verdicts
from evalcore.analyses.readers.design import ReaderStudy, reader_study
from evalcore.analyses.readers.estimates import reader_part
from evalcore.analyses.readers.readings import Readings
from evalcore.analyses.training import refitting
from evalcore.analyses.training.fitting import worker
from evalcore.analyses.training.fitting.worker import FitResult
from evalcore.analyses.training.schedule import Schedule
from evalcore.cases.dataset import Dataset
from evalcore.cases.flow import flow_of_cases
from evalcore.cases.parts import File
from evalcore.cases.population import population
from evalcore.cases.scales import check_scales
from evalcore.hygiene import checks
from evalcore.hygiene.finding import Evidence, Finding
from evalcore.inference.arrays import Floats
from evalcore.inference.resampling import Progress
from evalcore.outcomes.binary.estimates import between_classifiers, per_classifier
from evalcore.outcomes.binary.formulas import auc_records
from evalcore.outcomes.binary.resampled import bootstrap_records
from evalcore.outcomes.binary.selection import groups_of, select, split_of
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.views import Evaluated
from evalcore.results import assembly as results
from evalcore.results import privacy
from evalcore.results.history import history
from evalcore.study.schema import Study

Json = dict[str, Any]
RefitFiles = Mapping[str, Sequence[File]]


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


def test_set(data: Dataset, study: Study) -> Evaluated:
    overlapping = checks.overlapping(data, study)[data.analysed]
    test = select(data, study.only(evaluated(data, study)))
    return replace(test, overlapping=overlapping if overlapping.any() else None)


def areas(data: Dataset, test: Evaluated, study: Study) -> list[Json]:
    """Only the AUCs that the checks after the gate read: in an audit, each period's."""
    if not study.audit:
        return auc_records(test, study)
    return [
        record | {"period": name}
        for name, part in periods.partitions(data)
        for record in auc_records(split_of(part, study, "test"), study)
        if record["n"]
    ]


def metrics(test: Evaluated, study: Study) -> Json:
    return per_classifier(TaskPlanner(test, study))


def compare(test: Evaluated, study: Study) -> Json:
    return between_classifiers(TaskPlanner(test, study))


def bootstrap(
    test: Evaluated,
    study: Study,
    cores: int | None,
    progress: Progress | None = None,
    ready: Iterator[Floats] | None = None,
) -> Json:
    if not test.classifiers:
        return {}
    return {"estimates": bootstrap_records(TaskPlanner(test, study), cores, progress, ready)}


def panel(data: Dataset, test: Evaluated, study: Study) -> ReaderStudy | None:
    return reader_study(data, study, test) if study.columns.reader else None


def criteria(data: Dataset, test: Evaluated, study: Study, cores: int | None) -> Json:
    return {"criteria": verdicts(TaskPlanner(test, study), cores, panel(data, test, study))}


def readers(data: Dataset, test: Evaluated, study: Study) -> Json:
    design = panel(data, test, study)
    return reader_part(design, study) if design else {}


def training(
    data: Dataset, study: Study, folder: Path, fits: dict[str, FitResult], files: RefitFiles
) -> Json:
    if not study.training:
        return {}
    schedule = Schedule(data, study)
    others = range(1, len(schedule.refits))
    outcomes = {
        name: [whole, *worker.run(schedule.request(name, folder, others))]
        for name, whole in fits.items()
    }
    return refitting.described(refitting.procedures(schedule, outcomes, files))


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
    late = checks.run_after_gate(study, combined["estimates"] if verdict["passed"] else None)
    past = history(study, verdict, freeze)
    freeze = past["freeze"]
    for record in combined["criteria"]:
        record["prespecified"] = (
            freeze and record["number"] not in freeze["exploratory"]["criteria"]
        )
    assembled = results.assemble(
        study, combined, [*verdict["checks"], *checks.as_records(late, study)], verdict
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


def evaluate(
    data: Dataset,
    study: Study,
    cores: int | None,
    *,
    seals: list[Json] | None = None,
    runs: Sequence[Json] = (),
    freeze: Json | None = None,
    earlier: tuple[Json, Json] | None = None,
    recorded: str | None = None,
    folder: Path = Path(),
    refit_scores: RefitFiles | None = None,
    models: Mapping[str, bytes] | None = None,
) -> Json:
    """For an audit, `earlier` is the result that is its baseline, as its run and its contents, and
    `recorded` is the digest that the baseline had before. Trainers' paths start at `folder`,
    and `models` are those that a lock keeps."""
    verdict, _ = gate(data, study, seals, runs)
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
        fits = {n: refitting.fit_whole(data, study, n, folder, models or {}) for n in study.trained}
        scored = refitting.with_fits(data, study, fits)
        test = test_set(scored, study)
        parts = [criteria(scored, test, study, cores), metrics(test, study), compare(test, study)]
        parts += [bootstrap(test, study, cores), readers(scored, test, study)]
        parts.append(training(data, study, folder, fits, refit_scores or {}))
    return conclude(study, verdict, parts, freeze, described)
