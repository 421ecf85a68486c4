"""The sentences of page one must be true of the data."""

import numpy as np
import pytest

from evalcore.archive.files.reading import Page
from tests.support.direct import run_directly
from tests.support.studies import plan, scored, write_study


@pytest.fixture
def summary(tmp_path):
    def lead(frame, *names, **keys):
        classifiers = {name: {"score": name, "threshold": 2.5} for name in ("s", *names)}
        run_directly(write_study(tmp_path, frame, plan(classifiers=classifiers, **keys)))
        page = Page.of((tmp_path / "out" / "report.html").read_text("utf-8"))
        return next(block.text for block in page.blocks if "lead" in block.classes)

    return lead


def test_weights_and_missing_scores_are_named_with_the_counts_that_they_qualify(summary):
    frame = scored([2, 4, None], [1, 3], w=[1, 1, 1, 9, 18])
    text = summary(frame, columns={"weight": "w"}, sampling="enriched")
    assert "3 positive (60.0%)" in text
    assert "fixed by design" in text
    assert "prevalence 10.0%" in text
    assert "1 of 2 negative cases that it scored (unweighted counts)" in text


def test_the_worst_case_shown_is_the_largest_fall(summary):
    frame = scored([5, 6], [0, 1, 2, 3, None, None, None], b=[5, None, 0, 1, 2, 3, 0, 1, 2])
    text = summary(frame, "b")
    assert "“b” gave no result for 1 case; its worst-case AUC is 0.500" in text
    assert "missing for one more" in text


def test_a_pair_that_could_not_be_tested_is_not_called_insignificant(summary):
    frame = scored(range(50, 100), range(60), b=np.arange(110) % 7, c=[None] * 50 + [1, 2] * 30)
    text = summary(frame, "b", "c")
    assert "1 of the 1 differences in AUC that could be tested (of three)" in text
    assert "could not be estimated for one" in text
    assert "not significant" not in text


def test_waived_duplicates_are_rows_not_cases(summary):
    frame = scored([2, 4], [1, 3], id=list("abcd")).loc[[0, 1, 2, 3] * 3]
    text = summary(frame, columns={"case": "id"}, waive={"duplicate_cases": "Agreed."})
    assert "12 rows of 4 cases" in text
    assert "may be biased" in text
