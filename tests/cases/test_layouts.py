"""Every layout gives the tables of the plain one, and hides no row and no leak."""

import numpy as np
import pandas as pd
import pytest

import evalcore
from evalcore import InputError
from evalcore.cases.flow import flow_of_cases
from evalcore.hygiene.checks import run_gate
from evalcore.hygiene.finding import Evidence
from tests.support.layouts import DEMO, KEYS, LAYOUTS
from tests.support.results import find
from tests.support.saving import load
from tests.support.studies import plan, scored


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_demo_in_any_layout_gives_the_same_tables(tmp_path, layout):
    expected = load(tmp_path, {"plain": DEMO}, KEYS)[0]
    files, keys = LAYOUTS[layout]
    data = load(tmp_path, files, KEYS | keys)[0]
    pd.testing.assert_frame_equal(data.cases, expected.cases, check_exact=True)
    pd.testing.assert_frame_equal(data.scores, expected.scores, check_exact=True)
    assert data.score("p_size").tolist() == DEMO.p_size.tolist()
    assert not any(source["unmatched"] for source in data.joins)


def failures(data, study):
    return {name for name, f in run_gate(Evidence(study, data)).items() if f.status == "fail"}


def listing(data, *names):
    table = data.cases[["case", "split", "truth"]].assign(**{n: data.score(n) for n in names})
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


def test_files_are_joined_by_case_and_unmatched_rows_are_counted(tmp_path):
    files = {"a": "id,y\na,1\nb,0\nc,0\n", "b": "s;ID\n9;z\n1;b\n2;a\n"}
    data, study = load(tmp_path, files, plan({"file": "b"}, columns={"case": "id"}))
    np.testing.assert_array_equal(data.score("s"), [2, 1, np.nan])
    flow = flow_of_cases(data, study)
    assert [(j["source"], j["rows"], j["unmatched"]) for j in flow["joins"]] == [
        ("data", 3, 0),
        ("classifier", 3, 1),
    ]
    assert flow["unscored"]["s"]["rows"] == 1
    assert "1 of the rows read" in run_gate(Evidence(study, data))["missing_data"].message


APART = plan(truth={"column": "y", "file": "b"}, columns={"case": "id"})


def test_a_case_with_a_truth_and_no_score_is_unscored_and_the_reverse_is_excluded(tmp_path):
    data, _ = load(tmp_path, {"a": "id,s\na,2\nb,1\n", "b": "id,y\nc,1\na,0\n"}, APART)
    expected = [["a", "test", False, 2], ["b", "test", None, 1], ["c", "test", True, None]]
    assert listing(data, "s") == expected


def test_a_leak_that_only_the_truths_file_shows_is_found(tmp_path):
    files = {
        "a": "id,s\na,2\nb,1\nz,0\n",
        "b": "id,y,p,part\na,1,p1,test\nb,0,p2,test\nc,0,p1,train\n",
    }
    keys = APART | {"columns": {"case": "id", "subject": "p", "split": "part"}}
    data, study = load(tmp_path, files, keys)
    assert failures(data, study) == {"subject_overlap"}
    assert [source["unmatched"] for source in data.joins] == [1, 0]


def test_a_case_without_a_fingerprint_is_still_compared_in_other_ways(tmp_path):
    files = {
        "a": "id,s,f\na,2,f1\nb,1,f2\n",
        "b": "id,y,p,part\na,1,p1,test\nb,0,p2,test\nc,0,p1,train\nd,1,p3,train\ne,1,p4,test\n",
    }
    columns = {"case": "id", "subject": "p", "split": "part", "fingerprint": "f"}
    data, study = load(tmp_path, files, APART | {"columns": columns})
    found = run_gate(Evidence(study, data))
    names = ("subject_overlap", "fingerprint_overlap", "duplicate_cases", "label_conflict")
    assert [found[name].status for name in names] == ["fail", "not_checked", "pass", "pass"]
    assert flow_of_cases(data, study)["unscored"]["s"]["rows"] == 1


def test_scores_may_have_the_truths_name_in_another_file(tmp_path):
    files = {"a": "id,y\na,0\nb,1\n", "b": "id,y\na,1\nb,1\n"}
    data, _ = load(tmp_path, files, APART | {"classifiers": {"s": {"score": "y"}}})
    assert listing(data, "s") == [["a", "test", True, 0], ["b", "test", True, 1]]


OWN = plan({"file": "b"}, columns={"case": "id", "split": "part", "subject": "p"})
CASES = "id,y,p,part\na,1,p1,test\nb,0,p2,test\nc,0,p3,train\n"


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ("id,s,y,part\na,1,1,test\nb,0,,test\n", set()),
        ("id,s\na,1\na,2\nb,0\n", {"duplicate_cases"}),
        ("id,s,y\na,1,0\nb,0,0\n", {"duplicate_cases", "label_conflict"}),
        ("id,s,part\na,1,train\nb,0,test\n", {"case_overlap", "subject_overlap"}),
    ],
)
def test_a_classifiers_file_that_contradicts_the_data_fails_the_gate(tmp_path, scores, expected):
    assert failures(*load(tmp_path, {"a": CASES, "b": scores}, OWN)) == expected


TWO = {
    "truth": "y",
    "columns": {"case": "id", "classifier": "m"},
    "classifiers": {"A": {"score": "s"}, "B": {"score": "s", "ratings": ["low", "high"]}},
}
ROWS = "id,m,y,s,g\n1,A,1,50%,x\n1,b,1,high,\n2,a,0,7%,z\n3,C,0,?,z\n"


def test_in_the_long_layout_each_classifier_has_its_own_kind_of_score(tmp_path):
    data, _ = load(tmp_path, {"a": ROWS}, TWO | {"subgroups": "g"})
    assert [row[3:] for row in listing(data, "A", "B")] == [[0.5, 2], [0.07, None], [None, None]]
    assert data.cases["covariate:g"].tolist() == ["x", "z", "z"]
    assert [(j["classifier"], j["rows"]) for j in data.joins] == [("A", 2), ("B", 1), (None, 1)]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("2,B,1,low,z\n", {"duplicate_cases", "label_conflict"}),
        ("1,A,1,60%,x\n", {"duplicate_cases"}),
        ("1,A,1,50%,x\n1,B,1,high,\n", {"duplicate_cases"}),
        ("2,B,,low,z\n", set()),
    ],
)
def test_repeats_in_the_long_layout_reach_the_gate(tmp_path, more, expected):
    assert failures(*load(tmp_path, {"a": ROWS + more}, TWO)) == expected


def test_development_files_need_only_what_the_checks_compare(tmp_path):
    files = {"test.csv": "id,p,y,s,g\na,p1,1,2,x\nb,p2,0,1,x\n", "train.csv": "id,p\nc,p1\n"}
    keys = plan(data={"train": "train.csv", "test": "test.csv"}, subgroups="g")
    data, study = load(tmp_path, files, keys | {"columns": {"case": "id", "subject": "p"}})
    assert failures(data, study) == {"subject_overlap"}
    assert data.cases["covariate:g"].tolist() == ["x", "x", "unknown"]
    assert listing(data, "s")[2] == ["c", "train", None, None]


SPLIT_FILES = plan(data={"train": "a", "test": "b"}, columns={"subject": "p"})
SHARES = {"truth": "y", "classifiers": {"s": {"probabilities": {0: "a", 1: "b"}}}}


@pytest.mark.parametrize(
    ("files", "keys", "message"),
    [
        ({"a": CASES, "b": "id,s\nA,1\nB,0\n"}, OWN, "b, column 'id': no case.*'A', 'B'.*'a'"),
        ({"a": "id,s\n007,1\n", "b": "id,y\n7,1\n"}, APART, "no case is in the data"),
        ({"a": CASES, "b": "id,s,p\na,1,p9\n"}, OWN, r"(?s)a, .*row 2 \('p1'\).*b, .*'p9'"),
        ({"a": CASES, "b": "id,t\na,1\n"}, OWN, "b: there is no column 's'"),
        (
            {"a": "id,s,sites\na,1,x\n", "b": "id,y\na,1\n"},
            APART | {"subgroups": "site"},
            "a: there is no column 'site'. Did you mean 'sites'",
        ),
        (
            {"a": "id,s\na,1\n", "b": "id,y,w\nb,1,1\na,0,\n"},
            APART | {"columns": {"case": "id", "weight": "w"}},
            "b, column 'w': a missing or negative weight in row 3",
        ),
        ({"a": ROWS + "2,B,0,low,y\n"}, TWO | {"subgroups": "g"}, "different values.*row 4.*row 6"),
        ({"a": ROWS + "1,A,1,1%,x\n1,B,1,low,x\n"}, TWO, "cannot be paired"),
        ({"a": ROWS.replace(",b,", ",BB,")}, TWO, "no row is of the classifier 'B'"),
        ({"a": ROWS.replace("high", "hihg")}, TWO, r"unknown rating in row 3 \('hihg'\)"),
        ({"a": "y,s\n1,1\n", "b": "y,s,p\n1,1,x\n"}, SPLIT_FILES, "a: there is no column 'p'"),
        ({"a": "p\nx\n", "b": "y,p\n1,x\n"}, SPLIT_FILES, "b: there is no column 's'"),
        ({"a": "y,s\n1,1\n"}, plan(data={"train": "a", "test": "./a"}), "read twice"),
        (
            {"a": "y,s\n1,x\n0,1", "b": "y,s\n1,z\n"},
            plan(data=["a", "b"]),
            "(?s)a, .*'x'.*b, .*'z'",
        ),
        ({"a": "y,a,b\n1,.2,.8\n0,.5,.4\n"}, SHARES, "do not add up to 1 in row 3"),
        ({"a": "y,a,b\n1,,.8\n"}, SHARES, "do not add up to 1 in row 2"),
        (
            {"a": "y,a,b\nill,.2,.8\n"},
            SHARES | {"truth": {"column": "y", "positive": "ill"}},
            "'0'",
        ),
        ({"a": "y,s\n1,likely\n0,no\n"}, plan(), r"row 2 \('likely'\).*`ratings`"),
    ],
)
def test_faults_are_named(tmp_path, files, keys, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, files, keys)


@pytest.mark.parametrize("seed", range(40))
def test_a_join_agrees_with_a_lookup_whatever_the_order_and_the_gaps(tmp_path, seed):
    random = np.random.default_rng(seed)

    def some(values):
        ids = [0, *random.choice(range(1, 12), random.integers(0, 11), replace=False)]
        return {f"c{n:02}": values() for n in random.permutation(ids)}

    truth = some(lambda: bool(random.integers(2)))
    first, second = some(random.random), some(random.random)
    files = {
        name: pd.DataFrame({"id": list(found), column: list(found.values())})
        for name, column, found in (("a", "s", first), ("b", "y", truth), ("c", "s", second))
    }
    classifiers = {"A": {"score": "s"}, "B": {"score": "s", "file": "c"}}
    data, _ = load(tmp_path, files, APART | {"classifiers": classifiers})
    cases = sorted({*truth, *first})
    expected = [[c, "test", truth.get(c), first.get(c), second.get(c)] for c in cases]
    assert listing(data, "A", "B") == expected
    assert [j["unmatched"] for j in data.joins] == [0, 0, len(second.keys() - cases)]


@pytest.mark.parametrize(
    ("labels", "positive", "calls"),
    [
        ("1 0", None, "Yes no"),
        ("1 0", None, "POS neg"),
        ("ill well", "ill", "y n"),
        ("ill well", "ill", "Ill well"),
        ("Y N", "Y", "positive negative"),
        ("no yes", "no", "no yes"),
    ],
)
def test_a_bare_call_gets_its_table(labels, positive, calls):
    (ill, well), (yes, no) = labels.split(), calls.split()
    frame = pd.DataFrame({"y": [ill] * 3 + [well] * 3, "s": [yes, yes, no, no, no, None]})
    [table] = evalcore.evaluate(frame, plan(truth={"column": "y", "positive": positive}))[
        "confusion"
    ]
    assert [table[cell] for cell in ("tp", "fn", "fp", "tn")] == [2, 1, 0, 2]


def test_ratings_are_ranked_in_the_plans_order_and_not_the_alphabets():
    frame = scored(["possible", "Certain"], ["unlikely", "likely"])
    ratings = ["unlikely", "possible", "likely", "certain"]
    results = evalcore.evaluate(frame, plan({"ratings": ratings, "threshold": "likely"}))
    assert find(results, "auc")["estimate"] == 0.75
    assert [results["confusion"][0][cell] for cell in ("tp", "fp")] == [1, 1]


def test_the_probabilities_of_several_positive_classes_add_up_exactly(tmp_path):
    files = {"a": "y,a,b,c\nA,.1,.7,.2\nB,.3,.5,.2\nC,.33,.33,.33\n"}
    classifiers = {"s": {"probabilities": {"A": "a", "B": "b", "C": "c"}}}
    keys = {"truth": {"column": "y", "positive": ["A", "B"]}, "classifiers": classifiers}
    assert load(tmp_path, files, keys)[0].score("s").tolist() == [0.66, 0.8, 0.8]


@pytest.mark.parametrize("keys", [APART, SPLIT_FILES])
def test_one_data_frame_does_not_stand_for_several_files(keys):
    with pytest.raises(InputError, match="separate files"):
        evalcore.evaluate(scored([1], [0], id=[1, 2], p=[1, 2]), keys)
