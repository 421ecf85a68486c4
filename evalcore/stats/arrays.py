"""Array types, and the canonical order of rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]


def canonical_order(keys: Iterable[NDArray[Any]]) -> Ints:
    """Sort rows by the first key, then the next, and stop once no two rows tie.

    The result is that of `np.lexsort` up to rows that are equal in every key. Keys after the
    deciding one are never read, so they may be generated lazily.
    """
    rank: Ints | None = None
    for key in keys:
        values, inner = (
            (np.arange(2), key.astype(np.intp))
            if key.dtype == bool
            else np.unique(key, return_inverse=True)
        )
        combined = inner if rank is None else rank * len(values) + inner
        order = np.argsort(combined)
        changes = np.diff(combined[order], prepend=-1) != 0
        if changes.all():
            break
        rank = np.empty_like(order)
        rank[order] = np.cumsum(changes)
    return order


def totals(bins: Ints, values: NDArray[Any], size: int = 0) -> Floats:
    """The sum of the values in each bin."""
    return np.bincount(bins, values, size).astype(float, copy=False)
