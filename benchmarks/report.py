"""Time whole runs of the command on simulated scores: three classifiers and two subgroups.

Run on an idle machine: python benchmarks/report.py [ROWS ...]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

PLAN = """
title: {title}
data: scores.csv
truth: y
columns: {{case: id}}
classifiers:
  a: {{score: a, threshold: 0.5}}
  b: {{score: b, threshold: 0.5}}
  c: {{score: c, threshold: 0.5}}
subgroups: [sex, site]
"""


def simulate(rows: int, path: Path) -> None:
    random = np.random.default_rng(rows)
    y = (random.random(rows) < 0.2).astype(int)
    frame = pd.DataFrame({"id": random.permutation(rows), "y": y})
    for name, shift in zip("abc", (1.5, 1.2, 0.8), strict=True):
        frame[name] = (random.normal(size=rows) + shift * y).round(6)
    frame["sex"], frame["site"] = (random.choice(list(each), rows) for each in ("FM", "ABCDE"))
    frame.to_csv(path, index=False)


def run(folder: Path, title: str) -> tuple[float, float]:
    """Seconds, and peak memory in GiB (on Linux)."""
    (folder / "study.yaml").write_text(PLAN.format(title=title))
    start = time.perf_counter()
    argv = [sys.executable, "-m", "evalcore", "run", "study.yaml"]
    process = subprocess.Popen(
        argv, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The run failed.")
    return time.perf_counter() - start, usage.ru_maxrss / 2**20


def main() -> None:
    print("| Rows | Full run, s | Peak memory, GiB | New title / full | Unchanged / full |")
    print("|--:|--:|--:|--:|--:|")
    for rows in map(int, sys.argv[1:] or (500, 50_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            simulate(rows, folder / "scores.csv")
            full, memory = run(folder, "First")
            retitled, unchanged = (run(folder, "Second")[0] / full for _ in range(2))
        print(
            f"| {rows:,} | {full:.1f} | {memory:.2f} | {retitled:.2f} | {unchanged:.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
