"""Comparing the levels of a subgroup column, for one classifier."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy import sparse

from evalcore.analysis.agenda import HEADLINE, Agenda
from evalcore.analysis.formulas import Sides, formula_records
from evalcore.analysis.tasks import Record, Task, record
from evalcore.analysis.views import Group, View
from evalcore.data.labels import UNKNOWN
from evalcore.stats.arrays import Floats
from evalcore.stats.auc import wald_method
from evalcore.stats.comparison import heterogeneity
from evalcore.stats.estimate import Estimate, Inference, NotEstimable


def contrast_records(agenda: Agenda, group: Group, views: list[View]) -> Iterator[Record]:
    """For each headline figure, the test of heterogeneity and each level minus the reference."""
    if len(views) < 2:
        return
    reference = _reference(group)
    for tasks in zip(*(agenda.figures(view, HEADLINE) for view in views), strict=True):
        sides = Sides()
        yield _heterogeneity(tasks, sides, agenda.alpha)
        for task in tasks:
            if task is not tasks[reference]:
                methods = [replace(task, versus=tasks[reference], method="mover")]
                if task.name == "auc":
                    wald = wald_method(agenda.test.sample)
                    methods.append(replace(methods[0], method=wald, primary=False))
                yield from formula_records(methods, agenda.alpha, sides)


def _reference(group: Group) -> int:
    if group.reference:
        return group.levels.index(group.reference)
    sizes = np.bincount(group.codes) * [level != UNKNOWN for level in group.levels]
    return int(sizes.argmax())


def _heterogeneity(tasks: tuple[Task, ...], sides: Sides, alpha: float) -> Record:
    figures = {}
    for task in tasks:
        with suppress(NotEstimable):
            if sides(task).limits:
                figures[task.view] = sides(task)
    if len(figures) < 2:
        note = "Not estimable: fewer than two levels have an interval."
        result = Estimate(method="cochran", note=note)
    else:
        result = heterogeneity(list(figures.values()), _correlations(figures)).at(alpha)
        if left := len(tasks) - len(figures):
            result = result.noting(f"Levels left out for want of an interval: {left:,}.")
    first = tasks[0]
    return record(
        first.view,
        f"{first.name}_heterogeneity",
        result,
        level=None,
        at=None if first.threshold is None else {"threshold": first.threshold},
        n=sum(len(view.rows) for view in figures),
        positives=sum(view.positives for view in figures),
    )


def _correlations(figures: dict[View, Inference]) -> Floats:
    """Levels are correlated through subjects that have rows in several of them."""
    count, subjects = len(figures), np.concatenate([view.subjects for view in figures])
    distinct = np.count_nonzero(np.bincount(subjects))
    if distinct == len(subjects):
        return np.eye(count)
    errors = [figure.errors() for figure in figures.values() if figure.errors]
    scaled = np.concatenate([each / (np.sqrt(np.square(each).sum()) or 1) for each in errors])
    levels = np.repeat(np.arange(count), [len(each) for each in errors])
    matrix = sparse.csr_array((scaled, (levels, subjects)))
    # Many levels and few subjects give a singular matrix, so it is drawn toward independence.
    found = (matrix @ matrix.T).toarray() * (1 if count == 2 else max(1 - 2 * count / distinct, 0))
    np.fill_diagonal(found, 1)
    return np.clip(found, -1, 1)
