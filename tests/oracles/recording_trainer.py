"""A trainer that writes down which cases each fit was given, so that a test can repeat the fits."""

import json
from pathlib import Path

FEATURES = ["x0", "x1", "x2"]


class NearestMean:
    def fit(self, x, y):
        x = x[FEATURES].to_numpy()
        self.direction = x[y == 1].mean(0) - x[y == 0].mean(0)
        return self

    def decision_function(self, x):
        return (x[FEATURES].to_numpy() * self.direction).sum(1)


class Recording(NearestMean):
    def fit(self, x, y):
        with Path("fits.jsonl").open("a") as log:
            log.write(json.dumps(x.number.astype(int).tolist()) + "\n")
        return super().fit(x, y)
