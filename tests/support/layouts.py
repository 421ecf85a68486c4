"""The demo's table in every layout that a study can have."""

import gzip

import numpy as np
import pandas as pd

from evalcore import resources
from tests.support.saving import rows_of, workbook

DEMO = pd.read_csv(resources.EXAMPLES / "wisconsin.csv")
NAMES = ["p_all", "p_size", "p_texture"]
TRUTH = {"column": "diagnosis", "positive": "malignant"}
CASE = {"case": "sample"}
KEYS = {
    "truth": TRUTH,
    "columns": CASE | {"split": "split"},
    "classifiers": {name: {"score": name} for name in NAMES},
    "subgroups": {"column": "symmetry", "cuts": 0.18},
}


def shuffled(frame, seed=0):
    return frame.sample(frac=1, random_state=seed)


def each(make):
    return {"classifiers": {name: make(name) for name in NAMES}}


def long(frame):
    return shuffled(frame.melt(frame.columns.drop(NAMES), var_name="model", value_name="p"))


def per_split(frame):
    return {f"{split}.csv": part.drop(columns="split") for split, part in frame.groupby("split")}


BY_SPLIT = {"data": {s: f"{s}.csv" for s in ("test", "train", "tune")}, "columns": CASE}
LONG = each(lambda name: {"score": "p"})
LAYOUTS = {
    "tsv.gz": ({"a": gzip.compress(DEMO.to_csv(sep="\t").encode("utf-16"))}, {}),
    "semicolons": ({"a": "Export\n\n" + DEMO.to_csv(sep=";", decimal=",")}, {}),
    "parquet": ({"a": DEMO.to_parquet()}, {}),
    "xlsx": ({"a": workbook({"Notes": [["About"]], "Data": rows_of(DEMO)})}, {}),
    "json lines": ({"a": shuffled(DEMO).to_json(orient="records", lines=True)}, {}),
    "a file per classifier": (
        {"a": DEMO.drop(columns=NAMES)}
        | {n: shuffled(DEMO[["sample"]].assign(p=DEMO[n]), at) for at, n in enumerate(NAMES)},
        each(lambda name: {"file": name, "score": "p"}),
    ),
    "the truth apart": (
        {"a": DEMO.drop(columns="diagnosis"), "b": shuffled(DEMO[["sample", "diagnosis"]])},
        {"truth": TRUTH | {"file": "b"}},
    ),
    "the facts with the truth": (
        {"a": DEMO[["sample", *NAMES]], "b": shuffled(DEMO.drop(columns=NAMES))},
        {"truth": TRUTH | {"file": "b"}},
    ),
    "long": ({"a": long(DEMO)}, LONG | {"columns": KEYS["columns"] | {"classifier": "model"}}),
    "a file per split": (per_split(DEMO), BY_SPLIT),
    "long, per split, the truth apart": (
        per_split(long(DEMO).drop(columns="diagnosis")) | {"b": DEMO[["diagnosis", "sample"]]},
        LONG
        | BY_SPLIT
        | {"columns": CASE | {"classifier": "model"}, "truth": TRUTH | {"file": "b"}},
    ),
    "class probabilities": (
        {"a": DEMO.assign(**{f"not {name}": 1 - DEMO[name] for name in NAMES})},
        each(lambda name: {"probabilities": {"benign": f"not {name}", "Malignant": name}}),
    ),
    "several classes": (
        {"a": DEMO.assign(diagnosis=DEMO.diagnosis + np.resize([" A", " B"], len(DEMO)))},
        {
            "truth": TRUTH
            | {"positive": ["malignant A", "malignant B"], "negative": ["benign A", "benign B"]}
        },
    ),
}
