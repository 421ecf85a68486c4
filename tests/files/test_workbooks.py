"""Formulas without a result, and small workbooks that would fill the memory."""

import numpy as np
import pytest

from evalcore import InputError
from evalcore.files.formats import read_file
from evalcore.report.findings import read_findings
from evalcore.study.keys import Read
from tests.support.saving import load, with_xml, workbook
from tests.support.studies import plan

ROWS = [["y", "s", "note"], [0, 0.25], [1, 0.5]]
FORMULA = workbook({"a": [*ROWS, [1, "=1/2"]]})


def read(folder, content, **keys):
    return load(folder, {"scores": content}, plan(**keys))[0]


def as_excel_saves(content):
    return with_xml(content, b' fullCalcOnLoad="1"', b"")


def with_results(column, results):
    def edit(sheet):
        for row, result in enumerate(results, 1):
            sheet.write_formula(row, column, "=D1", None, result)

    return workbook({"a": ROWS}, edit)


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (FORMULA, "'s'.* row 4"),
        (as_excel_saves(with_xml(FORMULA, b"</f><v>0</v>", b"</f>")), "'s'.* row 4"),
        (as_excel_saves(with_xml(FORMULA, b"</f><v>0</v>", b"</f><v />")), "'s'.* row 4"),
        (as_excel_saves(with_xml(FORMULA, b"</f><v>0</v>", b"</f><v></v>")), "'s'.* row 4"),
        (with_xml(FORMULA, b"<f>1/2</f>", b'<f t="shared" si="0"/>'), "'s'.* row 4"),
        (with_xml(FORMULA, b' r="B4"', b""), "'s'.* row 4"),
        (with_xml(FORMULA, b'fullCalcOnLoad="1"', b'calcOnSave="0"'), "'s'.* row 4"),
        (as_excel_saves(with_xml(FORMULA, b'appName="xl"', b'appName="Calc"')), "'s'.* row 4"),
        (with_results(1, [0.25, 0]), "'s'.* row 3"),
        (with_results(0, [0, 0]), "'y'.* row 2 and 1 more"),
        (with_xml(workbook({"a": [*ROWS, ["=1", "=2"]]}), b"</f><v>0</v>", b"</f>"), "'y'.* row 4"),
        (workbook({"a": [[], [None, "y", "s"], [None, 1, "=1"]]}), "'s'.* row 3"),
        (workbook({"a": ROWS}, lambda s: s.write_array_formula("A2:B3", "{=D2:E3}")), "'s'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_uncalculated_formula_is_refused(tmp_path, content, place):
    with pytest.raises(InputError, match=f"column {place}.*recalculate"):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "scores"),
    [
        (as_excel_saves(FORMULA), [0.25, 0, 0.5]),
        (with_results(1, [0.125, 0.75]), [0.125, 0.75]),
        (with_results(0, [0, 1]), [0.25, 0.5]),
        (with_results(2, [0, 0]), [0.25, 0.5]),
        (
            with_xml(FORMULA, b'"B4"><f>1/2</f><v>0<', b'"B4" t="str"><f>""</f><v><'),
            [0.25, 0.5, np.nan],
        ),
    ],
    ids=["a true zero", "given scores", "given labels", "an unused column", "empty text"],
)
def test_a_calculated_formula_is_its_result(tmp_path, content, scores):
    np.testing.assert_array_equal(read(tmp_path, content).score("s"), scores)


@pytest.fixture
def unloaded(monkeypatch):
    """The memory is taken when a sheet is loaded, so a refusal must come before that."""
    monkeypatch.delattr("evalcore.files.workbook._headers")


FAR = workbook({"a": ROWS}, lambda sheet: sheet.write("CQ1048576", "x"))


@pytest.mark.usefixtures("unloaded")
@pytest.mark.parametrize(
    "content",
    [
        FAR,
        with_xml(FAR, b'<c r="CQ1048576" t="s">', b"<c t='s' r = 'CQ1048576'>"),
        with_xml(FAR, b'<c r="CQ1048576" t="s">', b"<c/>" * 94 + b'<c t="s">'),
    ],
    ids=["named", "other quotes", "counted"],
)
@pytest.mark.parametrize(
    "reader",
    [lambda content: read_file(content, "a", None, Read()), lambda c: read_findings(c, "a")],
    ids=["data", "findings"],
)
def test_a_far_cell_is_refused_before_its_sheet_is_loaded(content, reader):
    with pytest.raises(InputError, match=r"row 1,048,576 and column CQ.*limit of 5,000,000"):
        reader(content)


@pytest.mark.usefixtures("unloaded")
def test_the_limit_is_for_all_sheets_together(tmp_path):
    content = workbook({str(n): [[1], [None, 2]] for n in range(4)})
    with pytest.raises(InputError, match="limit of 5,000,000"):
        read(tmp_path, with_xml(content, b'r="B2"', b'r="B1000000"'))


@pytest.mark.usefixtures("unloaded")
def test_one_long_text_counts_for_every_cell_that_shows_it(tmp_path):
    with pytest.raises(InputError, match="unpacks to more than"):
        read(tmp_path, workbook({"a": [*ROWS, ["x" * 32_000] * 7000]}))


def test_far_formatting_and_a_far_cell_on_another_sheet_cost_nothing(tmp_path):
    blank = with_xml(workbook({"a": ROWS}), b"</row></sheetData>", b'<c r="XFD999999" s="0"/>$')
    assert len(read(tmp_path, with_xml(blank, b"/>$", b"/></row></sheetData>")).cases) == 2
    content = workbook({"a": ROWS, "b": []}, lambda sheet: sheet.write("CQ1048576", 1))
    assert len(read(tmp_path, content, read={"sheet": "a"}).cases) == 2
