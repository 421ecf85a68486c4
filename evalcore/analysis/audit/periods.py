"""One period's part of `results.json`, and the audit that the periods add up to."""

from collections.abc import Callable, Sequence
from itertools import chain

from evalcore.analysis import descriptions, results
from evalcore.analysis.agenda import Agenda
from evalcore.analysis.audit.baseline import Baseline
from evalcore.analysis.audit.cohort import Cohort, Json
from evalcore.analysis.audit.lights import ORDER, Lights
from evalcore.analysis.audit.measures import Measures
from evalcore.analysis.formulas import formula_records
from evalcore.analysis.parts import pair_records
from evalcore.analysis.resampled import by_bootstrap
from evalcore.analysis.selection import select
from evalcore.analysis.tasks import Record, Task, task_record
from evalcore.data.model import EXCLUSIONS, Dataset
from evalcore.study.audit import Limits
from evalcore.study.schema import Study

#: A period has every metric, but its subgroups only these.
_IN_SUBGROUPS = (
    *("auc", "average_precision", "sensitivity", "specificity", "ppv", "npv"),
    *("brier", "observed_over_expected"),
)


def period_part(
    name: str,
    partition: Callable[[str], Dataset | None],
    study: Study,
    baseline: Baseline,
    *,
    is_baseline: bool,
    cores: int | None = None,
) -> Json:
    """It rests on the period, the baseline and the tuning rows, and on no other period."""
    data = partition(name)
    assert data
    assert study.audit
    test = select(data, study, lambda split: partition(split) or data)
    part = _performance(Agenda(test, study), cores)
    cohort = Cohort(data, study)
    measures = Measures(cohort, baseline, study.audit, is_baseline=is_baseline)
    part["estimates"] += measures.records()
    lists = results.combine([part], study)
    lights = Lights(lists["estimates"], study.audit, study.champion, study.intervals.level)
    excluded = data.cases["excluded"].value_counts()
    counts = {
        "rows": len(data.cases),
        "subjects": int(data.cases["subject"].nunique()) if data.has("subject") else None,
        **{reason: int(excluded.get(reason, 0)) for reason in EXCLUSIONS},
        "analysed": len(test.sample),
        "positives": test.sample.positives.count,
        "shares": [
            {"kind": kind, "name": variable, "shares": spread.shares.tolist()}
            for (kind, variable), spread in cohort.spreads(
                measures.binned, cohort.slices[0]
            ).items()
        ],
    }
    dated = {"estimates": lists["estimates"], "confusion": lists["confusion"], "periods": [counts]}
    dated["lights"] = list(lights.all())
    found = {key: [each | {"period": name} for each in rows] for key, rows in dated.items()}
    return found | {"thresholds": test.tuning}


def _performance(agenda: Agenda, cores: int | None) -> Json:
    test, study = agenda.test, agenda.study
    views = list(test.overall())
    if not len(test.sample):
        tasks = [task for view in views for task in agenda.figures(view, ["auc"])]
        note = {"note": "Not estimable: no outcome is known."}
        return {"estimates": [each | note for each in formula_records(tasks, agenda.alpha)]}
    confusion = [
        table for view in views for table in descriptions.confusion(view, len(test.sample))
    ]
    tasks = [*chain(*map(agenda.of_view, views)), *agenda.scenarios()]
    tasks += (task for task in agenda.differences(views, ["auc"]) if task.resampled)
    tasks += _in_subgroups(agenda)
    estimates = [
        *formula_records(tasks, agenda.alpha),
        *(task_record(*done) for done in by_bootstrap(test, tasks, study.intervals, cores)),
        *pair_records(agenda, views),
    ]
    return {"estimates": estimates, "confusion": confusion}


def _in_subgroups(agenda: Agenda) -> list[Task]:
    """The main figures of each level, and the champion's AUC against each challenger's."""
    test, champion = agenda.test, agenda.study.champion
    tasks: list[Task] = []
    names = [scores.name for scores in test.classifiers]
    for group in test.groups:
        for code, level in enumerate(group.levels):
            rows = group.codes == code
            views = [test.view(scores, rows, group.name, level) for scores in test.classifiers]
            for task in chain(*(agenda.figures(view, _IN_SUBGROUPS) for view in views)):
                tasks += agenda.by_every_method(task) if task.name == "auc" else [task]
            for other in set(range(len(names))) - {names.index(champion)}:
                pair = [views[at].scores for at in sorted((other, names.index(champion)))]
                both = rows & pair[0].present & pair[1].present
                sides = (
                    agenda.task(test.view(each, both, group.name, level), "auc") for each in pair
                )
                tasks.append(agenda.versus(*sides))
    return tasks


def _supersedes(light: Record, before: Record) -> bool:
    """A few early outcomes, or a stray row, must not clear what a whole period showed."""
    no_better = ORDER.index(light["light"]) >= ORDER.index(before["light"])
    enough = light["conclusive"] or 2 * light["cases"] >= before["cases"]
    return bool(light["cases"] and (no_better or enough))


def summarise(parts: Sequence[Json], study: Study, baseline: Json) -> Json:
    """Join the periods' lists as they are, and say where the lights now stand."""
    assert study.audit
    lists = {
        name: [each for part in parts for each in part.get(name, ())] for name in results.LISTS
    }
    lists["thresholds"] = parts[0]["thresholds"]
    lights, current = [], dict[str, Record]()
    periods = [each["period"] for part in parts for each in part["periods"]]
    start = periods.index(baseline["name"]) if baseline["name"] in periods else 0
    for number, part in enumerate(parts):
        for light in part["lights"]:
            before = current.get(light["measure"])
            breached = light["light"] in ("amber", "red") and number >= start
            streak = (before["streak"] if before else 0) + 1 if breached else 0
            lights.append(
                light | {"streak": streak, "persistent": streak >= study.audit.persistent}
            )
            if number >= start and (not before or _supersedes(light, before)):
                current[light["measure"]] = lights[-1] | {"before": before and before["light"]}
    audit = {
        "champion": study.champion,
        "limits": study.audit.limits.model_dump(),
        "baseline": baseline | {"snapshot": parts[0]["snapshot"]},
        "periods": [each for part in parts for each in part["periods"]],
        "lights": lights,
        "current": [current[name] for name in Limits.model_fields if name in current],
    }
    return lists | {"audit": audit}
