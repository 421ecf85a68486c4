"""The compiled draw of bootstrap counts, and what an outcome needs to compile its sweep of them.

A block of counts is `uint8[subjects, LANES]`: one subject's counts in 64 replicates fill one cache
line, and every inner loop runs across those replicates, which LLVM vectorises. That needs the
unsigned indices and fixed trip counts below. There is no `fastmath`, so sums keep their order.

Each call takes several blocks, since threads that keep returning to Python wait for each other.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from evalcore.inference.arrays import Floats

LANES = 64

Counts = NDArray[np.uint8]
Cuts = NDArray[np.uint16]
States = NDArray[np.uint64]

_u = np.uint64
#: Rows drawn in one pass, so that its loops are long enough for the widest vectors.
_STRIDE = 8
_GOLDEN = _u(0x9E3779B97F4A7C15)


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit`, which keeps the machine code if the installation or the home can be written."""

    def compile_later(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:
            return njit(**options)(function)

    return compile_later


@njit(inline="always")
def _random(state: np.uint64) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood 2014): 64 random bits for each multiple of _GOLDEN."""
    state = (state ^ (state >> _u(30))) * _u(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> _u(27))) * _u(0x94D049BB133111EB)
    return state ^ (state >> _u(31))


@njit(inline="always")
def _uniform(state: np.uint64) -> float:
    return (_random(state) >> _u(11)) * 2.0**-53


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    """Ask the processor for a cache line ahead of its use. Numba has no function for this."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, word = ir.PointerType(ir.IntType(8)), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(call, [builder.inttoptr(arguments[0], pointer), word(0), word(3), word(1)])

    return types.void(address), emit


def poisson_table(rows: int) -> tuple[Cuts, Floats]:
    """Poisson counts for `draw`, with a mean so far under 1 that few blocks are drawn again.

    Each count from 0 to 7 gets as many of the 2^16 values of a random word as its probability
    wholly covers, up to the one in `cuts`. The few values left over stand for all that was rounded
    away, whose running total by count is `rest`.
    """
    mean, count = max(0.0, 1 - 3.6 / math.sqrt(rows)), np.arange(20)
    values = 2**16 * math.exp(-mean) * mean**count / np.maximum(count, 1).cumprod()
    whole = np.floor(values)
    return (whole[:8].cumsum() - 1).astype(np.uint16), (values - whole).cumsum()


@compiled(nogil=True)
def draw(blocks: Counts, start: int, stop: int, cuts: Cuts, rest: Floats, states: States) -> None:
    """Draw the subjects from `start` to `stop` in each block, from that block's random state."""
    for block in range(len(blocks)):
        state = states[block]
        while not _draw(blocks[block][start:stop], cuts, rest, state):
            state = _random(state)


@njit(inline="always")
def _draw(counts: Counts, cuts: Cuts, rest: Floats, state: np.uint64) -> bool:
    """Fill each lane with a multinomial draw of n from the n rows of `counts`.

    Independent Poisson counts that total t are a multinomial draw of t, so adding n - t uniform
    draws gives a multinomial draw of n. If a total exceeds n, this returns False: draw again.
    """
    size = len(counts)
    totals = np.zeros(LANES, np.uint32)
    bits = np.empty(_STRIDE * LANES // 4, np.uint64)
    words, flat = bits.view(np.uint16), counts.reshape(-1)
    c0, c1, c2, c3, c4, c5, c6, c7 = cuts
    for first in range(0, size, _STRIDE):
        cells = flat[first * LANES : (first + _STRIDE) * LANES]
        for at in range(_u(len(bits))):
            bits[at] = _random(state + _u(at) * _GOLDEN)
        state += _u(len(bits)) * _GOLDEN
        largest = np.uint16(0)
        for at in range(_u(len(cells))):
            x = words[at]
            cells[at] = (x > c0) + (x > c1) + (x > c2) + (x > c3) + (x > c4) + (x > c5) + (x > c6)
            largest = max(largest, x)
        if largest > c7:
            for at in range(_u(len(cells))):
                if words[at] > c7:
                    share, cells[at] = _uniform(state) * rest[-1], 0
                    state += _GOLDEN
                    for total in rest:
                        cells[at] += total <= share
        for row in range(_u(first), _u(min(first + _STRIDE, size))):
            for lane in range(_u(LANES)):
                totals[lane] += counts[row, lane]
    for lane in range(LANES):
        if totals[lane] > size:
            return False
        for _ in range(size - totals[lane]):
            counts[_u(_uniform(state) * size), lane] += 1
            state += _GOLDEN
    return True
