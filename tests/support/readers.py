"""Simulated reader studies."""

import numpy as np
import pandas as pd

import evalcore
from tests.support.results import find

COLUMNS = {"case": "case", "reader": "reader"}


def find_mean(results, metric, classifier="a", **fields):
    return find(results, metric, classifier, **{"reader": None} | fields)


def readings(readers=4, size=36, seed=0):
    """A row per reader and case, with ratings in modalities a, b and c, and a standalone score."""
    random = np.random.default_rng(seed)
    y = (np.arange(size) % 5 < 2).astype(int)
    hard = random.normal(size=size) + 1.5 * y
    frame = pd.DataFrame({"case": range(size), "y": y, "ai": hard + random.normal(size=size)})
    frame = frame.assign(who=frame.case // 3, w=1 + frame.case % 4, sex=list("FM") * (size // 2))
    rate = lambda noise: np.clip(np.rint(2 + hard + random.normal(0, noise, size)), 1, 5)  # noqa: E731
    return pd.concat(
        frame.assign(reader=f"r{n}", a=rate(0.5 + n / 3), b=rate(1.2), c=rate(0.8))
        for n in range(readers)
    ).reset_index(drop=True)


def reader_plan(names="ab", columns=None, **keys):
    classifiers = {name: {"score": name, "threshold": 3} for name in names}
    keys = {"classifiers": classifiers, "intervals": {"replicates": 100}, **keys}
    return {"truth": "y", "columns": COLUMNS | (columns or {}), **keys}


def evaluate_readers(frame, *args, **keys):
    return evalcore.evaluate(frame, reader_plan(*args, **keys), cores=1)


def nearly_the_same_modalities():
    """Five readers and 50 cases of each class. In `a`, each score changes only a little."""
    random = np.random.default_rng(4)
    frame = pd.DataFrame({"case": range(100), "y": np.arange(100) % 2})
    hard = random.normal(size=100) + 2 * frame.y + 2
    frame = pd.concat(
        frame.assign(reader=f"r{n}", b=hard + random.normal(0, 0.5, 100)) for n in range(5)
    )
    return frame.assign(a=frame.b + random.normal(0, 0.05, 500))


MARGIN = {
    "criteria": [{"classifier": "a", "versus": "b", "metric": "auc", "above": -0.02}],
    "comparison": {"margins": {"auc": 0.02}},
}
