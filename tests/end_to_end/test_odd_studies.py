"""Seeded odd tables under odd plans give a report or an input error, and nothing else."""

import json
import os
import random
import re

import numpy as np
import pandas as pd
import pytest

from evalcore import InputError
from evalcore.pipeline.pipeline import Pipeline
from evalcore.pipeline.plan import Options, Plan
from evalcore.pipeline.steps import GATE
from tests.support.studies import write_study

WORDS = ["a", "B ", "<b>", "=1+1", "$x_1$", "日本", "{{ 7 }}", "", "unknown", "0"]
THRESHOLDS = [0.5, [0, 1], -1e9, {"specificity": 0.9, "split": "train"}, {"sensitivity": 0.99}]
KEYS = {
    "subgroups": [["g"], [{"column": "x", "cuts": [0, 1e9]}], ["g", "h"]],
    "sampling": ["enriched"],
    "prevalence": [1e-6, [0.01, 0.5]],
    "utilities": [{"tp": 1, "fp": -1, "tn": 0, "fn": -1000}],
    "report": [{"extras": ["curve_shape", "convex_hull", "all_comparisons"]}],
    "title": WORDS,
}
CRITERIA = [
    {"classifier": "s", "metric": "auc", "above": 0.5},
    {"classifier": "s", "metric": "auc", "versus": "t", "above": -0.1},
    {"classifier": "t", "metric": "average_precision", "group": "g", "above": 0.1},
]


def odd_table(chance, rows):
    draw = np.random.default_rng(chance.getrandbits(32))

    def scores():
        kinds = [draw.random(rows), draw.integers(0, 2, rows), np.full(rows, 0.5), y, 1 - y]
        kinds += [draw.random(rows).round(1), draw.random(rows) * 1e-300]
        return np.where(draw.random(rows) < chance.choice([0, 0, 0.5]), None, chance.choice(kinds))

    y = (draw.random(rows) < chance.choice([0.05, 0.5, 0.5, 0.95])).astype(int)
    return pd.DataFrame(
        {
            "y": np.where(draw.random(rows) < chance.choice([0, 0.3]), None, y),
            **{"s": scores(), "t": scores(), "x": draw.normal(size=rows), "case": range(rows)},
            **{name: draw.choice(chance.sample(WORDS, 3), rows) for name in "gh"},
            "subject": draw.integers(0, chance.choice([1, 3, 10**6]), rows),
            "weight": draw.choice([0, 1e-3, 1, 1e6], rows),
            "split": draw.choice(["train", "tune", "test", "test"], rows),
            "date": draw.choice(["2024-01-05", "2024-05-05", "2025-12-31"], rows),
            "site": draw.choice(WORDS[:2], rows),
        }
    )


def odd_plan(chance):
    def some(options, share=0.35):
        return {key: chance.choice(of) for key, of in options.items() if chance.random() < share}

    own = {"threshold": THRESHOLDS, "direction": ["lower"], "scale": ["probability", "logit"]}
    roles = {role: [role] for role in ("case", "subject", "weight", "split", "date", "site")}
    keys = {
        "truth": "y",
        "columns": some(roles),
        "classifiers": {name: {"score": name, **some(own, 0.5)} for name in "st"},
        "intervals": {"replicates": 100},
        **some(KEYS),
    }
    if chance.random() < 0.25:
        return keys | {"profile": "audit", "columns": keys["columns"] | {"date": "date"}}
    return keys | some({"criteria": CRITERIA})


#: An enriched audit with a stated prevalence, logits near 0, and a vast calibration ratio.
RARE = [71, 106, 153]


@pytest.mark.parametrize(
    "seed", sorted({*range(int(os.environ.get("EVALCORE_SEEDS", "20"))), *RARE})
)
def test_an_odd_study_is_reported_or_refused(tmp_path, seed):
    chance = random.Random(seed)
    table = odd_table(chance, chance.choice([1, 3, 12, 60, 200]))
    study, out = write_study(tmp_path, table, odd_plan(chance)), tmp_path / "out"
    try:
        pipeline = Pipeline(Plan.of(study, out, Options(pdf=False)), out)
        for step in GATE:
            pipeline.run(step)
        for step in pipeline.steps()[len(GATE) :]:
            pipeline.run(step)
    except InputError as error:
        assert "." in str(error)
        return
    page = pipeline.entry("html").read("report.html").decode()
    assert not re.search(r"[ >(]-?(nan|inf|None(?! of| is now\.))[ <%)]", page)
    for record in json.loads(pipeline.entry("results").read("results.json"))["estimates"]:
        if None not in (record["lower"], record["upper"]):
            assert record["lower"] <= record["upper"]
