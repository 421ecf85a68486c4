"""One period's part of `results.json`, and the audit that the periods add up to."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd

from evalcore.analyses.audit.baseline import Baseline
from evalcore.analyses.audit.blanks import OUTCOME, RATE, Blanks, described
from evalcore.analyses.audit.cohort import Cohort, Json
from evalcore.analyses.audit.feed import Feed
from evalcore.analyses.audit.lights import OF_OUTCOMES, ORDER, Lights, WorstCase, doubted
from evalcore.analyses.audit.measures import Measures
from evalcore.analyses.audit.periods import place_in_time
from evalcore.analyses.audit.settings import Audit, Limits
from evalcore.cases.dataset import EXCLUSIONS, Dataset
from evalcore.outcomes.binary import curve_records as descriptions
from evalcore.outcomes.binary.estimates import pair_records
from evalcore.outcomes.binary.formulas import formula_records
from evalcore.outcomes.binary.resampled import by_bootstrap
from evalcore.outcomes.binary.selection import select
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.tasks import Record, Task, task_record
from evalcore.outcomes.binary.views import Evaluated
from evalcore.results import assembly as results
from evalcore.results import privacy
from evalcore.study.schema import Study

#: A period has every metric, but its subgroups only these.
_IN_SUBGROUPS = (
    *("auc", "average_precision", "sensitivity", "specificity", "ppv", "npv"),
    *("brier", "observed_over_expected"),
)

#: What a period tells the light for data, and no one else.
_FOR_THE_FEED = ("first_day", "last_day", "rises")
_NEED_NO_OUTCOME = ("psi", "herfindahl", "herfindahl_ratio")
#: A period with under this share of the cases of the one before has only begun.
SLIVER = 0.1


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
    part = _performance(TaskPlanner(test, study), cores)
    cohort = Cohort(data, study)
    measures = Measures(cohort, baseline, study.audit, is_baseline=is_baseline)
    part["estimates"] += measures.records()
    lone = _single_subjects(cohort)
    private = privacy.private_records(part, lone)
    lists = results.combine([privacy.without(part, lone)], study)
    blanks = Blanks(cohort, baseline.snapshot, measures.binned)
    rises = [] if is_baseline else list(blanks.rises())
    worst = WorstCase(blanks.share_of_pairs_kept(), measures.unpredicted())
    lights = Lights(lists["estimates"], study.audit, study.champion, study.intervals.level, worst)
    dated = {"estimates": lists["estimates"], "confusion": lists["confusion"], "private": private}
    dated |= {"periods": [_counts(data, test, measures) | {"rises": rises}]}
    dated["lights"] = [_unless_blank(light, rises, study.audit) for light in lights.all()]
    found = {key: [each | {"period": name} for each in rows] for key, rows in dated.items()}
    return found | {"thresholds": test.tuning}


def _unless_blank(light: Record, rises: Sequence[Json], audit: Audit) -> Record:
    """A light is in doubt where what it rests on is blank more often than in the baseline."""
    of_scores = ("auc", "psi") if audit.predicted else ("auc", "psi", "calibration")
    resting: dict[str, Sequence[str]] = {OUTCOME: OF_OUTCOMES, RATE: ["calibration"]}
    for rise in rises:
        if light["measure"] in resting.get(rise["field"], of_scores):
            return doubted(light, f"There is {described(rise)}.")
    return light


def _single_subjects(cohort: Cohort) -> privacy.Lone:
    """Whether only one subject of a period or a level has all that a record needs."""
    slices, predicted = {piece[:2]: piece[2] for piece in cohort.slices}, cohort.predicted

    @cache
    def single(place: tuple[str, str], names: tuple[str, ...], outcome: bool, rate: bool) -> bool:
        rows = cohort.known(slices[place]) if outcome else slices[place]
        if rate and predicted is not None:
            return cohort.subjects(rows[~np.isnan(predicted[rows])]) == 1
        own = [cohort.scored(name, rows) for name in names]
        if own[1:]:
            own.append(cohort.scored(names[0], own[1]))
        return any(cohort.subjects(each) == 1 for each in own)

    @cache
    def alone(place: tuple[str, str], outcome: bool) -> bool:
        rows = slices[place]
        return cohort.subjects(rows) == 1 or (outcome and cohort.subjects(cohort.known(rows)) == 1)

    def lone(record: Record) -> bool:
        place, metric = (record["group"], record["level"]), record.get("metric")
        names = tuple(filter(None, (record["classifier"], record.get("versus"))))
        outcome = metric not in _NEED_NO_OUTCOME
        rate = metric == "event_rate" and names == (cohort.study.champion,)
        return alone(place, outcome) or single(place, names, outcome, rate)

    return lone


def _counts(data: Dataset, test: Evaluated, measures: Measures) -> Json:
    cohort, excluded = measures.cohort, data.cases["excluded"].value_counts()
    frozen = {(each["kind"], each["name"]) for each in measures.baseline.snapshot["bins"]}
    enough, everyone = cohort.sample.everyone.subjects >= privacy.FEWEST, cohort.slices[0][2]
    shares = [
        {"kind": kind, "name": name, "shares": spread.shares.tolist()}
        for (kind, name), spread in cohort.spreads(measures.binned, cohort.slices[0]).items()
        if (kind, name) in frozen
        and (cohort.subjects(cohort.scored(name, everyone)) != 1 if kind == "score" else enough)
    ]
    predicted = cohort.predicted
    days = data.cases["date"].agg(["min", "max"]) if data.has("date") else (None, None)
    first, last = (day and pd.Timestamp(day).date().isoformat() for day in days)
    return {
        "rows": len(data.cases),
        "subjects": int(data.cases["subject"].nunique()) if data.has("subject") else None,
        **{reason: int(excluded.get(reason, 0)) for reason in EXCLUSIONS},
        "analysed": len(test.sample),
        "positives": None if test.sample.everyone.subjects == 1 else test.sample.positives.count,
        "scored": int(cohort.scores[cohort.study.champion].present.sum()),
        "predicted": None if predicted is None else int(np.count_nonzero(~np.isnan(predicted))),
        "first_day": first,
        "last_day": last,
        "shares": shares,
    }


def _performance(planner: TaskPlanner, cores: int | None) -> Json:
    test, study = planner.test, planner.study
    views = list(test.overall())
    if not len(test.sample):
        tasks = [task for view in views for task in planner.figures(view, ["auc"])]
        note = {"note": "Not estimable: no outcome is known."}
        return {"estimates": [each | note for each in formula_records(tasks, planner.alpha)]}
    confusion = [
        table for view in views for table in descriptions.confusion(view, len(test.sample))
    ]
    tasks = [*chain(*map(planner.of_view, views)), *planner.scenarios()]
    tasks += (task for task in planner.differences(views, ["auc"]) if task.resampled)
    tasks += _in_subgroups(planner)
    estimates = [
        *formula_records(tasks, planner.alpha),
        *(task_record(*done) for done in by_bootstrap(test, tasks, study.intervals, cores)),
        *pair_records(planner, views),
    ]
    return {"estimates": estimates, "confusion": confusion}


def _in_subgroups(planner: TaskPlanner) -> list[Task]:
    """The main figures of each level, and the champion's AUC against each challenger's."""
    test, champion = planner.test, planner.study.champion
    tasks: list[Task] = []
    names = [scores.name for scores in test.classifiers]
    for group in test.groups:
        for code, level in enumerate(group.levels):
            rows = group.codes == code
            views = [test.view(scores, rows, group.name, level) for scores in test.classifiers]
            for task in chain(*(planner.figures(view, _IN_SUBGROUPS) for view in views)):
                tasks += planner.by_every_method(task) if task.name == "auc" else [task]
            for other in set(range(len(names))) - {names.index(champion)}:
                pair = [views[at].scores for at in sorted((other, names.index(champion)))]
                both = rows & pair[0].present & pair[1].present
                sides = (
                    planner.task(test.view(each, both, group.name, level), "auc") for each in pair
                )
                tasks.append(planner.versus(*sides))
    return tasks


def _supersedes(light: Record, before: Record, running: str | None) -> bool:
    """A few early outcomes, or a period that cannot be tested, must not clear what one showed."""
    if light["light"] == "grey" and light["cases"] < SLIVER * before["cases"]:
        return False
    no_better = ORDER.index(light["light"]) >= ORDER.index(before["light"])
    if light["period"] == running and before["light"] in ("amber", "red"):
        return bool(light["cases"] and no_better)
    large = not light["note"] and light["p"] is not None and 2 * light["cases"] >= before["cases"]
    return bool(light["cases"] and (no_better or light["conclusive"] or large))


def _unless_resent(lights: list[Record], faults: Sequence[Record]) -> list[Record]:
    """A copy says nothing of its period, unless the plan gives a reason for it."""
    copies = {
        each["period"]: each["message"]
        for each in faults
        if (each["kind"], each["light"]) == ("resent_period", "red")
    }
    return [doubted(e, copies[e["period"]]) if e["period"] in copies else e for e in lights]


def _followed(
    of_periods: Sequence[list[Record]],
    start: int,
    baseline: str | None,
    persistent: int,
    running: str | None,
) -> tuple[list[Record], list[Record]]:
    """Every light with its streak, and the current ones with the light of the period before."""
    lights, current, previous = [], dict[str, Record](), dict[str, str]()
    for number, own in enumerate(of_periods):
        for light in own:
            measure = light["measure"]
            standing = current.get(measure)
            breached = light["light"] in ("amber", "red") and number >= start
            streak = (standing["streak"] if standing else 0) + 1 if breached else 0
            lights.append(light | {"streak": streak, "persistent": streak >= persistent})
            eligible = number >= start and light["note"] != privacy.WITHHELD
            if eligible and (not standing or _supersedes(light, standing, running)):
                current[measure] = lights[-1] | {"before": previous.get(measure)}
        monitored = (each for each in own if each["period"] != baseline)
        previous = {each["measure"]: each["light"] for each in monitored if number >= start}
    return lights, [current[name] for name in Limits.model_fields if name in current]


def summarise(parts: Sequence[Json], study: Study, baseline: Json, verdict: Json) -> Json:
    """Join the periods' lists as they are, and say where the lights now stand."""
    assert study.audit
    lists = {
        name: [each for part in parts for each in part.get(name, ())] for name in results.LISTS
    }
    lists["thresholds"] = parts[0]["thresholds"]
    baseline = baseline | {"snapshot": parts[0]["snapshot"]}
    counts = [each for part in parts for each in part["periods"]]
    names = [each["period"] for each in counts]
    start = names.index(baseline["name"]) if baseline["name"] in names else 0
    feed = Feed(counts[start:], lists["estimates"], study, baseline, verdict)
    faults = feed.faults()
    of_periods = [_unless_resent(part["lights"], faults) for part in parts]
    lights, current = _followed(
        of_periods, start, baseline["name"], study.audit.persistent, feed.running
    )
    for name in sorted({each["period"] for each in faults}, key=place_in_time):
        lights.append(feed.light(name, [each for each in faults if each["period"] == name]))
    audit = {
        "champion": study.champion,
        "limits": study.audit.limits.model_dump(),
        "baseline": baseline,
        "periods": [
            {field: value for field, value in each.items() if field not in _FOR_THE_FEED}
            for each in counts
        ],
        "faults": faults,
        "lights": sorted(lights, key=lambda each: place_in_time(each["period"])),
        "current": [*current, feed.light(names[-1], faults) | {"before": None}],
    }
    return lists | {"audit": audit}
