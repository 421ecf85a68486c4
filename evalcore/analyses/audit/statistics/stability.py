"""How a distribution over frozen bins has moved, and how concentrated it is.

Yurdakul and Naranjo 2020, Journal of Risk Model Validation 14(4):89.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from evalcore.inference.arrays import Floats, Ints, totals
from evalcore.inference.estimate import ONE_SUBJECT, Inference, NotEstimable, critical_value
from evalcore.inference.sample import Sample

BINS = 10


@dataclass(frozen=True, eq=False)
class Spread:
    """The share of weight in each bin, and the number of independent rows that it is worth."""

    shares: Floats
    size: float

    @classmethod
    def of(cls, sample: Sample, bins: Ints, count: int) -> "Spread":
        if not len(sample):
            return cls(np.zeros(count), 0.0)
        everyone = sample.everyone
        return cls(totals(bins, everyone.shares, count), everyone.effective_size(bins))


def quantile_edges(values: Floats, sample: Sample, bins: int = BINS) -> Floats:
    """Inner edges of bins of equal weight, closed on the right. The ends are open."""
    given = ~np.isnan(values)
    distinct, shares = np.unique(values[given]), np.arange(1, bins) / bins
    if len(distinct) <= BINS:
        return distinct[:-1]
    if sample.weight is None:
        edges = np.quantile(values[given], shares)
    else:
        weights = sample.weights[given]
        edges = np.quantile(values[given], shares - 1e-12, weights=weights, method="inverted_cdf")
    # If the largest value fills a bin, the edge goes below it.
    return np.unique(np.minimum(edges, distinct[-2]))


def psi(now: Spread, then: Spread) -> Inference:
    """The population stability index. A bin that is empty on one side gets half a case there."""
    if not (now.size and then.size):
        raise NotEstimable(f"{'the baseline' if now.size else 'this period'} has no such cases")
    used = (now.shares > 0) | (then.shares > 0)
    p, q = (each.shares[used] for each in (now, then))
    # Never more than the other side has, or an empty bin would count as an excess.
    p, q = (
        np.where(own > 0, own, np.minimum(0.5 / size, other))
        for own, other, size in ((p, q, now.size), (q, p, then.size))
    )
    value, unit, df = (
        float(((p - q) * np.log(p / q)).sum()),
        1 / now.size + 1 / then.size,
        len(p) - 1,
    )

    def limits(alpha: float) -> tuple[float, float]:
        """Its root is a distance, which noise moves by at most the root of a chi-square."""
        noise = math.sqrt(unit * special.chdtri(max(df, 1), alpha / 2))
        reach = critical_value(alpha) * math.sqrt(unit)
        return max(math.sqrt(value) - noise, 0) ** 2, (math.sqrt(value) + reach) ** 2

    return Inference(
        estimate=value,
        method="chi_square",
        limits=limits,
        p=float(special.chdtrc(df, value / unit)) if df else 1.0,
        df=df,
    )


def herfindahl(spread: Spread) -> Inference:
    """The sum of squared shares: 1/k for k equal grades, and 1 for a single one."""
    if not spread.size:
        raise NotEstimable("there are no cases")
    shares, size = spread.shares, spread.size
    value = float(np.square(shares).sum())
    if size < 2:
        return Inference(estimate=value, method="bound", note=ONE_SUBJECT)
    se = 2 * math.sqrt(max(float((shares**3).sum()) - value**2, 0) / size)

    def limits(alpha: float) -> tuple[float, float]:
        """Noise adds (1 - H)/n on average, and that is all the error of equal shares."""
        z = critical_value(alpha)
        reach = z * se + z * z * max(1 - value, 0.5) / size
        return max(value - reach, 0.0), min(value + reach, 1.0)

    return Inference(estimate=value, method="bound", limits=limits)
