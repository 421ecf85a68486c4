"""Bootstrap and jackknife counts for a sample, swept on several threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import count, pairwise
from typing import Protocol

import numpy as np

from evalcore.inference import kernel
from evalcore.inference.arrays import Floats, Ints
from evalcore.inference.kernel import LANES
from evalcore.inference.sample import Sample

#: A stratum with more subjects leaves them out in this many random groups. The noise that this
#: adds to a BCa limit is about a fifth of the noise of 2,000 replicates.
JACKKNIFE_GROUPS = 2 * LANES

#: Subjects times blocks that a thread takes at once. So many fit in a core's own cache.
_ROWS_PER_TASK = 12_500

Progress = Callable[[float], None]


class Sweep(Protocol):
    """An outcome's pass over blocks of counts. It gives a column of totals per replicate."""

    @property
    def totals(self) -> int:
        """How many there are in a column."""

    def __call__(self, counts: kernel.Counts) -> Floats: ...


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Resampler:
    """One set of draws of whole subjects, shared by every classifier, subgroup and metric.

    With `stratified`, the subjects of each stratum are drawn separately. A block of 64 replicates
    depends only on the seed and its number, so cores change no result.
    """

    def __init__(self, sample: Sample, *, stratified: bool, replicates: int, seed: int) -> None:
        self.replicates = replicates
        self.seed = seed
        stratum = sample.stratum_of_subjects() * stratified
        position = np.empty(len(stratum), np.uint32)
        position[np.argsort(stratum, kind="stable")] = np.arange(len(stratum))
        #: For each row of the sample, the row of the counts that applies to it.
        self.slots: Ints = position if sample.subject is None else position[sample.subject]
        self._size = len(stratum)
        bounds = sorted({0, *np.cumsum(np.bincount(stratum)).tolist()})
        self._strata = [slice(start, stop) for start, stop in pairwise(bounds)]
        self._tables = [kernel.poisson_table(stop - start) for start, stop in pairwise(bounds)]

    def draw(self, first: int, counts: kernel.Counts) -> None:
        """Fill `counts` with blocks of bootstrap replicates, from this number on."""
        # Never fewer than two, or every interval from a stored seed would change.
        streams = max(len(self._strata), 2)
        random = np.random.PCG64(self.seed).advance(streams * first)
        states = random.random_raw((len(counts), streams)).T.copy()
        for rows, table, own in zip(self._strata, self._tables, states, strict=False):
            kernel.draw(counts, rows.start, rows.stop, *table, own)

    def leave_out(self, first: int, counts: kernel.Counts) -> None:
        """The same for jackknife replicates: ones, less one group per lane."""
        counts[:] = 1
        block, lane = np.divmod(self._groups - first * LANES, LANES)
        rows = np.flatnonzero((block >= 0) & (block < len(counts)))
        counts[block[rows], rows, lane[rows]] = 0

    @cached_property
    def jackknife_strata(self) -> list[slice]:
        """Which jackknife replicates leave out part of each stratum."""
        sizes = [min(stratum.stop - stratum.start, JACKKNIFE_GROUPS) for stratum in self._strata]
        return [slice(start, stop) for start, stop in pairwise(np.cumsum([0, *sizes]).tolist())]

    def run(
        self,
        sweeps: Sequence[Sweep],
        *,
        jackknife: bool,
        cores: int | None = None,
        progress: Progress | None = None,
    ) -> list[Floats]:
        """Each sweep's output: a column per bootstrap replicate, then per jackknife replicate."""
        left_out = self.jackknife_strata[-1].stop if jackknife and self._strata else 0
        workers = cores or all_cores()
        blocks = min(_ROWS_PER_TASK // max(self._size, 1), -(-self.replicates // LANES // workers))
        width = max(blocks, 1) * LANES
        tasks = [
            (fill, start // LANES, range(offset, offset + columns)[start : start + width])
            for fill, offset, columns in (
                (self.draw, 0, self.replicates),
                (self.leave_out, self.replicates, left_out),
            )
            for start in range(0, columns, width)
        ]
        outputs = [np.empty((sweep.totals, self.replicates + left_out)) for sweep in sweeps]
        waiting, finished = iter(tasks), count(1)

        def work() -> None:
            memory = _aligned_counts(width // LANES, self._size)
            for fill, first, columns in waiting:
                counts = memory[: -(-len(columns) // LANES)]
                fill(first, counts)
                for sweep, output in zip(sweeps, outputs, strict=True):
                    output[:, columns.start : columns.stop] = sweep(counts)[:, : len(columns)]
                if progress:
                    progress(next(finished) / len(tasks))

        # This thread works too: a small sample is half done before another has started.
        with ThreadPoolExecutor(workers) as pool:
            others = [pool.submit(work) for _ in range(min(workers, len(tasks)) - 1)]
            try:
                work()
            finally:
                list(waiting)  # After Ctrl-C, the others take no further task.
            for other in others:
                other.result()
        return outputs

    @cached_property
    def _groups(self) -> Ints:
        random = np.random.default_rng(self.seed)
        return np.concatenate(
            [
                groups.start + random.permutation(rows.stop - rows.start) % JACKKNIFE_GROUPS
                for rows, groups in zip(self._strata, self.jackknife_strata, strict=True)
            ]
        )


def _aligned_counts(blocks: int, subjects: int) -> kernel.Counts:
    """Counts whose rows start on cache lines; otherwise each row would touch two."""
    memory = np.empty((blocks * subjects + 1) * LANES, np.uint8)
    start = -memory.ctypes.data % LANES
    return memory[start : start + blocks * subjects * LANES].reshape(blocks, subjects, LANES)
