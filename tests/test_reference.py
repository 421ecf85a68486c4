"""Public data sets with answers from other tools, through the command.

The data are not part of the project. They are read from the folder that EVALCORE_REFERENCE names.
"""

import json
import math
import os
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from tests.helpers import ROOT, find, limits, run, write_study

REFERENCE = Path(os.environ.get("EVALCORE_REFERENCE", ROOT.parent / "shared" / "reference"))
pytestmark = pytest.mark.skipif(not REFERENCE.is_dir(), reason="the reference data are absent")


def exactly(expected):
    return approx(expected, abs=1e-9, rel=0)


def run_reference(folder, name, classifiers=None, **keys):
    expected = json.loads((REFERENCE / f"{name}.json").read_bytes())
    direction = expected.get("direction", "higher")
    classifiers = classifiers or {
        s: {"score": s, "direction": direction} for s in expected["scores"]
    }
    truth = {"column": expected["truth"], "positive": expected["positive"]}
    keys |= {"data": str(REFERENCE / expected["data"]), "truth": truth, "classifiers": classifiers}
    return run(write_study(folder, None, keys)), expected


def assert_delong(record, expected):
    assert record["estimate"] == exactly(expected["auc"])
    assert record["se"] ** 2 == exactly(expected["delong_var"])
    assert limits(record) == exactly(expected["delong_ci"])


def assert_areas_and_pairs(results, expected):
    for name, values in expected["scores"].items():
        assert_delong(find(results, "auc", name, method="delong"), values)
    for pair, values in expected["paired_delong"].items():
        first, second = pair.split("_minus_")
        record = find(results, "auc", first, versus=second, method="delong")
        found = [record["estimate"], record["se"], record["p"], *limits(record)]
        assert found == exactly([values["difference"], values["se"], values["p"], *values["ci"]])
    if "delong_all_equal" in expected:
        record = find(results, "auc_all_equal", None)
        found = {"chi2": record["estimate"], "df": record["df"], "p": record["p"]}
        assert found == exactly(expected["delong_all_equal"])


def test_asah(tmp_path):
    results, expected = run_reference(tmp_path, "asah", subgroups=["gender"])
    assert_areas_and_pairs(results, expected)
    for name, values in expected["scores"].items():
        precision = values["precision_recall"]["average_precision"]
        assert find(results, "average_precision", name)["estimate"] == exactly(precision)
        [curves] = [each for each in results["curves"] if each["classifier"] == name]
        assert len(curves["roc"]["fpr"]) == values["n_roc_points"]
        for level, within in values["by_gender"].items():
            assert_delong(find(results, "auc", name, level=level, method="delong"), within)


@pytest.mark.parametrize("replicates", [2000, 200_000])
def test_asah_bootstrap(tmp_path, replicates):
    results, expected = run_reference(
        tmp_path, "asah", sampling="enriched", intervals={"replicates": replicates}
    )
    for figure, values in expected["stratified_bootstrap_auc"]["results"].items():
        name, _, versus = figure.partition("_minus_")
        for method in ("percentile", "bca"):
            found = limits(find(results, "auc", name, versus=versus or None, method=method))
            for side, limit in enumerate(values[f"{method}_ci"]):
                noise = values["mc_sd_at_2000"][method][side] * math.sqrt(2000 / replicates)
                assert found[side] == approx(limit, abs=4 * noise + 0.002)


def test_delong1988(tmp_path):
    assert_areas_and_pairs(*run_reference(tmp_path, "delong1988"))


def test_hanley1982(tmp_path):
    results, expected = run_reference(tmp_path, "hanley1982", {"s": {"score": "rating"}})
    assert_delong(find(results, "auc", method="delong"), expected)


def test_fda2007(tmp_path):
    results, expected = run_reference(tmp_path, "fda2007", {"s": {"score": "test_positive"}})
    [table] = results["confusion"]
    assert all(table[cell] == expected[cell] for cell in ("tp", "fn", "fp", "tn"))
    for metric in ("sensitivity", "specificity"):
        record, values = find(results, metric), expected[metric]
        assert (record["numerator"], record["denominator"]) == (values["x"], values["n"])
        assert limits(record) == exactly(values["wilson"])
    for metric in ("lr_positive", "lr_negative"):
        record, values = find(results, metric), expected[metric]
        assert [record["estimate"], *limits(record)] == exactly([values["estimate"], *values["ci"]])


def test_pima_uses_only_the_test_split(tmp_path):
    classifiers = {name: {"score": name, "threshold": 0.3} for name in ("p_full", "p_small")}
    results, expected = run_reference(tmp_path, "pima", classifiers, columns={"split": "split"})
    assert_areas_and_pairs(results, expected)
    for name, values in expected["scores"].items():
        precision = find(results, "average_precision", name)["estimate"]
        assert precision == exactly(values["average_precision"])
        for metric in ("lr_positive", "lr_negative"):
            assert limits(find(results, metric, name)) == exactly(
                values["at_threshold"][metric]["ci"]
            )


def test_bacteria_clustered(tmp_path):
    classifiers = {"p_model": {"score": "p_model"}, "week": {"score": "week", "direction": "lower"}}
    results, expected = run_reference(
        tmp_path, "bacteria_clustered", classifiers, columns={"subject": "patient"}
    )
    for name, values in expected["scores"].items():
        record = find(results, "auc", name, method="obuchowski")
        assert [record["se"], *limits(record)] == exactly(
            [values["obuchowski_se"], *values["obuchowski_ci"]]
        )
    record = find(results, "auc", "p_model", versus="week", method="obuchowski")
    values = expected["p_model_minus_week"]
    assert [record["p"], *limits(record)] == exactly([values["p"], *values["ci"]])


@pytest.mark.parametrize("method", ["clopper_pearson", "jeffreys"])
@pytest.mark.parametrize("level", [0.9, 0.95, 0.99])
def test_proportions(tmp_path, level, method):
    grid = json.loads((REFERENCE / "proportions.json").read_bytes())["intervals"]
    cells = {f"{cell['x']} of {cell['n']}": cell for cell in grid if cell["level"] == level}
    rows = [(name, 1, int(i < cell["x"])) for name, cell in cells.items() for i in range(cell["n"])]
    keys = {
        "truth": "y",
        "classifiers": {"s": {"score": "s"}},
        "subgroups": ["cell"],
        "intervals": {"level": level, "proportion": method},
    }
    frame = pd.DataFrame([*rows, ("negative", 0, 0)], columns=["cell", "y", "s"])
    results = run(write_study(tmp_path, frame, keys))
    assert len(cells) > 10
    for name, cell in cells.items():
        for each in ("wilson", method):
            assert limits(find(results, "sensitivity", level=name, method=each)) == exactly(
                cell[each]
            )
