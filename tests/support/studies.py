"""Small tables, plans and study files."""

import numpy as np
import pandas as pd
import yaml

import evalcore
from tests.support.paths import ORACLES

SIMULATED_PLAN = {
    "truth": "truth",
    "columns": {"case": "id"},
    "classifiers": {
        "fine": {"score": "fine", "threshold": 0.5},
        "rating": {"score": "rating", "threshold": [3, 4]},
        "inverse": {"score": "inverse", "direction": "lower", "threshold": -0.3},
    },
}


def simulated():
    return pd.read_csv(ORACLES / "simulated.csv")


def scored(positives, negatives, **columns):
    """A table of `y` and `s` from the scores of each class."""
    y = [1] * len(positives) + [0] * len(negatives)
    return pd.DataFrame({"y": y, "s": [*positives, *negatives], **columns})


def plan(classifier=None, **keys):
    return {"truth": "y", "classifiers": {"s": {"score": "s", **(classifier or {})}}, **keys}


def evaluate(frame, classifier=None, **keys):
    return evalcore.evaluate(frame, plan(classifier, **keys))


def write_study(folder, data, keys, name="study.yaml"):
    """`data` is a table, or the exact text or bytes of a file."""
    folder.mkdir(parents=True, exist_ok=True)
    keys = {"data": "scores.csv", **keys}
    if isinstance(data, pd.DataFrame):
        data = data.to_csv(index=False)
    if data is not None:
        (folder / keys["data"]).write_bytes(data.encode() if isinstance(data, str) else data)
    (folder / name).write_text(yaml.safe_dump(keys, sort_keys=False), "utf-8")
    return folder / name


QUICK = {"intervals": {"replicates": 100}}


#: The example of the FDA's 2007 guidance: 44 of 51, and 168 of 169.
CALLS = scored([1] * 44 + [0] * 7, [1] + [0] * 168)


def three_classifiers(rows=400):
    random = np.random.default_rng(0)
    y = random.random(rows) < 0.4
    noise = random.normal(size=(3, rows))
    scores = {
        name: noise[n] + shift * y
        for n, (name, shift) in enumerate(zip("stu", (2, 1, 2), strict=True))
    }
    return pd.DataFrame(
        {"y": y, **scores, "site": random.choice(["A", "B"], rows), "id": np.arange(rows) // 2}
    )


FOUR_CASES = scored([2, 4], [1, 3])
