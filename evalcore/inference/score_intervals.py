"""Score intervals for proportions, and for the mean of any value with known bounds.

Wilson 1927, JASA 22:209; Brown, Cai and DasGupta 2001, Statistical Science 16:101; Tango 1998,
Statistics in Medicine 17:891.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from evalcore.inference.arrays import Bools, Floats, totals
from evalcore.inference.estimate import ONE_SUBJECT, Inference, critical_value
from evalcore.inference.roots import root
from evalcore.inference.sample import Subset

#: More values than this are pooled into as many narrow bins before solving for a limit.
_ATOMS = 4096


def wilson(p: Any, n: Any, z: Any) -> Any:
    """Wilson's limit: the upper one for positive `z`, the lower one for negative `z`."""
    limit = (p + z * z / (2 * n) + z * np.sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (
        1 + z * z / n
    )
    return np.where(p == (z > 0), p, np.minimum(np.maximum(limit, 0), 1))


def proportion(p: float, hits: Bools, among: Subset, method: str = "wilson") -> Inference:
    """The inference on `p`, the weighted share of hits in a part of a sample."""
    df = among.df
    if df < 1:
        return Inference(estimate=p, method=method, note=ONE_SUBJECT)
    size = among.effective_size(hits)

    def limits(alpha: float) -> tuple[float, float]:
        t = critical_value(alpha, df)
        if method == "wilson":
            return tuple(wilson(p, size, np.array([-t, t])).tolist())
        # Shrinking the size by (z/t)^2 is, for Wilson, the same as using t in place of z. It
        # carries the allowance for few subjects over to the beta intervals (Korn and Graubard).
        n = size * (critical_value(alpha) / t) ** 2
        x, tails = p * n, np.array([alpha / 2, 1 - alpha / 2])
        if method == "jeffreys":
            return tuple(special.betaincinv(x + 0.5, n - x + 0.5, tails).tolist())
        return (
            special.betaincinv(x, n - x + 1, tails[0]) if p > 0 else 0.0,
            special.betaincinv(x + 1, n - x, tails[1]) if p < 1 else 1.0,
        )

    return Inference(
        estimate=p,
        method=method,
        limits=limits,
        errors=lambda: among.errors(hits),
        within=(0, 1),
        se=math.sqrt(p * (1 - p) / size) or None,
    )


def bounded_mean(
    values: NDArray[Any], among: Subset, bounds: tuple[float, float], method: str = "score"
) -> Inference:
    """The mean of values that could have lain anywhere within `bounds`.

    The interval holds every mean that the score test does not reject, with the variance taken from
    the likeliest distribution that has this mean. That distribution may put mass on a bound that
    was never observed, so a sample without errors still has width. For 0 and 1 this is Wilson's
    interval, and for -1, 0 and 1 it is Tango's.
    """
    mean, df = among.mean(values), among.df
    if df < 1:
        return Inference(estimate=mean, method=method, note=ONE_SUBJECT)
    size = among.effective_size(values)
    atoms, shares = _pooled(values[among.rows], among.shares[among.rows])
    centred = atoms - mean

    def limits(alpha: float) -> tuple[float, float]:
        c = critical_value(alpha, df) ** 2 / size
        return (
            max(mean - reach(centred, shares, bounds[0] - mean, c), bounds[0]),
            min(mean + reach(-centred, shares, mean - bounds[1], c), bounds[1]),
        )

    return Inference(
        estimate=mean,
        method=method,
        limits=limits,
        errors=lambda: among.errors(values),
        se=math.sqrt((shares * centred**2).sum() / size) if np.ptp(atoms) else None,
    )


def reach(centred: Floats, shares: Floats, least: float, c: float) -> float:
    """How far below their mean the score limit of some values lies, where c = z^2/n.

    At the distance d, the likeliest distribution has the masses `shares` d/(d + c(value + d)),
    and whatever is left of 1 at the `least` possible value.
    """
    span = -min(least, centred.min())
    if span <= 0:
        return 0.0

    def balance(d: float) -> float:
        return float((shares * (centred + d) / np.maximum(d + c * (centred + d), 1e-200)).sum())

    nearest = span * c / (1 + c)
    start = nearest * (1 + 1e-14)
    if start >= span or balance(start) >= 0:
        return nearest
    return root(balance, start, span, 1e-15 * span)


def _pooled(values: NDArray[Any], shares: Floats) -> tuple[Floats, Floats]:
    if len(values) <= _ATOMS:
        return values, shares
    bins = ((values - values.min()) * (_ATOMS / (float(np.ptp(values)) or 1))).astype(np.intp)
    mass = totals(bins, shares)
    used = mass > 0
    return totals(bins, shares * values)[used] / mass[used], mass[used]
