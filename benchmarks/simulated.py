"""Simulated studies of several shapes, and timing a command on them."""

import compileall
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from scipy.special import expit, logit

from evalcore.resources import PACKAGE

SHAPES = (
    *("plain", "heavy ties", "0.1% prevalence", "clusters", "weights"),
    *("12 classifiers", "120 levels", "40 periods", "dossier", "5 readers", "50 refits"),
)
TRAINER = """
class NearestMean:
    def fit(self, x, y):
        self.coef_ = (x[y == 1].mean() - x[y == 0].mean()).to_numpy()

    def decision_function(self, x):
        return x.to_numpy() @ self.coef_
"""


def study(rows: int, shape: str = "plain", classifiers: int = 3) -> tuple[pd.DataFrame, Any]:
    """Probabilities with a threshold each, and two subgroup columns with seven levels in all."""
    random, prevalence = np.random.default_rng(rows), 0.001 if "prevalence" in shape else 0.2
    y = random.permutation(rows) < max(prevalence * rows, 3)
    frame = pd.DataFrame({"id": random.permutation(rows), "y": y.astype(int)})
    names = [f"m{n}" for n in range(12 if shape == "12 classifiers" else classifiers)]
    for name, shift in zip(names, np.linspace(1.5, 0.8, len(names)), strict=True):
        noise = random.normal(size=rows) + shift * (y - 0.5)
        frame[name] = expit(logit(0.2) + shift * noise).round(1 if "ties" in shape else 6)
    frame["sex"] = pd.Categorical.from_codes(random.integers(0, 2, rows), ["F", "M"])
    frame["site"] = random.integers(0, 120 if shape == "120 levels" else 5, rows)
    plan: dict[str, Any] = {
        "data": "scores.csv",
        "truth": "y",
        "columns": {"case": "id"},
        "classifiers": {n: {"score": n, "scale": "probability", "threshold": 0.3} for n in names},
        "subgroups": ["sex", "site"],
    }
    extra = {
        "clusters": ("subject", lambda: random.integers(0, rows // 4, rows)),
        "weights": ("weight", lambda: random.lognormal(size=rows).round(3) + 0.01),
        "40 periods": ("period", lambda: random.integers(1, 41, rows)),
    }
    if shape in extra:
        role, make = extra[shape]
        frame[role], plan["columns"][role] = make(), role
    if shape == "40 periods":
        plan["profile"] = "audit"
    if shape == "dossier":
        plan["prevalence"], plan["utilities"] = 0.02, {"tp": 9, "fp": -1, "tn": 0, "fn": -3}
        plan["report"] = {"extras": ["curve_shape", "convex_hull", "all_comparisons"]}
        plan["criteria"] = [
            {"classifier": "m0", "metric": "sensitivity", "group": "site", "above": 0.01},
            {"classifier": "m0", "versus": names[1:], "metric": "auc", "above": -0.5},
        ]
    if shape == "5 readers":
        frame["id"], frame["reader"] = np.divmod(np.arange(rows), 5)
        frame[["y", "sex", "site"]] = frame.groupby("id")[["y", "sex", "site"]].transform("first")
        frame[names] = (0.7 * frame[names]).add(0.2 * frame["y"], axis=0).round(2)
        plan["columns"]["reader"] = "reader"
    if shape == "50 refits":
        frame["split"], plan["columns"]["split"] = np.resize(["train", "test"], rows), "split"
        plan["classifiers"] = {"fit": {"trainer": "trainer.py:NearestMean", "features": names}}
        plan["training"] = {"methods": ["bootstrap632", "variance"], "replicates": 50}
    return frame, plan


def write(folder: Path, frame: pd.DataFrame, plan: Any) -> None:
    frame.to_csv(folder / "scores.csv", index=False)
    (folder / "trainer.py").write_text(TRAINER)
    (folder / "study.yaml").write_text(yaml.safe_dump(plan, sort_keys=False))


def timed(folder: Path, *arguments: str, python: str = sys.executable) -> tuple[float, float]:
    """Seconds, and peak memory in GiB (on Linux), of Python with these arguments."""
    compileall.compile_dir(PACKAGE, quiet=1)  # As an installation has it.
    start = time.perf_counter()
    with (folder / "said.txt").open("w") as said:
        process = subprocess.Popen([python, *arguments], cwd=folder, stdout=said, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 4):
        sys.exit(f"{arguments} failed:\n{(folder / 'said.txt').read_text()}")
    return time.perf_counter() - start, usage.ru_maxrss / 2**20
