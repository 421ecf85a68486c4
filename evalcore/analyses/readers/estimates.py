"""The records of a reader study: each modality's panel, comparisons, single readers, agreement."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from evalcore.analyses.readers.design import reader_study
from evalcore.analyses.readers.layout import READER_CURVES, ReaderCurve
from evalcore.analyses.readers.metrics import BETWEEN_READERS, WITHIN_READER
from evalcore.analyses.readers.panel_cases import PanelCases
from evalcore.analyses.readers.statistics import agreement
from evalcore.cases.dataset import Dataset
from evalcore.inference import catalogue
from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import Inference, estimated
from evalcore.inference.metric import Metric
from evalcore.outcomes.binary.formulas import formula_records
from evalcore.outcomes.binary.statistics import curves
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.tasks import at_threshold, view_record
from evalcore.outcomes.binary.views import ClassifierView, Scores
from evalcore.results.part import Part
from evalcore.results.records import Record

_GRID = np.linspace(0, 1, 201)


def reader_part(data: Dataset, planner: TaskPlanner) -> Part:
    study = planner.study
    if not (design := reader_study(data, study, planner.test)):
        return Part()
    whole = PanelCases(design, study, design.read)
    part = Part(estimates=[*whole.means(), *whole.differences(), *whole.models()])
    for modality in design.modalities:
        views = [whole.view(scores) for scores in modality.readers]
        if len(views) > 1:
            part.estimates += _agreement(views[0], modality.readers, planner.alpha, BETWEEN_READERS)
        for reader, view, again in zip(design.readers, views, modality.repeats, strict=True):
            part.estimates += _of_one_reader(planner, reader, view, again)
        if views[0].both_classes:
            part.add(READER_CURVES, _curves(views, design.readers))
    for group in planner.test.groups:
        for code, level in enumerate(group.levels):
            if (among := design.read & (group.codes == code)).any():
                cases = PanelCases(design, study, among, (group.name, level))
                part.estimates += [*cases.means(), *cases.differences()]
    for record in part.estimates:
        record.analysis = "readers"
    return part


def _of_one_reader(
    planner: TaskPlanner, reader: str, view: ClassifierView, again: Scores | None
) -> list[Record]:
    tasks = planner.primary_tasks(view, catalogue.headline())
    records = list(formula_records((task.without_bootstrap() for task in tasks), planner.alpha))
    if again:
        twice = planner.test.view(view.scores, again.present)
        records += _agreement(twice, [view.scores, again], planner.alpha, WITHIN_READER)
    return [replace(each, reader=reader) for each in records]


def _agreement(
    view: ClassifierView, readings: Sequence[Scores], alpha: float, metrics: Sequence[Metric]
) -> Iterator[Record]:
    kappa_of_scores, same_call, kappa_of_calls = metrics

    def record(metric: Metric, cut: float | None, infer: Callable[[], Inference]) -> Record:
        result = estimated(infer, alpha, "jackknife")
        return replace(view_record(view, metric.name, result), at=at_threshold(cut))

    scores = np.array([each.sign * each.values[view.rows] for each in readings])
    yield record(kappa_of_scores, None, partial(agreement.kappa, view.sample, scores))
    for cut in view.scores.thresholds:
        calls = scores >= np.array([[each.cuts[cut]] for each in readings])
        yield record(same_call, cut, partial(agreement.same_call, view.sample, calls))
        yield record(
            kappa_of_calls, cut, partial(agreement.kappa, view.sample, calls.astype(float))
        )


def _curves(views: Sequence[ClassifierView], readers: Sequence[str]) -> Iterator[ReaderCurve]:
    """Each reader's ROC curve, then their mean sensitivity at each specificity."""
    name = views[0].scores.name
    for reader, view in zip(readers, views, strict=True):
        fpr, tpr = curves.roc(view.ranking)
        yield {"classifier": name, "reader": reader, "fpr": fpr.tolist(), "tpr": tpr.tolist()}
    heights: Floats = np.mean([np.interp(_GRID, *view.ranking.rates()) for view in views], axis=0)
    fpr, tpr = np.append(0, _GRID), np.append(0, heights)
    yield {"classifier": name, "reader": None, "fpr": fpr.tolist(), "tpr": tpr.tolist()}
