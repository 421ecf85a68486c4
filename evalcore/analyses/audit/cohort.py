"""All the cases of one period or split, with or without an outcome, and their frozen bins."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from evalcore.analyses.audit import bins
from evalcore.analyses.audit.layout import Bins
from evalcore.analyses.audit.settings import MOST_COVARIATES, champion_of, settings_of
from evalcore.analyses.audit.statistics.backtests import event_rate
from evalcore.analyses.audit.statistics.stability import Spread
from evalcore.cases.dataset import Dataset, covariate, feature
from evalcore.cases.groups import Grouping, groups_of
from evalcore.inference.arrays import Bools, Floats, Ints
from evalcore.inference.estimate import Inference, NotEstimable
from evalcore.outcomes.binary.selection import rows_of
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.views import ClassifierView, Scores
from evalcore.results.privacy import subjects_of
from evalcore.study.schema import Study

#: For each variable, by kind and name: each row's bin, and the number of bins.
Binned = dict[tuple[str, str], tuple[Ints, int]]


class Segment(NamedTuple):
    """The rows of one level of a subgroup column or, where both are None, all rows."""

    group: str | None
    level: str | None
    rows: Ints

    @property
    def place(self) -> tuple[str | None, str | None]:
        return self.group, self.level


class Cohort:
    def __init__(self, data: Dataset, study: Study, split: str | None = None) -> None:
        """Without `split`, the data are one partition."""
        rows = (data.cases["excluded"] != "zero_weight").to_numpy()
        self._rows = rows if split is None else rows & data.in_split(split)
        self._data, self.study = data, study
        #: None where a study that is no audit takes its snapshot.
        self.audit = settings_of(study)
        self.all = rows_of(data, study, self._rows)
        self.sample = self.all.sample
        self.scores = {each.name: each for each in self.all.classifiers}
        self.labelled = data.usable[self._rows]

    @property
    def champion(self) -> str:
        return champion_of(self.study)

    def column(self, name: str) -> pd.Series:
        return self._data.cases[name][self._rows]

    @cached_property
    def identifiers(self) -> pd.Series | None:
        """What tells whether two periods share a subject."""
        return self._first_of("subject", "case")

    @property
    def cases(self) -> pd.Series | None:
        """What tells whether two periods share a case."""
        return self._first_of("case", "subject")

    def _first_of(self, *roles: str) -> pd.Series | None:
        role = next((role for role in roles if self._data.has(role)), None)
        return self.column(role) if role else None

    @property
    def predicted(self) -> Floats | None:
        """The champion's predicted rates, if the plan names a column of them."""
        name = self.audit and self.audit.predicted
        return self.column(feature(name)).to_numpy(float) if name else None

    @property
    def grades(self) -> pd.Series | None:
        name = self.audit and self.audit.grade
        return self.column(feature(name)) if name else None

    @property
    def mature(self) -> Bools:
        return (self.column("excluded") != "immature").to_numpy()

    @cached_property
    def groups(self) -> list[Grouping]:
        return groups_of(self._data, self.study, self._rows, crossed=True)

    @cached_property
    def segments(self) -> list[Segment]:
        found = [Segment(None, None, np.arange(len(self.sample)))]
        for group in self.groups:
            found += [Segment(group.name, *each) for each in group.rows()]
        return found

    def known(self, rows: Ints) -> Ints:
        """Those of some rows that have an outcome."""
        return rows[self.labelled[rows]]

    def subjects(self, rows: Ints) -> int:
        return subjects_of(self.sample, rows)

    def scored(self, name: str, rows: Ints) -> Ints:
        return rows[self.scores[name].present[rows]]

    def view(self, scores: Scores, segment: Segment) -> ClassifierView:
        """Scores on the rows of a segment that have one, and an outcome."""
        group, level, rows = segment
        rows = self.known(rows)
        return ClassifierView(self.sample, scores, rows[scores.present[rows]], group, level)

    def area(self, view: ClassifierView) -> Inference:
        """The AUC by the plan's method. A bootstrap has no limits at other levels to combine."""
        return TaskPlanner(self.all, self.study).task(view, "auc").without_bootstrap().infer()

    def measured(self, segment: Segment, name: str | None) -> tuple[Inference, Ints]:
        """A classifier's AUC or, without a name, the prevalence; and the rows behind it."""
        if name is None:
            rows = self.known(segment.rows)
            return event_rate(self.sample.take(rows)), rows
        view = self.view(self.scores[name], segment)
        if not len(view.rows):
            raise NotEstimable("no case has both a score and an outcome")
        return self.area(view), view.rows

    def variables(self) -> Iterator[tuple[str, str, Floats | pd.Series]]:
        """Whatever has a distribution to watch, by kind and name."""
        study = self.study
        for name, scores in self.scores.items():
            yield "score", name, scores.values
        columns = {each.column: covariate(each.column) for each in study.subgroups}
        if study.columns.site:
            columns.setdefault(study.columns.site, "site")
        if audit := self.audit:
            columns = {n: feature(n) for n in audit.covariates} | columns
            columns |= {n: feature(n) for n in study.features if n not in columns}
        for name, column in list(columns.items())[:MOST_COVARIATES]:
            values = self.column(column)
            yield "covariate", name, values.to_numpy(float) if values.dtype.kind == "f" else values
        if audit and audit.grade and self.grades is not None:
            yield "grade", audit.grade, self.grades

    def frozen_bins(self) -> list[Bins]:
        return [bins.frozen(*variable, self.sample) for variable in self.variables()]

    def binned(self, frozen: list[Bins]) -> Binned:
        """What the baseline lacks gets bins of its own."""
        known = {(each["kind"], each["name"]): each for each in frozen}
        return {
            (kind, name): bins.codes_of(
                values, known.get((kind, name)) or bins.frozen(kind, name, values, self.sample)
            )
            for kind, name, values in self.variables()
        }

    def spreads(self, binned: Binned, segment: Segment) -> dict[tuple[str, str], Spread]:
        group, _, rows = segment
        sample = self.sample.take(rows)
        return {
            key: Spread.of(sample, codes[rows], count)
            for key, (codes, count) in binned.items()
            if key != ("covariate", group)
        }
