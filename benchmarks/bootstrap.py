"""Time a percentile bootstrap of the AUC beside its peers, on simulated scores.

Run on an idle machine: python benchmarks/bootstrap.py [CASES ...]
pROC is included when R and that package are installed.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import evalcore
from evalcore.inference.arrays import Bools, Floats

REPLICATES = 2000
#: A slow peer runs about this many cases times replicates, and its time is scaled up.
SLOW_WORK = 10_000_000


def ours(truth: Bools, score: Floats, replicates: int, cores: int | None = None) -> Floats:
    """The whole call, from unsorted arrays to limits. Like its peers, it draws within class."""
    result = evalcore.auc(
        truth, score, method="percentile", sampling="enriched", replicates=replicates, cores=cores
    )
    return np.array([result.lower, result.upper])


def numpy_loop(truth: Bools, score: Floats, replicates: int) -> Floats:
    """Both classes sorted once; then two draws, a cumulative sum and a dot product each time."""
    random = np.random.default_rng(1)
    positives, negatives = np.sort(score[truth]), np.sort(score[~truth])
    m, n = len(positives), len(negatives)
    below, running, areas = np.searchsorted(negatives, positives), np.zeros(n + 1, int), []
    for _ in range(replicates):
        drawn = np.bincount(random.integers(0, m, m), minlength=m)
        np.cumsum(np.bincount(random.integers(0, n, n), minlength=n), out=running[1:])
        areas.append(drawn @ running[below] / (m * n))
    return np.quantile(areas, [0.025, 0.975])


def sklearn_loop(truth: Bools, score: Floats, replicates: int) -> Floats:
    random, classes = np.random.default_rng(1), [np.flatnonzero(rows) for rows in (truth, ~truth)]
    areas = []
    for _ in range(replicates):
        rows = np.concatenate([random.choice(rows, len(rows)) for rows in classes])
        areas.append(roc_auc_score(truth[rows], score[rows]))
    return np.quantile(areas, [0.025, 0.975])


def proc_seconds(truth: Bools, score: Floats, replicates: int) -> float | None:
    """R's own timing of ci.auc alone, without starting R, reading the file or making the curve."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "d.txt"), np.column_stack([truth, score]))
        script = (
            "d <- read.table('d.txt'); r <- pROC::roc(d$V1, d$V2, direction = '<', quiet = TRUE);"
            f"cat(system.time(pROC::ci.auc(r, method = 'bootstrap', boot.n = {replicates},"
            "progress = 'none'))[['elapsed']])"
        )
        done = subprocess.run(["Rscript", "-e", script], cwd=folder, capture_output=True, text=True)
    return float(done.stdout) if done.returncode == 0 else None


def best_of(times: int, work: Callable[[], Floats]) -> tuple[float, Floats]:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        limits = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), limits


def row(cases: int) -> str:
    random = np.random.default_rng(cases)
    truth = random.random(cases) < 0.3
    score = random.normal(size=cases) + 1.2 * truth
    times = max(100_000 // cases, 5)  # A few timings of a few milliseconds say little.
    seconds, limits = best_of(times, lambda: ours(truth, score, REPLICATES))
    one_core, _ = best_of(times, lambda: ours(truth, score, REPLICATES, cores=1))
    loop, theirs = best_of(times, lambda: numpy_loop(truth, score, REPLICATES))
    if np.abs(limits - theirs).max() > 0.1 * np.ptp(theirs):
        sys.exit(f"The limits differ: {limits} and {theirs}")
    few = min(max(SLOW_WORK // cases, 20), REPLICATES)
    slow = best_of(1, lambda: sklearn_loop(truth, score, few))[0], proc_seconds(truth, score, few)
    ratios = [f"{each * REPLICATES / few / seconds:,.0f}" if each else "absent" for each in slow]
    cells = [f"{cases:,}", f"{seconds:.3f}", f"{loop / seconds:.1f}", f"{loop / one_core:.1f}"]
    return f"| {' | '.join([*cells, *ratios])} |"


def main() -> None:
    print("Each peer's column is its time divided by evalcore's.\n")
    loops = "NumPy loop | NumPy loop, evalcore on one core | scikit-learn loop"
    print(f"| Cases | evalcore, s | {loops} | pROC |")
    print("|--:|--:|--:|--:|--:|--:|")
    for cases in map(int, sys.argv[1:] or (1000, 3000, 100_000, 1_000_000)):
        print(row(cases), flush=True)


if __name__ == "__main__":
    main()
