"""Freezing a plan, and what later changes make exploratory."""

import copy
import json

import pytest

from evalcore.errors import InputError
from evalcore.history import freeze
from evalcore.history.deviations import deviations
from evalcore.pipeline.plan import Plan
from evalcore.study.load import load_study, parse_study
from tests.support.studies import evaluate, plan, scored, write_study

AUC = {"classifier": "a", "metric": "auc", "above": 0.7}
SENSITIVITY = {"classifier": "b", "metric": "sensitivity", "above": 0.7}
BY_AGE = {"classifier": "a", "metric": "specificity", "group": "age", "above": 0.6}
VERSUS = {"classifier": "a", "versus": "b", "metric": "partial_auc", "above": -0.02}
CRITERIA, ALL = [AUC, SENSITIVITY, BY_AGE, VERSUS], [1, 2, 3, 4]
PLAN = {
    "data": "scores.csv",
    "truth": {"column": "y"},
    "classifiers": {name: {"score": name, "threshold": 1} for name in "ab"},
    "subgroups": [{"column": "age", "cuts": [40]}],
    "criteria": CRITERIA,
}
BASE = scored([2, 4], [1, 3])


def after(edits, **frozen):
    keys = copy.deepcopy(PLAN | frozen)
    for path, value in edits.items():
        *parents, last = path.split(".")
        place = keys
        for parent in parents:
            place = place.setdefault(parent, {})
        place[last] = value
    found = deviations(parse_study(PLAN | frozen, "old"), parse_study(keys, "new"))
    return [f"{each['key']} {each['change']}" for each in found["changes"]], found["exploratory"]


@pytest.mark.parametrize(
    ("edits", "changes", "criteria"),
    [
        ({"title": "T", "date": "2027-01-01", "data": "x.csv", "report.paper": "letter"}, [], []),
        ({"dossier.status": "final", "intervals.seed": 1, "criteria": CRITERIA[::-1]}, [], []),
        ({"intervals.seed": 2}, ["intervals.seed changed"], ALL),
        ({"intervals.level": 0.9}, ["intervals.level changed"], ALL),
        ({"truth.exclude": "unsure"}, ["truth.exclude added"], ALL),
        ({"columns.subject": "patient"}, ["columns.subject added"], ALL),
        ({"acceptance.missing": "excluded"}, ["acceptance changed"], ALL),
        ({"read.encoding": "cp1252"}, ["read.encoding added"], []),
        ({"classifiers.b.threshold": 2}, ["classifiers.b changed"], [2, 4]),
        ({"classifiers.a.version": "2"}, ["classifiers.a changed"], [1, 3, 4]),
        ({"classifiers.a.parameters": 3}, ["classifiers.a changed"], []),
        ({"classifiers.c": {"score": "c"}}, ["classifiers.c added"], []),
        ({"subgroups": [{"column": "age", "cuts": [50]}]}, ["subgroups.age changed"], [3]),
        ({"curve.partial_auc": {"specificity": [0.8, 1]}}, ["curve.partial_auc changed"], [4]),
        ({"comparison.cases": "own"}, ["comparison.cases changed"], [4]),
        ({"criteria": [AUC | {"above": 0.6}, *CRITERIA[1:]]}, ["criteria[1] changed"], [1]),
        ({"criteria": [AUC | {"metric": "ks"}, *CRITERIA]}, ["criteria[1] added"], [1]),
        ({"criteria": [AUC, BY_AGE, VERSUS]}, ["criteria[2] removed"], [1, 2, 3]),
    ],
)
def test_what_a_change_makes_exploratory(edits, changes, criteria):
    found, exploratory = after(edits)
    assert (found, exploratory["criteria"]) == (changes, criteria)


@pytest.mark.parametrize(
    ("criteria", "expected"),
    [
        ([AUC, BY_AGE, SENSITIVITY, VERSUS], [2, 3, 4]),
        ([AUC, BY_AGE, VERSUS], [2, 3]),
        ([AUC, SENSITIVITY], []),
        ([AUC | {"above": 0.5}, *CRITERIA[1:]], ALL),
    ],
)
def test_in_a_fixed_order_a_change_affects_all_that_follows(criteria, expected):
    changes, exploratory = after({"criteria": criteria}, acceptance={"order": "fixed"})
    assert changes
    assert exploratory["criteria"] == expected


def test_exploratory_classifiers_and_subgroups_are_named():
    edits = {"subgroups": [*PLAN["subgroups"], "sex"], "intersections": ["age", "sex"]}
    assert after(edits | {"classifiers.c": {"score": "c"}})[1] == {
        "everything": False,
        "criteria": [],
        "classifiers": ["c"],
        "subgroups": ["sex", "age × sex"],
    }
    assert after({"sampling": "enriched"})[1]["everything"]


def standing(study):
    return freeze.standing(freeze.freezes(study), load_study(study))


def test_an_amendment_binds_only_if_no_result_can_have_been_seen(tmp_path):
    def frozen(threshold):
        return freeze.freeze(write_study(tmp_path, None, plan({"threshold": threshold})))

    study = tmp_path / "study.yaml"
    first, _ = frozen(1)
    assert frozen(1) == (first, False)
    second, _ = frozen(2)
    assert (first["before_data"], second["binding"]) == (True, True)
    assert standing(study)["changes"] == []
    freeze.mark_run(study)  # The data were read, and have been moved away again.
    assert not frozen(3)[0]["binding"]
    assert freeze.freezes(study)[:2] == [first, second]
    assert standing(study)["sha256"] == second["sha256"]
    assert standing(study)["exploratory"]["classifiers"] == ["s"]


def test_an_edited_trainer_is_a_change_of_its_classifier(tmp_path):
    own = {"trainer": "model.py:make", "features": ["x"]}
    keys = plan(classifiers={"s": {"score": "s"}, "t": own}, columns={"split": "split"})
    study, source = write_study(tmp_path, "y,s\n", keys), tmp_path / "model.py"
    source.write_text("def make(): return 1\n")
    freeze.freeze(study)
    assert (Plan.of(study).freeze["changes"], freeze.freeze(study)[1]) == ([], False)
    source.write_text("def make(): return 2\n")
    assert Plan.of(study).freeze["exploratory"]["classifiers"] == ["t"]


def test_only_test_files_count_as_data(tmp_path):
    (tmp_path / "train.csv").write_text("y,s\n")
    keys = plan(data={"train": "train.csv", "test": "test*.csv"})
    assert freeze.freeze(write_study(tmp_path, None, keys, "a.yaml"))[0]["before_data"]
    (tmp_path / "test1.csv").write_text("y,s\n")
    assert not freeze.freeze(write_study(tmp_path, None, keys, "b.yaml"))[0]["before_data"]
    amended = write_study(tmp_path, None, keys | {"sampling": "enriched"}, "a.yaml")
    assert not freeze.freeze(amended)[0]["binding"]


def test_a_record_survives_windows_but_not_an_edit(tmp_path):
    study = write_study(tmp_path, BASE, plan())
    record, path = freeze.freeze(study)[0], freeze.record_of(study)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert freeze.freezes(study) == [record]
    for edit, message in (({"before_data": True}, "line 1"), ({"format": 2}, "newer evalcore")):
        path.write_text(json.dumps(record | edit))
        with pytest.raises(InputError, match=message):
            freeze.freeze(study)
    path.write_text("")
    with pytest.raises(InputError, match="records are lost"):
        freeze.freeze(study)


def test_in_memory_nothing_is_frozen():
    results = evaluate(BASE, criteria={"metric": "auc", "above": 0.5})
    assert (results["freeze"], results["criteria"][0]["prespecified"]) == (None, None)


def test_a_column_that_the_development_files_spell_otherwise_is_pointed_out(tmp_path):
    BASE.assign(**{"Age (years)": 50}).to_csv(tmp_path / "train.csv")
    keys = plan(data={"train": "train.csv", "test": "test.csv"}, subgroups=["Age", "sex"])
    assert freeze.misspelt(write_study(tmp_path, None, keys)) == [
        "No development file has the column 'Age'. Did you mean 'Age (years)'?"
    ]


def test_an_audits_waiver_of_a_period_is_listed_and_moves_no_figure():
    keys = plan(data="scores.csv", audit={}, columns={"period": "quarter"})
    waived = keys | {"audit": {"waive": {"2025Q2": "The feed was off."}}}
    found = deviations(parse_study(keys, "old"), parse_study(waived, "new"))
    assert found["changes"] == [{"key": "audit.waive", "change": "added"}]
    assert not found["exploratory"]["everything"]
