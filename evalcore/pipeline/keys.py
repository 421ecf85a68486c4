"""What each step depends on, and so the key under which its outputs are cached.

Planning has two phases. The keys of ingest and hygiene come from the plan and the input bytes. All
later keys come from what those two produced, so an edit that leaves the canonical tables as they
were, such as shuffling rows, computes no figure again.
"""

from typing import TYPE_CHECKING, Any

from evalcore.pipeline.steps import CANONICAL, classifier_of, kind
from evalcore.study.options import Rule
from evalcore.study.schema import Read, Study

if TYPE_CHECKING:
    from evalcore.pipeline.pipeline import Pipeline

_GOALS = ("criteria", "acceptance")
_DECLARATIONS = ("developed_on", "parameters", "training_cases")
#: What no fit reads, so that changing it repeats none.
_AFTER_FITTING = (
    *("waive", "read", "threshold", "prevalence", "utilities", "curve", "calibration"),
    *("comparison", "intersections", "range", "readers", *_GOALS, *_DECLARATIONS),
)


def depends_on(pipeline: "Pipeline", step: str) -> list[Any]:
    plan, study = pipeline.plan, pipeline.plan.study
    upstream = [pipeline.entry(need).key for need in pipeline.needs(step)]
    match kind(step):
        case "ingest":
            cuts = [(each.column, bool(each.cuts), each.exact) for each in study.subgroups]
            unused = ("intervals", "sampling", "waive", "subgroups", "direction", "threshold")
            files = {
                key: [(source.public(), split) for source, split in found]
                for key, found in plan.tables.items()
            }
            fitting = ("training", "trainer", "depends_on", "fit_weights")
            return [
                _settings(study, *unused, *fitting, *_DECLARATIONS, *_GOALS),
                [bool(each.trainer) for each in study.classifiers.values()],
                cuts,
                files,
                plan.locked_from,
                bool(plan.baseline),
                _day_of_audit(study),
            ]
        case "hygiene":
            # The snapshot holds intervals, though none from the bootstrap.
            intervals = study.intervals.model_dump(exclude={"replicates", "seed", "batch"})
            settings = _settings(study, "intervals", *_GOALS)
            history = plan.earlier_seals, plan.earlier_runs, plan.records["other_runs"]
            return [upstream, settings, intervals, *history, _day_of_audit(study)]
        case "fit" | "refit":
            return _fit_depends_on(pipeline, step)
        case "criteria" | "metrics" | "compare" | "bootstrap" | "sweep" | "readers" | "training":
            tables = pipeline.entry("ingest").digests()
            # What is waived decides which cases a figure is restated without; the reason not.
            goals = () if step == "criteria" else _GOALS
            settings = _settings(study, "waive", "read", "training", *goals)
            used: list[Any] = [settings, sorted(study.waive)]
            if step == "training":
                scores = [[each.sha256 for each in own] for own in plan.refit_scores.values()]
                used = [_settings(study, "waive", *goals), scores]
            return [[tables[name] for name in CANONICAL], used, upstream[1:]]
        case "period":
            return _period_depends_on(pipeline, step.partition(":")[2])
        case "results":
            verdict = pipeline.entry("hygiene").digests()["gate.json"]
            return [
                verdict,
                upstream[2:],
                _settings(study, "read"),
                plan.freeze,
                pipeline.changed_baseline,
                plan.unfinished,
                _day_of_audit(study),
            ]
        case "tables":
            return upstream
        case "figures":
            return [upstream, plan.software.templates_sha256, study.report.extras]
    return [upstream, plan.provenance()["run"]]


def _day_of_audit(study: Study) -> str | None:
    """Without `as_of`, the plan's date says which rows came too late, and what is overdue."""
    return str(study.date) if study.audit else None


def _fit_depends_on(pipeline: "Pipeline", step: str) -> list[Any]:
    """Its own trainer's source, and no other classifier's."""
    study = pipeline.plan.study
    settings = _settings(study, *_AFTER_FITTING)
    name = classifier_of(step, study)
    settings |= {
        "classifiers": settings["classifiers"][name],
        "intervals": study.intervals.seed,
    }
    if kind(step) == "fit":
        del settings["training"]
    cases = pipeline.entry("ingest").digests()[CANONICAL[0]]
    return [cases, name, settings, pipeline.plan.trainers[name].public(), pipeline.plan.locked_from]


def _period_depends_on(pipeline: "Pipeline", name: str) -> list[Any]:
    """Its own rows, the baseline's and those that a rule tunes on: no other period's."""
    study, files = pipeline.plan.study, pipeline.entry("ingest").digests()
    cuts = (cut for each in study.classifiers.values() for cut in each.threshold)
    tuned_on = sorted({cut.split for cut in cuts if isinstance(cut, Rule)})
    numbers = map(pipeline.layout["partition"].get, (name, pipeline.layout["baseline"], *tuned_on))
    tables = [[files.get(f"{number}/{each}") for each in CANONICAL[:2]] for number in numbers]
    settings = _settings(study, "waive", "read", "as_of", "maturity_days", "persistent")
    return [
        pipeline.layout["baseline"],
        tables,
        files["locked.json"],
        settings,
        pipeline.plan.baseline,
    ]


def _settings(study: Study, *unused: str) -> dict[str, Any]:
    """The study without what only the report uses, and without the keys named.

    Naming what a step ignores, and not what it reads, means that a key added to the schema
    can cause a needless rerun but never a stale result.
    """
    exclude: dict[str, Any] = dict.fromkeys(
        ("title", "date", "report", "dossier", "data", *unused), True
    )
    exclude["classifiers"] = {"__all__": {"version", "file", "refit_scores", *unused}}
    if "read" in unused:  # It also says how the plan's levels are matched with the data's.
        exclude["read"] = Read.model_fields.keys() - {"exact"}
    exclude["truth"] = {"file"}
    exclude["audit"] = {"findings", "signatures", "baseline_result", "baseline_sha256", *unused}
    return study.model_dump(mode="json", exclude=exclude)
