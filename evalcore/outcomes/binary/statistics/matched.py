"""A score against yes/no calls, at the calls' own operating point.

The ROC curve of calls is two straight lines through one point, so their AUC is less than that of
the judgement behind them, and a score of no more skill beats it. The fair comparison reads the
score's sensitivity at the calls' specificity. With a panel it is read at each reader's own, since
the mean of readers who lie on a curve lies under it.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from evalcore.analyses.readers.statistics.covariance import Error
from evalcore.analyses.readers.statistics.orh import Panel, Reading
from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import NO_VARIANCE, ONE_SUBJECT, Inference, Unseen
from evalcore.inference.unseen import guarded
from evalcore.outcomes.binary.statistics import table as tables
from evalcore.outcomes.binary.statistics.points import height, passed, turned
from evalcore.outcomes.binary.statistics.ranking import Ranking, with_rows
from evalcore.outcomes.binary.statistics.table import Table


class Match:
    """A score's sensitivity at the specificity of some calls or, with `swap`, the reverse."""

    def __init__(self, ranking: Ranking, calls: Table, *, swap: bool) -> None:
        self.sample = ranking.sample
        self.sample.require_both_classes()
        self._ranking, self._calls, self._swap = ranking, calls, swap
        #: The calls' rate that is matched, then the score's and the calls' other rate.
        self.point, self.of_score, self.of_calls = self._rates(Unseen(0, 0, right=False))

    def _curve(self, fpr: Floats, tpr: Floats) -> tuple[Floats, Floats]:
        return turned(fpr, tpr) if self._swap else (fpr, tpr)

    def _rates(self, unseen: Unseen) -> tuple[float, float, float]:
        cells = self._calls.with_unseen(unseen._replace(right=not unseen.right))
        rates = tables.sensitivity.of(cells), tables.specificity.of(cells)
        free, fixed = rates[::-1] if self._swap else rates
        curve = self._curve(*with_rows(*self._ranking.rates(), self.sample, unseen))
        return fixed, float(height(*curve, np.array([1 - fixed]))[0]), free

    def gain(self, unseen: Unseen) -> float:
        _, of_score, of_calls = self._rates(unseen)
        return of_score - of_calls

    def errors(self) -> Floats:
        """Those of the gain in one rate, less the curve's slope times those of the matched rate."""
        sample, rate = self.sample, 1 - self.point
        free, fixed = sample.classes[::-1] if self._swap else sample.classes
        gains = passed(self._ranking, rate, swap=self._swap) - (self._calls.called != self._swap)
        mismatch = fixed.errors(gains)
        reach = 2 * math.sqrt(max(np.square(mismatch).sum(), 1 / fixed.kish**2))
        ends = np.clip([rate - reach, rate + reach], 0, 1)
        slope = np.ptp(height(*self._curve(*self._ranking.rates()), ends)) / np.ptp(ends)
        return free.errors(gains) - slope * mismatch


def mean_gain(matches: Sequence[Match], *, fixed: bool) -> Inference:
    """The score's rate less the calls', over one match for each reader, who may be held `fixed`."""
    sample = matches[0].sample
    df = min(part.df for part in sample.classes)
    errors = [match.errors() for match in matches]
    readings = [
        Reading(match.of_score - match.of_calls, partial(Error, more=own))
        for match, own in zip(matches, errors, strict=True)
    ]
    gain = Panel([readings], fixed=fixed, df=df).mean(0, least=-1)
    value = gain.estimate
    if df < 1:
        return Inference(estimate=value, method="matched", note=ONE_SUBJECT)
    if gain.note == NO_VARIANCE:
        gain = replace(gain, limits=lambda _: (value, value), note=None)
    gain = replace(
        gain,
        method="matched",
        errors=lambda: np.mean(errors, axis=0),
        with_unseen=lambda unseen: float(np.mean([match.gain(unseen) for match in matches])),
        within=(-1, 1),
    )
    return guarded(gain, sample)
