"""Figures whose intervals come from the bootstrap."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from evalcore.analysis.agenda import Agenda
from evalcore.analysis.tasks import Record, Task, task_record
from evalcore.analysis.views import Evaluated, View
from evalcore.stats.arrays import Floats
from evalcore.stats.batches import Batch
from evalcore.stats.bootstrap import acceleration, bootstrap_interval
from evalcore.stats.estimate import Estimate, NotEstimable
from evalcore.stats.resampling import Progress, Resampler
from evalcore.stats.sample import Part
from evalcore.study.schema import Intervals

#: Views are swept together until their rows and replicates reach this, which bounds memory. The
#: next batch repeats the same draws.
_BATCH_SIZE = 3_000_000


def bootstrap_records(
    agenda: Agenda,
    cores: int | None = None,
    progress: Progress | None = None,
    ready: Iterator[Floats] | None = None,
) -> list[Record]:
    """`ready` is every batch's `swept_batch` side by side, where other jobs have swept."""
    tasks = (task for task in _tasks(agenda) if task.resampled)
    done = by_bootstrap(agenda.test, tasks, agenda.study.intervals, cores, progress, ready)
    return [task_record(*each) for each in done]


def swept_batch(agenda: Agenda, number: int, jobs: int, cores: int | None) -> Iterator[Floats]:
    """One job's part of the replicates of every view. The last job adds the jackknife's."""
    intervals = agenda.study.intervals
    resampler = Batch(
        agenda.test.sample, **_design(agenda.test, intervals), number=number, jobs=jobs
    )
    for batch in _batches(
        (task for task in _tasks(agenda) if task.resampled), intervals.replicates
    ):
        yield from _sweep(resampler, batch, jackknife=number == jobs - 1, cores=cores)


def _design(test: Evaluated, intervals: Intervals) -> dict[str, Any]:
    return {"stratified": test.enriched, "replicates": intervals.replicates, "seed": intervals.seed}


def _sweep(
    resampler: Resampler, batch: list[Task], jackknife: bool = True, **options: Any
) -> list[Floats]:
    precise = {task.view for task in batch if task.name == "average_precision"}
    sweeps = [
        view.ranking.sweep(resampler.slots[view.rows], precision=view in precise)
        for view in _views(*batch)
    ]
    accelerated = jackknife and any(task.method == "bca" for task in batch)
    return resampler.run(sweeps, jackknife=accelerated, **options)


def _tasks(agenda: Agenda) -> Iterator[Task]:
    views = list(agenda.test.overall())
    yield from chain(*map(agenda.of_view, views), agenda.differences(views, ["auc"]))
    del views
    yield from agenda.scenarios()
    for _, levels in agenda.test.subgroups():
        while levels:
            yield from agenda.of_view(levels.pop(0))


def by_bootstrap(
    test: Evaluated,
    tasks: Iterable[Task],
    intervals: Intervals,
    cores: int | None = None,
    progress: Progress | None = None,
    ready: Iterator[Floats] | None = None,
) -> Iterator[tuple[Task, Estimate, list[float]]]:
    resampler = Resampler(test.sample, **_design(test, intervals))
    expected = len(test.sample) * len(test.classifiers) * (1 + len(test.groups))
    finished = 0
    for batch in _batches(tasks, intervals.replicates):
        views = _views(*batch)
        rows = sum(len(view.rows) for view in views)

        def advance(share: float, start: int = finished, rows: int = rows) -> None:
            if progress:
                progress(min((start + share * rows) / max(expected, 1), 1.0))

        outputs = (
            islice(ready, len(views))
            if ready
            else _sweep(resampler, batch, cores=cores, progress=advance)
        )
        swept = dict(zip(views, outputs, strict=True))
        for task in batch:
            try:
                yield task, *_interval(task, swept, resampler, 1 - intervals.level)
            except NotEstimable as error:
                yield task, task.failure(error), []
        finished += rows


def _views(*tasks: Task) -> list[View]:
    return list(dict.fromkeys(side.view for task in tasks for side in task.sides))


def _batches(tasks: Iterable[Task], replicates: int) -> Iterator[list[Task]]:
    batch: list[Task] = []
    seen: set[View] = set()
    size = 0
    for task in tasks:
        if size >= _BATCH_SIZE and not seen.issuperset(_views(task)):
            yield batch
            batch, seen, size = [], set(), 0
        size += sum(len(view.rows) + replicates for view in _views(task) if view not in seen)
        seen.update(_views(task))
        batch.append(task)
    if batch:
        yield batch


def _interval(
    task: Task, swept: dict[View, Floats], resampler: Resampler, alpha: float
) -> tuple[Estimate, list[float]]:
    if task.withheld:
        return task.failure(), []
    share, estimates, draws, dfs = task.metric.share, [], [], []
    needed: list[Part] = []
    for side in task.sides:
        basis, sample = side.basis, side.view.sample
        if not share:
            sample.require_both_classes()
        needed += [basis.part(share.among)] if share else sample.classes
        dfs.append(needed[-1].df if share else sample.everyone.df)
        estimates.append(float(_values(side, side.view.ranking.once)[0]))
        draws.append(_values(side, swept[side.view]))
    values = draws[0] - draws[1] if task.versus else draws[0]
    replicates, jackknife = values[: resampler.replicates], values[resampler.replicates :]
    # Only a primary interval allows for few subjects; the others match other software.
    df = min(dfs) if task.primary else math.inf
    result = bootstrap_interval(
        estimates[0] - sum(estimates[1:]),
        replicates,
        method=task.method,
        alpha=alpha,
        skew=acceleration(jackknife, resampler.jackknife_strata) if task.method == "bca" else 0.0,
        df=df if min(part.subjects for part in needed) > 1 else 0,
        test=task.versus is not None,
    )
    return result.noting(task.remark()), estimates


def _values(task: Task, swept: Floats) -> Floats:
    """The figure for each vector of weights; not finite where it is undefined."""
    cut = None if task.threshold is None else task.view.scores.cuts[task.threshold]
    assert task.metric.of_tally
    with np.errstate(divide="ignore", invalid="ignore"):
        return task.metric.of_tally(task.view.ranking.tally(swept, cut))
