"""One number is one identifier however it is stored, and a placeholder is none."""

from decimal import Decimal

import numpy as np
import pytest

from evalcore import InputError
from evalcore.cases.identifiers import identifiers
from evalcore.files.formats import read_arrays
from evalcore.history.ledger import Ledger
from evalcore.hygiene.checks import run_gate
from evalcore.hygiene.finding import Evidence
from tests.support.saving import load
from tests.support.studies import plan, scored

SPELLINGS = [
    *("1000.0", "1000.00", "1000.000000", "1000,00", "1,000", "1,000.00", "1e3", "1E+03", "1e+03"),
    *("1.0E3", "1.00E+03", "1.000000000000000000e+03"),
]
STORED = [1000.0, np.float32(1000), Decimal("1000.00"), Decimal("1000.000000000000000000")]


def read(*values):
    return identifiers([read_arrays({"id": list(values)})["id"]]).tolist()


def beside_seven(value):
    return [value, "7" if isinstance(value, str) else type(value)(7)]


@pytest.mark.parametrize("role", ["case", "subject", "fingerprint"])
@pytest.mark.parametrize("value", SPELLINGS + STORED, ids=repr)
def test_a_number_overlaps_itself_in_any_spelling(tmp_path, value, role):
    files = {
        "a": scored([1], [0], p=beside_seven(value)).to_parquet(),
        "b": scored([2], [1], p=[1000, 1001]),
    }
    keys = plan(data={"train": "a", "test": "b"}, columns={role: "p"})
    data, study = load(tmp_path, files, keys)
    found = run_gate(Evidence(study, data))[f"{role}_overlap"]
    assert (found.status, found.count, found.total) == ("fail", 1, 2)


@pytest.mark.parametrize("value", SPELLINGS + STORED, ids=repr)
def test_a_number_is_joined_to_itself_in_any_spelling(tmp_path, value):
    scores = scored([0.9], [0.1], id=beside_seven(value)).drop(columns="y")
    files = {"a": "id,y\n1000,1\n7,0\n", "b": scores.to_parquet()}
    data, _ = load(tmp_path, files, plan({"file": "b"}, columns={"case": "id"}))
    assert dict(zip(data.cases["case"], data.score("s"), strict=True)) == {"1000": 0.9, "7": 0.1}


@pytest.mark.parametrize(
    ("train", "test", "overlap", "lookalike"),
    [
        (["123456789012", "5"], ["1.23457E+11", "6"], "fail", "warn"),
        (["1,23E+11", "5"], ["123456789012", "6"], "fail", "warn"),
        (["223456789012", "5"], ["1.23457E+11", "6"], "pass", "warn"),
        (["7.10", "8.10"], ["7.10", "7.1"], "fail", "warn"),
        (["7.50", "8.25"], ["7.5", "9.75"], "fail", "pass"),
        (["1,000", "2,000"], ["1,000", "1,001"], "fail", "pass"),
        (["1.234", "5"], ["1234", "6"], "pass", "warn"),
        (["007", "5"], ["7", "6"], "pass", "warn"),
    ],
)
def test_what_may_be_one_subject_is_noticed(tmp_path, train, test, overlap, lookalike):
    files = {"a": scored([1], [0], p=train), "b": scored([2], [1], p=test)}
    keys = plan(data={"train": "a", "test": "b"}, columns={"subject": "p"})
    data, study = load(tmp_path, files, keys)
    found = run_gate(Evidence(study, data))
    assert [found[each].status for each in ("subject_overlap", "lookalike_ids")] == [
        overlap,
        lookalike,
    ]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["7.50", "8.00", "-3.00"], ["7.5", "8", "-3"]),
        ([Decimal("0E-10"), Decimal("7.5000000000")], ["0", "7.5"]),
        ([1e15, 0.5], ["1000000000000000", "0.5"]),
        (["1,000", "12,000"], ["1", "12"]),
        (["1e+05", "1.2e+07", "1.23456789012E+11"], ["100000", "12000000", "123456789012"]),
    ],
)
def test_numbers_are_written_out(values, expected):
    assert read(*values) == expected


@pytest.mark.parametrize(
    "values",
    [
        ["007", "7", "0"],
        ["7.1", "7.10", "7.100"],
        ["1E3", "10E2", "1F3"],
        ["12e45678", "1e999", "1.23E+11"],
        ["x", "ND", "Nina", "東京", "none1", "#12"],
        ["-1", "-1", "-2"],
        ["-1", "0", "1"],
    ],
)
def test_other_identifiers_stay_as_they_are(values):
    assert read(*values) == values


@pytest.mark.parametrize(
    "word",
    [
        *(".", "-", "--", "—", "?", "???", "None", "unknown", "UNK", "(blank)", "N.A.", "n/k"),
        *("Not recorded", "missing", "#REF!", "#DIV/0!", "NaT", "\\N", "xxx", "-1", "-999.0"),
    ],
)
@pytest.mark.parametrize("role", ["case", "subject", "fingerprint"])
def test_a_placeholder_is_a_missing_identifier(tmp_path, word, role):
    frame = scored([2, 4], [1, 3], p=["1", word, "2", word])
    with pytest.raises(InputError, match=r"a missing identifier in row 3 .*row 5"):
        load(tmp_path, {"a": frame}, plan(columns={role: "p"}))


@pytest.mark.parametrize("spelling", ["1000", *SPELLINGS[1:]])
def test_a_ledger_that_holds_a_number_as_its_file_spelt_it_still_matches(tmp_path, spelling):
    ledger = Ledger(tmp_path)
    facts = {"seal": 1, "date": None, "run": "", "criteria_met": None, "inputs": []}
    line = ledger.keep({"case": [spelling, "p1", "5"]}) | facts
    [found] = ledger.match([line], {"case": ["1000", "p1", "6"]}, set())
    assert found["shared"] == {"case": {"count": 2, "total": 3}}
