"""The catalogue of metrics. Each is one function of a tally, and one line of METRICS."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evalcore.stats.arrays import Bools, Floats
from evalcore.stats.tally import Tally

_CELLS = {"tp": (True, True), "fn": (True, False), "fp": (False, True), "tn": (False, False)}


def auc(tally: Tally) -> Floats:
    """The probability that a positive outscores a negative, with ties counted as half."""
    return tally.concordant / (tally.concordant + tally.discordant)


def average_precision(tally: Tally) -> Floats:
    """The mean over positives of the precision at their score."""
    return np.where(tally.negatives > 0, 1 - tally.imprecision / tally.positives, np.nan)


@dataclass(frozen=True)
class Share:
    """The share of some cells of the 2x2 table among others, such as "tp" among "tp fn"."""

    hits: str
    among: str

    def __call__(self, tally: Tally) -> Floats:
        hits, among = (
            np.sum([getattr(tally, cell) for cell in cells.split()], axis=0)
            for cells in (self.hits, self.among)
        )
        return hits / among

    def rows(self, truth: Bools, called: Bools) -> tuple[Bools, Bools]:
        """Which rows are in the numerator, and which in the denominator."""
        return rows_in(self.hits, truth, called), rows_in(self.among, truth, called)


@dataclass(frozen=True)
class LikelihoodRatio:
    """How much likelier a result is in a positive case than in a negative one."""

    in_positives: Share
    in_negatives: Share

    def __call__(self, tally: Tally) -> Floats:
        return self.in_positives(tally) / self.in_negatives(tally)


def rows_in(cells: str, truth: Bools, called: Bools) -> Bools:
    """Which rows fall in the named cells of the 2x2 table."""
    pairs = (_CELLS[cell] for cell in cells.split())
    return np.logical_or.reduce([(truth == real) & (called == call) for real, call in pairs])


@dataclass(frozen=True)
class Metric:
    """A figure that is recorded for every classifier and subgroup.

    The type of `value` sets the interval: a Share is a proportion, a LikelihoodRatio has its own,
    and any other function but `auc` is bootstrapped.
    """

    label: str
    value: Callable[[Tally], Floats]
    #: Whether it is computed once per classifier, or at each threshold.
    over: Literal["curve", "threshold"] = "threshold"
    #: Whether it changes with prevalence, and so has no meaning in an enriched sample.
    prevalent: bool = False

    def __call__(self, tally: Tally) -> Floats:
        """The metric for each vector of weights; not finite where it is undefined."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.value(tally)


_TPR, _FNR = Share("tp", "tp fn"), Share("fn", "tp fn")
_TNR, _FPR = Share("tn", "tn fp"), Share("fp", "tn fp")

METRICS = {
    "auc": Metric("AUC", auc, over="curve"),
    "average_precision": Metric("Average precision", average_precision, "curve", prevalent=True),
    "sensitivity": Metric("Sensitivity", _TPR),
    "specificity": Metric("Specificity", _TNR),
    "ppv": Metric("Positive predictive value", Share("tp", "tp fp"), prevalent=True),
    "npv": Metric("Negative predictive value", Share("tn", "tn fn"), prevalent=True),
    "accuracy": Metric("Accuracy", Share("tp tn", "tp fn fp tn"), prevalent=True),
    "lr_positive": Metric("Positive likelihood ratio", LikelihoodRatio(_TPR, _FPR)),
    "lr_negative": Metric("Negative likelihood ratio", LikelihoodRatio(_FNR, _TNR)),
}
