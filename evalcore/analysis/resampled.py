"""Figures whose intervals come from the bootstrap."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain

from evalcore.analysis.tasks import (
    Record,
    Task,
    overall_tasks,
    pair_tasks,
    slice_tasks,
    task_record,
)
from evalcore.analysis.views import Evaluated, View
from evalcore.stats.arrays import Floats
from evalcore.stats.bootstrap import acceleration, bootstrap_interval
from evalcore.stats.estimate import Estimate
from evalcore.stats.metrics import Share, average_precision
from evalcore.stats.resampling import Progress, Resampler
from evalcore.study.schema import Intervals

#: Views are swept together until their rows and replicates reach this, which bounds memory. The
#: next batch repeats the same draws.
_BATCH_SIZE = 3_000_000


def bootstrap_records(
    test: Evaluated,
    intervals: Intervals,
    cores: int | None = None,
    progress: Progress | None = None,
) -> list[Record]:
    tasks = chain(*(make(test, intervals) for make in (overall_tasks, pair_tasks, slice_tasks)))
    resampled = (task for task in tasks if task.resampled)
    return [
        task_record(*done) for done in by_bootstrap(test, resampled, intervals, cores, progress)
    ]


def by_bootstrap(
    test: Evaluated,
    tasks: Iterable[Task],
    intervals: Intervals,
    cores: int | None = None,
    progress: Progress | None = None,
) -> Iterator[tuple[Task, Estimate]]:
    resampler = Resampler(
        test.sample, stratified=test.enriched, replicates=intervals.replicates, seed=intervals.seed
    )
    expected = len(test.sample) * len(test.classifiers) * (1 + len(test.groups))
    finished = 0
    for batch in _batches(tasks, intervals.replicates):
        views = list(dict.fromkeys(view for task in batch for view in task.views))
        precise = {task.view for task in batch if task.metric.value is average_precision}
        rows = sum(len(view.rows) for view in views)

        def advance(share: float, start: int = finished, rows: int = rows) -> None:
            if progress:
                progress(min((start + share * rows) / max(expected, 1), 1.0))

        outputs = resampler.run(
            [
                view.ranking.sweep(resampler.slots[view.rows], precision=view in precise)
                for view in views
            ],
            jackknife=any(task.method == "bca" for task in batch),
            cores=cores,
            progress=advance,
        )
        swept = dict(zip(views, outputs, strict=True))
        for task in batch:
            result = task.not_estimable()
            yield task, result or _interval(task, swept, resampler, 1 - intervals.level)
        finished += rows


def _batches(tasks: Iterable[Task], replicates: int) -> Iterator[list[Task]]:
    batch: list[Task] = []
    seen: set[View] = set()
    size = 0
    for task in tasks:
        if size >= _BATCH_SIZE and not seen.issuperset(task.views):
            yield batch
            batch, seen, size = [], set(), 0
        size += sum(len(view.rows) + replicates for view in task.views if view not in seen)
        seen.update(task.views)
        batch.append(task)
    if batch:
        yield batch


def _interval(
    task: Task, swept: dict[View, Floats], resampler: Resampler, alpha: float
) -> Estimate:
    first, *other = (task.metric(view.ranking.tally(swept[view], task.cut)) for view in task.views)
    values = first - other[0] if other else first
    replicates, jackknife = values[: resampler.replicates], values[resampler.replicates :]
    value = task.metric.value
    sample = task.view.sample
    among = task.rows(value)[1] if isinstance(value, Share) else None
    needed = [sample.truth, ~sample.truth] if among is None else [among]
    # Only a primary interval allows for few subjects; the others match other software.
    df = sample.df(among) if task.primary else math.inf
    result = bootstrap_interval(
        task.estimate(),
        replicates,
        method=task.method,
        alpha=alpha,
        skew=acceleration(jackknife, resampler.jackknife_strata) if task.method == "bca" else 0.0,
        df=df if min(map(sample.subjects, needed)) > 1 else 0,
        test=task.versus is not None,
    )
    return result.noting(task.remark())
