"""Trainers for training.yaml. Anything that has scikit-learn's `fit` and a way to score will do."""

import numpy as np


class Discriminant:
    """A linear discriminant on the `keep` features whose class means differ most."""

    def __init__(self, keep=4):
        self.keep = keep

    def fit(self, features, truth):
        x = features.to_numpy()
        ill, well = x[truth == 1].mean(0), x[truth == 0].mean(0)
        kept = np.argsort(-np.abs(ill - well) / x.std(0))[: self.keep]
        self.coef_, self.middle_ = np.zeros(x.shape[1]), (ill + well) / 2
        self.coef_[kept] = ((ill - well) / x.var(0))[kept]

    def decision_function(self, features):
        return (features.to_numpy() - self.middle_) @ self.coef_


class Neighbours:
    """The share of positives among the three nearest training cases."""

    def fit(self, features, truth):
        self.x_, self.truth_ = features.to_numpy(), truth

    def predict(self, features):
        distances = np.square(features.to_numpy()[:, None] - self.x_).sum(2)
        return self.truth_[np.argsort(distances, kind="stable")[:, :3]].mean(1)
