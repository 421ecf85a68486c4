"""The compiled sweep of counts in score order, and the weighted totals that it gives.

`inference/kernel.py` explains the layout of the counts, and why the loops are written as they are.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evalcore.inference.arrays import Bools, Floats
from evalcore.inference.kernel import LANES, Counts, compiled, prefetch

#: Rows of a sweep's output that come before the pairs of (false, true) positives at its marks.
TOTALS = 5

Index = NDArray[np.uint32]

_u = np.uint64
_AHEAD = _u(32)


class Tally(NamedTuple):
    """Totals of one classifier at one threshold, with one element per vector of weights.

    The point estimate, bootstrap replicates and jackknife replicates differ only in their
    weights, so a function of a tally serves all three. Without a threshold, every row is called
    positive.
    """

    negatives: Floats
    positives: Floats
    #: Pairs of a positive and a negative in the right and in the wrong order; ties split evenly.
    concordant: Floats
    discordant: Floats
    #: The sum over positives of 1 - precision at their score.
    imprecision: Floats
    fp: Floats
    tp: Floats

    @property
    def fn(self) -> Floats:
        return self.positives - self.tp

    @property
    def tn(self) -> Floats:
        return self.negatives - self.fp


@dataclass(frozen=True, eq=False)
class RocSweep:
    """The arguments of `_sweep` that stay the same for every block of counts."""

    slots: Index
    weights: Floats
    truth: Bools
    ends: Index
    marks: Index
    precision: bool

    @property
    def totals(self) -> int:
        return TOTALS + 2 * len(self.marks)

    def __call__(self, counts: Counts) -> Floats:
        truth = self.truth.view(np.uint8)
        return _sweep(
            counts, self.slots, self.weights, truth, self.ends, self.marks, self.precision
        )


@compiled(nogil=True, error_model="numpy")
def _sweep(
    blocks: Counts,
    slots: Index,
    weights: Floats,
    truth: NDArray[np.uint8],
    ends: Index,
    marks: Index,
    precision: bool,
) -> Floats:
    """Walk the ROC curve of every lane, from the highest score down.

    Row i has the weight `weights[i] * counts[slots[i]]`. The curve has a vertex after each of
    `ends` rows. Returned per lane: the weight of negatives and of positives; twice the weight of
    concordant and of discordant pairs; the sum over positives of 1 - precision, if asked for; and
    then the false and true positives at each of the vertices that `marks` names in rising order.
    """
    out = np.empty((TOTALS + 2 * len(marks), len(blocks), LANES))
    # The totals, and then the first two at the vertex before. They too start on cache lines.
    memory = np.empty((TOTALS + 3) * LANES)
    sums = memory[-memory.ctypes.data % _u(64) // _u(8) :][: (TOTALS + 2) * LANES].reshape(
        -1, LANES
    )
    for block in range(len(blocks)):
        counts, sums[:] = blocks[block], 0
        row, mark, start, last = _u(0), 0, _u(counts.ctypes.data), _u(len(slots) - 1)
        for step in range(len(ends)):
            while row < ends[step]:
                # Score order jumps about in counts, which at a million subjects outgrow all caches.
                prefetch(start + _u(slots[min(row + _AHEAD, last)]) * _u(LANES))
                slot, weight, label = slots[row], weights[row], truth[row]
                for lane in range(_u(LANES)):
                    sums[label, lane] += weight * counts[slot, lane]
                row += _u(1)
            if precision:
                for lane in range(_u(LANES)):
                    fp, tp = sums[0, lane], sums[1, lane]
                    sums[4, lane] += (tp - sums[6, lane]) * fp / max(tp + fp, 1e-300)
            for lane in range(_u(LANES)):
                fp, tp, fp0, tp0 = sums[0, lane], sums[1, lane], sums[5, lane], sums[6, lane]
                sums[2, lane] += (fp - fp0) * (tp + tp0)
                sums[3, lane] += (tp - tp0) * (fp + fp0)
                sums[5, lane], sums[6, lane] = fp, tp
            while mark < len(marks) and marks[mark] == step:
                for lane in range(_u(LANES)):
                    out[TOTALS + 2 * mark, block, lane] = sums[0, lane]
                    out[TOTALS + 2 * mark + 1, block, lane] = sums[1, lane]
                mark += 1
        for total in range(TOTALS):
            for lane in range(_u(LANES)):
                out[total, block, lane] = sums[total, lane]
    return out.reshape(len(out), -1)
