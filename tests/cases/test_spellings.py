"""Spellings are merged where they are one thing, and the plan is asked where they may not be."""

import numpy as np
import pandas as pd
import pytest

import evalcore
from evalcore import InputError
from tests.support.direct import run_here
from tests.support.results import find
from tests.support.saving import load
from tests.support.studies import evaluate, plan, scored, write_study

GENOTYPES = ["AA", "Aa", "aa"]
#: Each level has two cases of each class. They are ranked rightly, half rightly, and wrongly.
GENES = scored([3, 4, 1, 4, 1, 2], [1, 2, 2, 3, 3, 4], g=np.tile(np.repeat(GENOTYPES, 2), 2))


def with_levels(values, name="g"):
    return scored(range(len(values)), range(len(values)), **{name: values * 2})


def levels(folder, values, subgroup="g"):
    data, _ = load(folder, {"a": with_levels(values)}, plan(subgroups=subgroup))
    return sorted(data.cases["covariate:g"].unique()), data.written.merged


@pytest.mark.parametrize(
    "values",
    [
        GENOTYPES,
        ["A", "a"],
        ["Female", "female", ""],
        ["AA", "aa", "NA"],
        ["Aa", "aa", "BB"],
        ["Aaa", "AAA", "Baa1"],
        ["AaBb", "aabb", "other"],
        ["A/A", "A/a", "other"],
        ["type Rr", "type rr", "other"],
    ],
)
def test_spellings_that_may_differ_need_exact(tmp_path, values):
    with pytest.raises(InputError, match=r"only in case.*\{column: g, exact: true\}"):
        levels(tmp_path, values)
    found, merged = levels(tmp_path, values, {"column": "g", "exact": True})
    assert (found, merged) == (sorted(value or "unknown" for value in values), [])
    found, merged = levels(tmp_path, values, {"column": "g", "exact": False})
    assert len(found) == len({value.lower() for value in values}) and len(merged) == 1


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        *(("F", "f"), ("Male", "male"), ("Yes", "YES"), ("No", "no"), ("Low", "low"), ("UK", "uk")),
        *(("Site A", "site a"), ("St Mary", "ST MARY"), ("1", "1.0"), ("Stage II", "stage ii")),
        *(("Male", "Male."), ("Male", "\uff2d\uff41\uff4c\uff45")),
    ],
)
def test_words_and_letters_are_merged_and_listed(tmp_path, usual, other):
    found, merged = levels(tmp_path, [usual, usual, other, "z"])
    assert found == [usual, "z"]
    assert merged == [{"column": "g", "level": usual, "spellings": sorted([usual, other])}]


def test_exact_levels_have_their_own_figures_references_and_criteria():
    goal = {"metric": "auc", "group": "g", "above": 0.4}
    results = evaluate(
        GENES.assign(h="x"),
        subgroups=[{"column": "g", "exact": True, "reference": "aa"}, "h"],
        intersections=["g", "h"],
        criteria=[goal | {"level": "aa"}, goal | {"level": "aA"}],
        intervals={"replicates": 100},
    )
    for suffix in ("", " × x"):
        found = [find(results, "auc", level=level + suffix)["estimate"] for level in GENOTYPES]
        assert found == [1, 0.5, 0]
    assert [(each["estimate"], each["met"]) for each in results["criteria"]] == [
        (0, False),
        (None, False),
    ]


@pytest.mark.parametrize(
    ("exact", "message"), [(None, "may be another thing"), (True, "no level 'Aa'")]
)
def test_the_plans_level_is_not_taken_for_another(exact, message):
    with pytest.raises(InputError, match=message):
        group = {"column": "g", "reference": "Aa", "exact": exact}
        evaluate(with_levels(["AA", "BB"]), subgroups=group)


AUDIT = {"columns": {"period": "year"}}


@pytest.mark.parametrize(
    ("keys", "column"),
    [
        ({"columns": {"site": "g"}}, "site"),
        (AUDIT | {"audit": {"grade": "g"}}, "feature:g"),
        (AUDIT | {"audit": {"covariates": "g"}}, "feature:g"),
    ],
)
def test_sites_grades_and_covariates_need_exact_too(tmp_path, keys, column):
    files = {"a": GENES.assign(year=2025)}
    with pytest.raises(InputError, match=r"`read: \{exact: \{g: true\}\}`"):
        load(tmp_path, files, plan(**keys))
    for exact, count in ((True, 3), (False, 1)):
        data, _ = load(tmp_path, files, plan(**keys, read={"exact": {"G": exact}}))
        assert data.cases[column].nunique() == count


def test_a_subgroups_exact_holds_for_its_column_as_the_site(tmp_path):
    keys = plan(columns={"site": "g"}, subgroups={"column": "g", "exact": True})
    assert load(tmp_path, {"a": GENES}, keys)[0].cases["site"].nunique() == 3


def test_readers_need_exact_too(tmp_path):
    frame = pd.concat(scored([2], [1], id=[1, 2], who=name) for name in ("JS", "Js", "AB"))
    keys = plan(columns={"case": "id", "reader": "who"})
    with pytest.raises(InputError, match=r"'JS', 'Js'.*exact: \{who: true"):
        load(tmp_path, {"a": frame}, keys)
    data, _ = load(tmp_path, {"a": frame}, keys | {"read": {"exact": {"who": True}}})
    assert data.scores["reader"].nunique() == 3


def test_classifiers_of_the_long_layout_need_exact_too(tmp_path):
    frame = pd.concat(scored([n], [0], id=[1, 2], m=name) for n, name in enumerate(("RF", "Rf")))
    keys = plan(columns={"case": "id", "classifier": "m"}, classifiers={"Rf": {"score": "s"}})
    with pytest.raises(InputError, match=r"exact: \{m: true"):
        load(tmp_path, {"a": frame}, keys)
    data, _ = load(tmp_path, {"a": frame}, keys | {"read": {"exact": {"m": True}}})
    assert data.score("Rf").tolist() == [1, 0]


def test_true_labels_and_calls_in_their_words_need_exact_too(tmp_path):
    files = {"a": "id,y,s\n1,AA,aa\n2,Aa,Aa\n3,aa,aa\n4,na,AA\n5,aa,NA\n"}
    truth = {"column": "y", "positive": "aa", "negative": ["AA", "Aa"]}
    keys = plan(truth=truth, columns={"case": "id"})
    with pytest.raises(InputError, match=r"exact: \{y: true"):
        load(tmp_path, files, keys)
    data, _ = load(tmp_path, files, keys | {"read": {"exact": {"y": True}}})
    assert data.cases["truth"].tolist() == [False, False, True, pd.NA, True]
    np.testing.assert_array_equal(data.score("s"), [1, 0, 1, 0, np.nan])


def test_ratings_that_differ_only_in_case_need_exact_too(tmp_path):
    files = {"a": "y,s\n0,AA\n0,Aa\n1,aa\n1,B\n"}
    keys = plan({"ratings": [*GENOTYPES, "B"], "threshold": "aa"})
    with pytest.raises(InputError, match=r"exact: \{s: true"):
        load(tmp_path, files, keys)
    data, study = load(tmp_path, files, keys | {"read": {"exact": {"s": True}}})
    assert (data.score("s").tolist(), study.classifiers["s"].threshold) == ([1, 2, 3, 4], [3])
    keys = plan({"ratings": ["AA", "B"]})
    with pytest.raises(InputError, match=r"exact: \{s: true"):
        load(tmp_path, files, keys)
    with pytest.raises(InputError, match="unknown rating in row 3"):
        load(tmp_path, files, keys | {"read": {"exact": {"s": True}}})
    data, _ = load(tmp_path, files, keys | {"read": {"exact": {"s": False}}})
    assert data.score("s").tolist() == [1, 1, 1, 2]


def test_a_rare_value_of_a_covariate_is_not_named(tmp_path):
    values = ["North"] * 10 + ["north", "ann@example.org", "Ann@example.org"]
    keys = plan(**AUDIT, audit={"covariates": "g"}, read={"exact": {"g": False}})
    data, _ = load(tmp_path, {"a": with_levels(values).assign(year=2025)}, keys)
    assert [each["spellings"] for each in data.written.merged] == [["North", "north"], []]


@pytest.mark.parametrize(
    ("exact", "message"), [({"gg": True}, "no column 'gg'"), ({"g": False}, "the opposite")]
)
def test_a_slip_in_read_exact_is_refused(exact, message):
    with pytest.raises(InputError, match=message):
        keys = plan(subgroups={"column": "g", "exact": True}, read={"exact": exact})
        evalcore.evaluate(GENES, keys)


def test_the_report_says_what_was_merged(tmp_path):
    frame = with_levels(["F", "F", "f", "Male", "Male", "male", "MALE"], "sex")
    results = run_here(write_study(tmp_path, frame, plan(subgroups="sex")))
    assert [each["level"] for each in results["flow"]["merged"]] == ["F", "Male"]
    page = " ".join((tmp_path / "out" / "report.html").read_text("utf-8").split())
    assert "“sex”, “f” counts as “F”; “MALE”, “male” count as “Male”." in page
