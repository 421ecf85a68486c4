"""Simulate submission.csv. Run in this folder: python make_submission.py"""

import hashlib

import numpy as np
import pandas as pd
from scipy.special import expit

random = np.random.default_rng(5)
#: Patients, sites, and the first and last day of each split.
SPLITS = {
    "train": (520, ["North", "Harbour"], "2023-01-02", "2024-06-28"),
    "tune": (200, ["North", "Harbour"], "2024-07-01", "2024-12-20"),
    "test": (760, ["Valley", "Central", "Lakeside"], "2025-03-03", "2026-02-27"),
}

patients = pd.concat(
    pd.DataFrame(
        {
            "split": split,
            "site": random.choice(sites, size),
            "date": random.choice(pd.date_range(first, last), size),
        }
    )
    for split, (size, sites, first, last) in SPLITS.items()
).reset_index(drop=True)
size = len(patients)
patients["patient"] = [f"P{number:04d}" for number in random.permutation(size) + 1]
patients["sex"] = random.choice(["Female", "Male"], size)
patients["age"] = random.normal(60, 14, size).clip(18, 95).round().astype(int)
patients["ill"] = random.random(size) < 0.3
patients["effect"] = random.normal(size=size)

images = patients.loc[patients.index.repeat(random.choice([1, 2, 3], size, p=[0.5, 0.35, 0.15]))]
rows = len(images)
noise = np.sqrt(0.4) * images["effect"].to_numpy() + np.sqrt(0.6) * random.normal(size=rows)
ill = images["ill"].to_numpy()
# The device's classes are 2.6 standard deviations apart, and its probabilities are calibrated.
device = expit(np.log(0.3 / 0.7) + 2.6 * (noise + 2.6 * (ill - 0.5))).round(5).astype(object)
predicate = 50 + 10 * (0.6 * noise + 0.8 * random.normal(size=rows) + 2.1 * (ill - 0.5))
tested, luck = images["split"].to_numpy() == "test", random.random((2, rows))
device[tested & (luck[0] < 0.02) & (np.abs(noise + 2.6 * (ill - 0.5)) < 1)] = "equivocal"
device[tested & (luck[0] > 0.996)] = "error"
finding = np.where(ill, "pneumothorax", "normal").astype(object)
finding[tested & (luck[1] < 0.008)] = "unreadable"

names = [f"I{number:04d}" for number in range(1, rows + 1)]
images.assign(
    image=names,
    sha=[hashlib.sha256(name.encode()).hexdigest()[:16] for name in names],
    finding=finding,
    device=device,
    predicate=predicate.round(1),
)[
    [
        "image",
        "patient",
        "split",
        "site",
        "date",
        "sha",
        "sex",
        "age",
        "finding",
        "device",
        "predicate",
    ]
].to_csv("submission.csv", index=False)
