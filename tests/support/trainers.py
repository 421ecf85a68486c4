"""Trainers for the tests. They need only NumPy, so that a worker starts quickly."""

import os
import signal
from pathlib import Path

import numpy as np


class Neighbour:
    def fit(self, x, y):
        self.x, self.y = np.asarray(x, float), y

    def predict(self, x):
        return self.y[np.square(np.asarray(x, float)[:, None] - self.x).sum(2).argmin(1)]


class NearestMean:
    """It keeps the `keep` features whose class means differ most."""

    def __init__(self, keep=None):
        self.keep = keep

    def fit(self, x, y):
        x = np.asarray(x, float)
        self.coef_ = x[y == 1].mean(0) - x[y == 0].mean(0)
        self.coef_[np.argsort(-np.abs(self.coef_))[self.keep or x.shape[1] :]] = 0

    def decision_function(self, x):
        return (np.asarray(x, float) * self.coef_).sum(1)


def selecting():
    return NearestMean(keep=10)


class Noisy(NearestMean):
    def decision_function(self, x):
        return super().decision_function(x) + np.random.normal(0, 0.1, len(x))  # noqa: NPY002


class Fragile(NearestMean):
    """It needs the case with the marker 99."""

    def fit(self, x, y):
        if not (np.asarray(x) == 99).any():
            raise ValueError(f"no marker in {Path(__file__).resolve()}: {np.asarray(x)[0]}")
        super().fit(x, y)


class Killed(Noisy):
    """Its cluster job is killed in the middle of a refit, once for each file named `kill`."""

    def fit(self, x, y):
        if x.duplicated().any() and Path("kill").exists():
            Path("kill").unlink()
            os.kill(os.getppid(), signal.SIGKILL)
            os._exit(1)
        super().fit(x, y)


class Recessive:
    """It reads the text of its first feature, and needs a number as its second."""

    def fit(self, x, y):
        self.risk = {word: y[x.iloc[:, 0] == word].mean() for word in x.iloc[:, 0].unique()}

    def predict(self, x):
        return [self.risk[word] + 0.001 * flag for word, flag in x.to_numpy()]


class Unpicklable(NearestMean):
    def __reduce__(self):
        raise ValueError("no pickling")


class Weighing(NearestMean):
    def fit(self, x, y, sample_weight=1):
        super().fit(x.mul(sample_weight, axis=0), y)
