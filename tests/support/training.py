"""Simulated features, and plans that fit a trainer to them."""

import numpy as np
import pandas as pd

import evalcore
from tests.support.paths import TRAINERS
from tests.support.results import find

EVERY = ["bootstrap632", "cross_validation", "jackknife", "learning_curve", "variance"]


def cases(train=80, test=60, features=3, shift=0.7, seed=0):
    random, size = np.random.default_rng(seed), train + test
    y = np.arange(size) % 2
    x = random.normal(size=(size, features)) + shift * y[:, None]
    frame = pd.DataFrame(x, columns=[f"x{n}" for n in range(features)])
    split = ["train"] * train + ["test"] * test
    return frame.assign(y=y, id=[f"c{n:04}" for n in range(size)], split=split)


def trainer_plan(frame, trainer="NearestMean", classifier=None, columns=None, **keys):
    features = [name for name in frame if name.startswith("x")]
    own = {"trainer": f"{TRAINERS}:{trainer}", "features": features, **(classifier or {})}
    return {
        "truth": "y",
        "columns": {"case": "id", "split": "split", **(columns or {})},
        "classifiers": {"s": own},
        "intervals": {"replicates": 100},
        **keys,
    }


def evaluate_trainer(frame, *args, **keys):
    return evalcore.evaluate(frame, trainer_plan(frame, *args, **keys), cores=1)


def estimates(results, *metrics):
    return [find(results, metric)["estimate"] for metric in metrics]
