"""A stand-in for your training code: a linear score, fitted to simulated patients."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

PATIENTS = 600


def simulated() -> pd.DataFrame:
    """Disease raises two markers. The third column is noise."""
    random = np.random.default_rng(1)
    disease = random.integers(2, size=PATIENTS)
    return pd.DataFrame(
        {
            "patient": [f"P{number:03}" for number in range(PATIENTS)],
            "split": np.repeat(["train", "test"], PATIENTS // 2),
            "disease": disease,
            "marker_a": random.normal(1.5 * disease),
            "marker_b": random.normal(1.2 * disease),
            "noise": random.normal(size=PATIENTS),
        }
    )


def train(settings: str, model: str, scores: str, log: str) -> None:
    """Weigh each feature by the difference between the classes' means in the train split."""
    features = json.loads(Path(settings).read_text())["features"]
    patients = simulated()
    means = patients[patients.split == "train"].groupby("disease")[features].mean()
    weights = means.loc[1] - means.loc[0]
    weights.to_json(model)
    patients["score"] = (patients[features] * weights).sum(axis=1).round(6)
    patients[["patient", "split", "disease", "score"]].to_csv(scores, index=False)
    Path(log).write_text(f"Fitted on {', '.join(features)}.\n")
