import pandas as pd
import pytest

import evalcore
from tests.helpers import check, evaluate, find, scored

COLUMNS = {"case": "id", "subject": "patient", "split": "split"}


def clean():
    """Rows 0 to 59 alternate in class; the first ten are for development."""
    rows = pd.RangeIndex(60)
    frame = pd.DataFrame(
        {"id": rows, "patient": rows // 2, "y": rows % 2, "s": rows % 2 + rows % 5}
    )
    return frame.assign(split=["train"] * 6 + ["tune"] * 4 + ["test"] * 50)


def statuses(results):
    return {each["id"]: each["status"] for each in results["checks"] if each["status"] != "pass"}


def changed(row, **values):
    frame = clean()
    for column, value in values.items():
        frame.loc[row, column] = value
    return frame


def test_clean_data_pass_all_seven_checks():
    results = evaluate(clean(), columns=COLUMNS)
    assert [each["status"] for each in results["checks"]] == ["pass"] * 7


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (changed(10, id=0), {"case_overlap": "fail"}),
        (changed(10, id=8), {"case_overlap": "fail"}),
        (changed(10, patient=4), {"subject_overlap": "fail"}),
        (changed(10, id=12), {"duplicate_cases": "fail"}),
        (changed(10, id=11), {"duplicate_cases": "fail", "label_conflict": "fail"}),
        (changed(0, id=9), {"label_conflict": "fail"}),
        (changed(slice(10, 59), y=0), {"class_counts": "fail"}),
    ],
)
def test_a_failure_leaves_findings_and_no_figures(frame, expected):
    results = evaluate(frame, {"threshold": 2}, columns=COLUMNS)
    assert statuses(results) == expected | {"direction": "not_checked"}
    assert results["estimates"] == results["curves"] == results["confusion"] == []


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (changed(8, id=0, patient=0), {}),
        (changed(3, s=None), {}),
        (changed(13, s=None), {"missing_data": "warn"}),
        (changed(13, y=None), {"missing_data": "warn"}),
        (clean().head(14), {"class_counts": "warn"}),
        (clean().assign(s=lambda frame: -frame.s), {"direction": "warn"}),
        (clean().tail(50), {"case_overlap": "not_checked", "subject_overlap": "not_checked"}),
    ],
)
def test_other_findings_do_not_stop_the_evaluation(frame, expected):
    results = evaluate(frame, columns=COLUMNS)
    assert statuses(results) == expected
    assert find(results, "auc")["estimate"] is not None


def test_overlap_counts_test_subjects_and_names_none():
    frame = scored([1, 2], [0], patient=["p1", "p1", "p2"], split=["train", "test", "test"])
    found = check(
        evaluate(frame, columns={"subject": "patient", "split": "split"}), "subject_overlap"
    )
    assert (found["status"], found["count"], found["total"]) == ("fail", 1, 2)
    assert "p1" not in str(found)
    found = check(evaluate(frame, columns={"split": "split"}), "subject_overlap")
    assert found["status"] == "not_checked"
    assert "columns.subject" in found["message"]


def test_a_waiver_opens_the_gate_for_its_own_check_only():
    frame, waive = changed(10, patient=4), {"subject_overlap": "Agreed."}
    results = evaluate(frame, columns=COLUMNS, waive=waive | {"case_overlap": "Not needed."})
    assert statuses(results) == {"subject_overlap": "waived"}
    assert check(results, "subject_overlap")["waiver"] == "Agreed."
    assert find(results, "auc")["n"] == 50
    assert evaluate(changed(10, patient=4, id=0), columns=COLUMNS, waive=waive)["estimates"] == []


def test_waived_duplicates_add_no_evidence():
    frame = scored([2, 4], [1, 3], id=list("abcd")).loc[[0, 1, 2, 3] * 10]
    results = evaluate(frame, columns={"case": "id"}, waive={"duplicate_cases": "Agreed."})
    assert find(results, "auc")["se"] ** 2 == pytest.approx(1 / 8)


def test_a_misspelt_waiver_is_an_error():
    with pytest.raises(evalcore.InputError, match="Did you mean 'subject_overlap'"):
        evaluate(clean(), waive={"subjects_overlap": "Agreed."})
