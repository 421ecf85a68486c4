"""Make leaky.csv: a simulated study with the usual leaks planted in it.

Each patient has three images with nearly the same features. The features are pure noise, so no
classifier can do better than chance on new patients. But images, not patients, are split at random,
the features are selected on all rows, and a few images are copied into the test split under new
identifiers. A nearest-neighbour classifier then looks excellent.
"""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

SEED = 1
PATIENTS, IMAGES, FEATURES, SELECTED, COPIES = 100, 3, 1000, 120, 6


def main() -> None:
    random = np.random.default_rng(SEED)
    patient = np.repeat(np.arange(PATIENTS), IMAGES)
    ill = (random.random(PATIENTS) < 0.4)[patient]
    x = random.normal(size=(PATIENTS, FEATURES))[patient]
    x += random.normal(scale=0.8, size=x.shape)
    train = random.random(len(patient)) < 0.6
    day = random.integers(0, 700, PATIENTS)[patient]

    rows = np.append(np.arange(len(patient)), random.choice(np.flatnonzero(train), COPIES, False))
    patient, ill, x, day = patient[rows], ill[rows], x[rows], day[rows]
    train = np.append(train, np.zeros(COPIES, bool))
    names = [f"P{number + 1:03d}" for number in patient]
    names[-1] = names[-1].lower()

    selected = x[:, np.argsort(-np.abs(x[ill].mean(0) - x[~ill].mean(0)))[:SELECTED]]
    distances = np.linalg.norm(selected[:, None] - selected[train], axis=2)
    score = ill[train][np.argsort(distances, axis=1)[:, :5]].mean(axis=1)
    table = {
        "image": [f"IMG{number + 1:04d}" for number in range(len(rows))],
        "patient": names,
        "sha256": [hashlib.sha256(f"image {row}".encode()).hexdigest()[:16] for row in rows],
        "hospital": np.where(patient % 3, "North", "South"),
        "date": np.datetime64("2024-01-01") + day,
        "split": np.where(train, "train", "test"),
        "outcome": np.where(ill, "disease", "healthy"),
        "score": score,
    }
    path = Path(__file__).with_name("leaky.csv")
    pd.DataFrame(table).to_csv(path, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
