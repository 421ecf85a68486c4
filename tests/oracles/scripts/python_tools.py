"""The answers of scikit-learn, dcurves and irrCAC. This does not use evalcore."""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
from dcurves import dca
from irrCAC.raw import CAC
from sklearn.calibration import calibration_curve


def answer(study, package, call, where, expected, among="estimates", tolerance=1e-8):
    source = f"{package} {version(package)}: {call}"
    line = {"study": study, "list": among, "where": where, "expected": expected}
    return json.dumps(line | {"tolerance": tolerance, "source": source}) + "\n"


def binned_errors(cases):
    tool = "plain", "scikit-learn", "calibration_curve"
    for metric, strategy, edges in (
        ("ece", "uniform", np.linspace(0, 1, 11)),
        ("ece_equal_count", "quantile", np.quantile(cases.new, np.linspace(0, 1, 11))),
    ):
        observed, predicted = calibration_curve(
            cases.truth, cases.new, n_bins=10, strategy=strategy
        )
        sizes = pd.cut(cases.new, edges, include_lowest=True).value_counts(sort=False)
        error = np.average(np.abs(observed - predicted), weights=sizes)
        where = {"metric": metric, "method": "bound", "classifier": "new"}
        yield answer(*tool, where, {"estimate": error})
    deciles = {"observed": observed.tolist(), "predicted": predicted.tolist()}
    expected = {f"calibration_bins.{name}": values for name, values in deciles.items()}
    yield answer(*tool, {"classifier": "new"}, expected, "curves")


def net_benefits(cases):
    # Each risk, with its place among those of the plotted curve.
    for risk, place in ((0.05, 31), (0.2, 46), (0.5, 76), (0.7, 96)):
        found = dca(cases, "truth", ["new"], thresholds=[risk]).set_index("model").net_benefit
        where = {"metric": "net_benefit", "method": "score", "classifier": "new"}
        at = {"at": {"risk": risk}}
        yield answer("plain", "dcurves", "dca", where | at, {"estimate": found["new"]})
        plotted = {"risk": risk, "net_benefit": found["new"], "all_positive": found["all"]}
        expected = {f"net_benefit.{name}.{place}": value for name, value in plotted.items()}
        yield answer("plain", "dcurves", "dca", {"classifier": "new"}, expected, "curves")


def kappas(readings):
    ratings = readings[readings.session == 1].pivot(index="case", columns="reader", values="aided")
    calls = CAC((ratings >= 3).astype(int), digits=12).conger()["est"]
    graded = CAC(ratings, weights="quadratic", digits=12).conger()["est"]
    for metric, method, value in (
        ("reader_agreement", "score", calls["pa"]),
        ("kappa", "jackknife", calls["coefficient_value"]),
        ("weighted_kappa", "jackknife", graded["coefficient_value"]),
    ):
        where = {"metric": metric, "method": method, "classifier": "aided"}
        yield answer("readers, jackknife", "irrCAC", "conger", where, {"estimate": value})


cases, readings = (pd.read_csv(f"../data/{name}.csv") for name in ("cases", "readings"))
lines = [*binned_errors(cases), *net_benefits(cases)]
Path("../answers/binary_python.jsonl").write_text("".join(lines))
Path("../answers/readers_python.jsonl").write_text("".join(kappas(readings)))
