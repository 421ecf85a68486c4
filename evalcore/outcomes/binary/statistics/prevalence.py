"""The figures of a 2x2 table restated at another prevalence.

Mercaldo, Lau and Zhou 2007, Statistics in Medicine 26:2170.
"""

import math

from evalcore.inference.estimate import Inference, NotApplicable, critical_value, wald_limits
from evalcore.outcomes.binary.statistics import table as tables
from evalcore.outcomes.binary.statistics.table import TwoByTwo


def ppv(table: TwoByTwo, prevalence: float, method: str = "score") -> Inference:
    table.part("tp fp")
    return _posterior(tables.lr_positive(table, method), prevalence)


def npv(table: TwoByTwo, prevalence: float, method: str = "score") -> Inference:
    table.part("tn fn")
    return _posterior(tables.lr_negative(table, method), prevalence).scaled(-1, 1)


def _posterior(ratio: Inference, prevalence: float) -> Inference:
    """The chance of being positive after a result. Mercaldo's is the ratio's log interval."""
    odds = prevalence / (1 - prevalence)
    return ratio.mapped(
        lambda lr: 1.0 if math.isinf(lr) else odds * lr / (1 + odds * lr),
        slope=odds * (1 + odds * ratio.estimate) ** -2,
        method="mercaldo" if ratio.method == "log" else ratio.method,
        note=None if ratio.limits else ratio.note,
    )


def adjusted_ppv(table: TwoByTwo, prevalence: float, alpha: float) -> Inference:
    return _posterior(_adjusted_ratio(table, "tp", "fp", alpha), prevalence)


def adjusted_npv(table: TwoByTwo, prevalence: float, alpha: float) -> Inference:
    return _posterior(_adjusted_ratio(table, "fn", "tn", alpha), prevalence).scaled(-1, 1)


def _adjusted_ratio(table: TwoByTwo, top: str, bottom: str, alpha: float) -> Inference:
    """Mercaldo's rule for a table with an empty cell, which adds z^2/2 to every cell."""
    sizes = [part.count for part in table.sample.classes]
    if all(table.counts.values()) or not all(sizes) or not table.sample.simple:
        raise NotApplicable
    added = critical_value(alpha) ** 2
    x1, x0 = (table.counts[cell] + added / 2 for cell in (top, bottom))
    n1, n0 = (size + added for size in sizes)
    log_ratio, se = math.log(x1 / n1 * n0 / x0), math.sqrt(1 / x1 - 1 / n1 + 1 / x0 - 1 / n0)
    logged = Inference(
        estimate=log_ratio, method="mercaldo_adjusted", limits=wald_limits(log_ratio, se)
    )
    return logged.mapped(math.exp)


def false_per_true(table: TwoByTwo, prevalence: float) -> Inference:
    return tables.false_per_true(ppv(table, prevalence))


def accuracy(table: TwoByTwo, prevalence: float) -> Inference:
    return tables.weighed_rates(table, prevalence, 1 - prevalence)


def utility(table: TwoByTwo, prevalence: float, worth: dict[str, float]) -> Inference:
    return tables.weighed_rates(table, *utility_terms(prevalence, worth))


def utility_terms(prevalence: float, worth: dict[str, float]) -> tuple[float, float, float]:
    """Expected utility is the first x sensitivity + the second x specificity + the third.

    The second over the first is the ROC curve's slope at its best operating point.
    """
    return (
        prevalence * (worth["tp"] - worth["fn"]),
        (1 - prevalence) * (worth["tn"] - worth["fp"]),
        prevalence * worth["fn"] + (1 - prevalence) * worth["fp"],
    )
