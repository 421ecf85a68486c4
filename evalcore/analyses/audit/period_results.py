"""One period's part of `results.json`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd

from evalcore.analyses.audit.baseline import Baseline
from evalcore.analyses.audit.blanks import OUTCOME, RATE, Blanks, described
from evalcore.analyses.audit.cohort import Cohort
from evalcore.analyses.audit.layout import (
    PERIODS,
    BlankRise,
    MeasuredLight,
    Period,
    PeriodFindings,
    Shares,
)
from evalcore.analyses.audit.lights import OF_OUTCOMES, Lights, WorstCase, doubted
from evalcore.analyses.audit.measures import Measures
from evalcore.analyses.audit.settings import Audit, champion_of, settings_of
from evalcore.analyses.audit.snapshots import published
from evalcore.analyses.comparison.differences import difference_tasks
from evalcore.analyses.comparison.estimates import pair_records
from evalcore.cases.dataset import Dataset
from evalcore.outcomes.binary import curve_records as descriptions
from evalcore.outcomes.binary.formulas import formula_records
from evalcore.outcomes.binary.resampled import by_bootstrap
from evalcore.outcomes.binary.selection import select_portion
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.tasks import Task, task_record
from evalcore.outcomes.binary.views import ScoredSplit
from evalcore.results import privacy
from evalcore.results.assembly import settle
from evalcore.results.part import Part
from evalcore.results.records import Record
from evalcore.study.schema import Study

#: A period has every metric, but its subgroups only these.
_IN_SUBGROUPS = (
    *("auc", "average_precision", "sensitivity", "specificity", "ppv", "npv"),
    *("brier", "observed_over_expected"),
)

_NEED_NO_OUTCOME = ("psi", "herfindahl", "herfindahl_ratio")


def period_part(
    name: str,
    partition: Callable[[str], Dataset | None],
    study: Study,
    baseline: Baseline,
    *,
    is_baseline: bool,
    cores: int | None = None,
) -> Part:
    """It rests on the period, the baseline and the tuning rows, and on no other period."""
    data, audit = partition(name), settings_of(study)
    assert data
    assert audit
    test = select_portion(data, study, lambda split: partition(split) or data)
    part = _performance(TaskPlanner(test, study), cores)
    cohort = Cohort(data, study)
    measures = Measures(cohort, baseline, audit, is_baseline=is_baseline)
    part.estimates += measures.records()
    for record in part.estimates:
        record.analysis, record.period = "audit", name
    for table in part.confusion:
        table.period = name
    part = settle(privacy.withhold(part, _single_subjects(cohort), _names_a_grade), study)
    blanks = Blanks(cohort, baseline.snapshot, measures.binned)
    rises = [] if is_baseline else list(blanks.rises())
    worst = WorstCase(blanks.share_of_pairs_kept(), measures.unpredicted())
    lights = Lights(part.estimates, audit, cohort.champion, study.intervals.level, worst)
    first_day, last_day = _days(data)
    findings = PeriodFindings(
        counts=_counts(name, data, test, measures),
        first_day=first_day,
        last_day=last_day,
        rises=rises,
        lights=[_unless_blank(light, rises, audit) for light in lights.all()],
        thresholds=test.tuning,
        snapshot=published(baseline.snapshot),
    )
    part.add(PERIODS, [findings])
    return part


def _names_a_grade(record: Record) -> bool:
    return "grade" in (record.at or ())


def _unless_blank(light: MeasuredLight, rises: Sequence[BlankRise], audit: Audit) -> MeasuredLight:
    """A light is in doubt where what it rests on is blank more often than in the baseline."""
    of_scores = ("auc", "psi") if audit.predicted else ("auc", "psi", "calibration")
    resting: dict[str, Sequence[str]] = {OUTCOME: OF_OUTCOMES, RATE: ["calibration"]}
    for rise in rises:
        if light["measure"] in resting.get(rise["field"], of_scores):
            return doubted(light, f"There is {described(rise)}.")
    return light


def _single_subjects(cohort: Cohort) -> privacy.Lone:
    """Whether only one subject of a period or a level has all that a record needs."""
    segments, predicted = (
        {segment.place: segment.rows for segment in cohort.segments},
        cohort.predicted,
    )

    @cache
    def single(
        place: tuple[str | None, str | None], names: tuple[str, ...], outcome: bool, rate: bool
    ) -> bool:
        rows = cohort.known(segments[place]) if outcome else segments[place]
        if rate and predicted is not None:
            return cohort.subjects(rows[~np.isnan(predicted[rows])]) == 1
        own = [cohort.scored(name, rows) for name in names]
        if own[1:]:
            own.append(cohort.scored(names[0], own[1]))
        return any(cohort.subjects(each) == 1 for each in own)

    @cache
    def alone(place: tuple[str | None, str | None], outcome: bool) -> bool:
        rows = segments[place]
        return cohort.subjects(rows) == 1 or (outcome and cohort.subjects(cohort.known(rows)) == 1)

    def lone(record: Record) -> bool:
        place, metric = (record.group, record.level), record.metric
        names = tuple(filter(None, (record.classifier, record.versus)))
        outcome = metric not in _NEED_NO_OUTCOME
        rate = metric == "event_rate" and names == (cohort.champion,)
        return alone(place, outcome) or single(place, names, outcome, rate)

    return lone


def _days(data: Dataset) -> list[str | None]:
    """The first and the last."""
    days = data.cases["date"].agg(["min", "max"]) if data.has("date") else (None, None)
    return [day and pd.Timestamp(day).date().isoformat() for day in days]


def _counts(period: str, data: Dataset, test: ScoredSplit, measures: Measures) -> Period:
    cohort, excluded = measures.cohort, data.cases["excluded"].value_counts()
    frozen = {(each["kind"], each["name"]) for each in measures.baseline.snapshot["bins"]}
    enough, everyone = cohort.sample.everyone.subjects >= privacy.FEWEST, cohort.segments[0].rows
    shares = [
        Shares(kind=kind, name=name, shares=spread.shares.tolist())
        for (kind, name), spread in cohort.spreads(measures.binned, cohort.segments[0]).items()
        if (kind, name) in frozen
        and (cohort.subjects(cohort.scored(name, everyone)) != 1 if kind == "score" else enough)
    ]
    predicted = cohort.predicted
    return {
        "rows": len(data.cases),
        "subjects": int(data.cases["subject"].nunique()) if data.has("subject") else None,
        "no_truth": int(excluded.get("no_truth", 0)),
        "excluded_label": int(excluded.get("excluded_label", 0)),
        "zero_weight": int(excluded.get("zero_weight", 0)),
        "immature": int(excluded.get("immature", 0)),
        "analysed": len(test.sample),
        "positives": None if test.sample.everyone.subjects == 1 else test.sample.positives.count,
        "scored": int(cohort.scores[cohort.champion].present.sum()),
        "predicted": None if predicted is None else int(np.count_nonzero(~np.isnan(predicted))),
        "shares": shares,
        "period": period,
    }


def _performance(planner: TaskPlanner, cores: int | None) -> Part:
    test, study = planner.test, planner.study
    views = list(test.overall())
    if not len(test.sample):
        tasks = [task for view in views for task in planner.primary_tasks(view, ["auc"])]
        records, note = formula_records(tasks, planner.alpha), "Not estimable: no outcome is known."
        return Part(estimates=[replace(each, note=note) for each in records])
    confusion = [
        table for view in views for table in descriptions.confusion(view, len(test.sample))
    ]
    tasks = [*chain(*map(planner.of_view, views)), *planner.scenarios()]
    tasks += (task for task in difference_tasks(planner, views, ["auc"]) if task.resampled)
    tasks += _in_subgroups(planner)
    estimates = [
        *formula_records(tasks, planner.alpha),
        *(task_record(*done) for done in by_bootstrap(test, tasks, study.intervals, cores)),
        *pair_records(planner, views),
    ]
    return Part(estimates=estimates, confusion=confusion)


def _in_subgroups(planner: TaskPlanner) -> list[Task]:
    """The main figures of each level, and the champion's AUC against each challenger's."""
    test, champion = planner.test, champion_of(planner.study)
    tasks: list[Task] = []
    names = [scores.name for scores in test.classifiers]
    for group in test.groups:
        for code, level in enumerate(group.levels):
            rows = group.codes == code
            views = [test.view(scores, rows, group.name, level) for scores in test.classifiers]
            for task in chain(*(planner.primary_tasks(view, _IN_SUBGROUPS) for view in views)):
                tasks += planner.by_every_method(task) if task.name == "auc" else [task]
            for other in set(range(len(names))) - {names.index(champion)}:
                pair = [views[at].scores for at in sorted((other, names.index(champion)))]
                both = rows & pair[0].present & pair[1].present
                sides = (
                    planner.task(test.view(each, both, group.name, level), "auc") for each in pair
                )
                tasks.append(planner.versus(*sides))
    return tasks
