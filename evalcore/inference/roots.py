"""Solving for a confidence limit or a p-value."""

from collections.abc import Callable

from scipy import optimize


def root(function: Callable[[float], float], low: float, high: float, tolerance: float) -> float:
    """Where the function is 0, between two points at which its signs differ."""
    # SciPy leaves what it calls in a reference cycle, and the function may hold large arrays.
    return float(optimize.brentq(_call, low, high, (function,), xtol=tolerance, maxiter=500))


def _call(x: float, function: Callable[[float], float]) -> float:
    return function(x)
