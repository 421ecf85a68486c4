"""The plan in a report, and the one in a seal, are study files that give the same results."""

import html
import re
import shutil
import zipfile

import pytest
import yaml

from evalcore import resources
from evalcore.archive.seal import seal
from evalcore.report.plan_text import plan_text
from evalcore.study.load import load_study, parse_study
from tests.support.direct import run_directly
from tests.support.paths import ROOT
from tests.support.studies import plan, scored, write_study

ODD = [
    {"truth": {"column": "y", "reference_standard": False}},
    {"truth": {"column": "null", "positive": ["yes", "1.0"], "negative": "~", "exclude": "no"}},
    {"curve": {"specificity": [], "sensitivity": [], "partial_auc": []}},
    {"curve": {"partial_auc": {"sensitivity": [0, 1]}}, "calibration": {"risks": []}},
    {"dossier": {"guidance": [], "signatures": []}},
    {"report": {"extras": ["all_comparisons"]}},
    {"subgroups": [{"column": "a", "exact": False}, {"column": "b", "cuts": 0}]},
    {"subgroups": ["a", "b"], "intersections": ["a", "b"], "read": {"exact": {"a": False}}},
    {"utilities": {"tp": 1, "fp": -1, "tn": 0, "fn": 0}, "intervals": {"seed": 0}},
    {"criteria": {"metric": "gini", "above": 0}, "prevalence": 1e-7},
    {
        "columns": {"date": "d"},
        "audit": {"signatures": [], "maturity_days": 0},
        "date": "2027-01-02",
    },
    {"columns": {"reader": "r", "case": "c"}, "readers": {"effect": "fixed"}},
    {"data": {"train": "a.csv", "test": ["b.csv", "c.csv"]}, "title": "1: a # title " * 12},
    {"classifiers": {"null": {"score": "s", "threshold": [0, "youden"], "parameters": 0}}},
    {"classifiers": {"s": {"score": "s", "threshold": "50%"}}},
    {"classifiers": {"s": {"score": "s", "ratings": [3, 2, 1], "threshold": 3}}},
]


def reread(study, tmp_path):
    (tmp_path / "printed.yaml").write_text(plan_text({"plan": study.model_dump(mode="json")}))
    return load_study(tmp_path / "printed.yaml")


@pytest.mark.parametrize("keys", ODD)
def test_no_key_is_lost_in_print(keys, tmp_path):
    study = parse_study(plan(data="scores.csv") | keys, "the plan")
    assert reread(study, tmp_path).model_dump() == study.model_dump()
    (tmp_path / "plan.yaml").write_text(yaml.safe_dump(study.model_dump(mode="json")))
    assert load_study(tmp_path / "plan.yaml").model_dump() == study.model_dump()


@pytest.mark.parametrize("path", sorted(resources.EXAMPLES.glob("*.yaml")), ids=lambda p: p.stem)
def test_an_example_loses_only_what_its_author_wrote(path, tmp_path):
    study, words = load_study(path), {"report": {"text"}}
    assert reread(study, tmp_path).model_dump(exclude=words) == study.model_dump(exclude=words)


def test_both_plans_rerun_to_the_same_bytes(tmp_path):
    frame = scored(range(5, 15), range(10))
    (tmp_path / "in").mkdir()
    frame.assign(s=frame.s + 0.5).to_csv(tmp_path / "in" / "train.csv", index=False)
    frame.to_csv(tmp_path / "in" / "test [1].csv", index=False)
    shutil.copy(ROOT / "config" / "training_models.py", tmp_path / "in")
    trained = {"trainer": "in/training_models.py:Discriminant", "features": "s", "threshold": 0}
    keys = {
        "data": {"train": "in/train.csv", "test": "in/test*.csv"},
        "truth": {"column": "y", "reference_standard": False},
        "classifiers": {"fit": trained},
        "curve": {"specificity": []},
        "intervals": {"replicates": 100},
    }
    run_directly(write_study(tmp_path, None, keys))
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    with zipfile.ZipFile(seal(tmp_path / "out").bundle) as archive:
        plans = {"sealed": archive.read("plan.yaml").decode()}
    plans["printed"] = html.unescape(re.search("<pre>(.*)</pre>", page, re.DOTALL)[1])
    expected = (tmp_path / "out" / "results.json").read_bytes()
    for name, text in plans.items():
        (tmp_path / f"{name}.yaml").write_text(text, "utf-8")
        run_directly(tmp_path / f"{name}.yaml", pages=False)
        assert (tmp_path / "out" / "results.json").read_bytes() == expected
