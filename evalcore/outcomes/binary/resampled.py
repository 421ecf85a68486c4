"""Figures whose intervals come from the bootstrap."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from evalcore import registry
from evalcore.inference.arrays import Floats
from evalcore.inference.batches import Batch
from evalcore.inference.bootstrap import acceleration, bootstrap_interval
from evalcore.inference.estimate import Estimate, Inference, NotEstimable
from evalcore.inference.resampling import Progress, Resampler
from evalcore.inference.sample import Subset
from evalcore.outcomes.binary.binary_metric import Derive
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.tasks import Task, task_record
from evalcore.outcomes.binary.views import ClassifierView, ScoredSplit
from evalcore.results.part import Part
from evalcore.study.keys import Intervals

#: Views are swept together until their rows and replicates reach three times the test set's rows,
#: or this if it is more. That bounds memory. The next batch repeats the same draws.
_LEAST_BATCH = 3_000_000

#: For each view, which of the figures and methods that make a sweep cost more it has to serve.
Needs = dict[ClassifierView, set[str]]
_COSTLY = {"average_precision", "bca"}


class BootstrapTasks:
    """A feature's `bootstrap_tasks.py`. One bootstrap serves the resampled figures of them all."""

    def of_overall(self, planner: TaskPlanner, views: list[ClassifierView]) -> Iterable[Task]:
        """Its tasks on each classifier's overall view, which is swept anyway."""
        return ()

    def of_own_views(self, planner: TaskPlanner) -> Iterable[Task]:
        """Its other tasks. A view's memory is freed once nothing refers to it."""
        return ()


def bootstrap_part(
    planner: TaskPlanner,
    cores: int | None = None,
    progress: Progress | None = None,
    ready: Iterator[Floats] | None = None,
) -> Part:
    """`ready` is every batch's `swept_batch` side by side, where other jobs have swept."""
    if not planner.test.classifiers:
        return Part()
    done = by_bootstrap(
        planner.test, _tasks(planner), planner.study.intervals, cores, progress, ready
    )
    return Part(estimates=[task_record(*each) for each in done])


def swept_batch(
    planner: TaskPlanner, number: int, jobs: int, cores: int | None
) -> Iterator[Floats]:
    """One job's part of the replicates of every view. The last job adds the jackknife's."""
    intervals = planner.study.intervals
    resampler = Batch(
        planner.test.sample, **_design(planner.test, intervals), number=number, jobs=jobs
    )
    for _, views in _batches(_tasks(planner), len(planner.test.sample), intervals.replicates):
        yield from _sweep(resampler, views, jackknife=number == jobs - 1, cores=cores)


def _design(test: ScoredSplit, intervals: Intervals) -> dict[str, Any]:
    return {"stratified": test.enriched, "replicates": intervals.replicates, "seed": intervals.seed}


def _sweep(
    resampler: Resampler, views: Needs, jackknife: bool = True, **options: Any
) -> list[Floats]:
    sweeps = [
        view.ranking.sweep(resampler.slots[view.rows], precision="average_precision" in needs)
        for view, needs in views.items()
    ]
    accelerated = jackknife and any("bca" in needs for needs in views.values())
    return resampler.run(sweeps, jackknife=accelerated, **options) if sweeps else []


def _tasks(planner: TaskPlanner) -> Iterator[Task]:
    features = registry.extensions("bootstrap_tasks", BootstrapTasks)
    views = list(planner.test.overall())
    yield from chain(*map(planner.of_view, views))
    for each in features:
        yield from each.of_overall(planner, views)
    del views
    yield from planner.scenarios()
    for each in features:
        yield from each.of_own_views(planner)


def by_bootstrap(
    test: ScoredSplit,
    tasks: Iterable[Task],
    intervals: Intervals,
    cores: int | None = None,
    progress: Progress | None = None,
    ready: Iterator[Floats] | None = None,
) -> Iterator[tuple[Task, Estimate, list[float]]]:
    """The result of each task that is resampled, and the sides of a difference."""
    resampler = Resampler(test.sample, **_design(test, intervals))
    expected = len(test.sample) * len(test.classifiers) * (1 + len(test.groups))
    finished = 0
    swept = WeakKeyDictionary[ClassifierView, Floats]()
    for batch, views in _batches(tasks, len(test.sample), intervals.replicates):
        rows = sum(len(view.rows) for view in views)

        def advance(share: float, start: int = finished, rows: int = rows) -> None:
            if progress:
                progress(min((start + share * rows) / max(expected, 1), 1.0))

        outputs = (
            islice(ready, len(views))
            if ready
            else _sweep(resampler, views, cores=cores, progress=advance)
        )
        swept.update(zip(views, outputs, strict=True))
        for task in batch:
            try:
                yield task, *_interval(task, swept, resampler, 1 - intervals.level)
            except NotEstimable as error:
                yield task, task.failure(error), []
        finished += rows


def _batches(
    tasks: Iterable[Task], rows: int, replicates: int
) -> Iterator[tuple[list[Task], Needs]]:
    """Runs of tasks, each with the views that no earlier run has swept as they need.

    Both are emptied when the next run is asked for, which frees the views.
    """
    batch: list[Task] = []
    views: Needs = {}
    served, size = WeakKeyDictionary[ClassifierView, set[str]](), 0
    for task in (task for task in tasks if task.resampled):
        needs = {task.name, task.method} & _COSTLY
        for view in (side.view for side in task.sides):
            if view in served and needs <= served[view]:
                continue
            if view not in views:
                if size >= max(3 * rows, _LEAST_BATCH):
                    yield batch, views
                    batch.clear()
                    views.clear()
                    size = 0
                size += len(view.rows) + replicates
            views[view] = served[view] = needs | served.get(view, set())
        batch.append(task)
    if batch:
        yield batch, views


def _interval(
    task: Task, swept: Mapping[ClassifierView, Floats], resampler: Resampler, alpha: float
) -> tuple[Estimate, list[float]]:
    if task.withheld:
        return task.failure(), []
    share, estimates, draws, dfs = task.metric.share, [], [], []
    needed: list[Subset] = []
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
    if derive := task.metric.derive:
        result = _derived(result, derive, alpha)
    return result.noting(task.remark()), estimates


def _derived(result: Estimate, derive: Derive, alpha: float) -> Estimate:
    """The same interval for a monotone function of the figure."""
    lower, upper = result.lower, result.upper
    assert result.estimate is not None
    own = Inference(estimate=result.estimate, method=result.method, se=result.se, note=result.note)
    if lower is not None and upper is not None:
        own = replace(own, limits=lambda _: (lower, upper))
    return replace(derive(own).at(alpha), replicates_dropped=result.replicates_dropped)


def _values(task: Task, swept: Floats) -> Floats:
    """The figure for each vector of weights; not finite where it is undefined."""
    cut = None if task.threshold is None else task.view.scores.cuts[task.threshold]
    assert task.metric.of_tally
    with np.errstate(divide="ignore", invalid="ignore"):
        return task.metric.of_tally(task.view.ranking.tally(swept, cut))
