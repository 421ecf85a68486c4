"""Rows that share a fingerprint are one cluster, exactly as if a column named it their subject."""

import shutil

import numpy as np
import pandas as pd
import pytest

from evalcore.archive.verify import verify
from evalcore.history.freeze import freeze
from tests.support.direct import run_directly
from tests.support.paths import STORED
from tests.support.results import find, limits
from tests.support.studies import evaluate, plan, scored, write_study

SCORES = np.random.default_rng(1).normal(size=(2, 15)).round(4)
ONCE = scored(SCORES[0] + 2, SCORES[1], image=[f"image-{n:02}" for n in range(30)])
COPIES = pd.concat([ONCE] * 10, ignore_index=True).assign(id=range(300))
KEYS = {"intervals": {"replicates": 100}, "criteria": [{"metric": "auc", "above": 0.85}]}


def figures(frame, **columns):
    results = evaluate(frame, {"threshold": 1}, columns=columns, **KEYS)
    at = {"threshold": 1}
    return results, [*limits(find(results, "auc")), *limits(find(results, "sensitivity", at=at))]


@pytest.mark.parametrize("others", [{}, {"case": "id"}, {"case": "id", "subject": "person"}])
def test_copies_under_new_identifiers_narrow_no_interval(others):
    results, found = figures(COPIES.assign(person=range(300)), fingerprint="image", **others)
    assert found == pytest.approx(figures(COPIES, subject="image")[1])
    assert results["design"]["cluster"] == "fingerprint"
    assert results["flow"]["clusters"] == {"test": 30}
    assert not results["passed"]


def test_subjects_and_fingerprints_are_joined_in_chains():
    # In each six rows, subjects join 0-1, 2-3 and 4-5, and fingerprints join 1-2 and 3-4.
    rows = np.arange(30)
    frame = ONCE.assign(person=rows // 2, image=rows // 6 * 10 + (rows % 6 + 1) // 2, six=rows // 6)
    results, found = figures(frame, subject="person", fingerprint="image")
    assert results["flow"]["clusters"] == {"test": 5}
    assert found == pytest.approx(figures(frame, subject="six")[1])


@pytest.mark.parametrize(("frame", "columns"), [(ONCE, {}), (COPIES, {"subject": "person"})])
def test_fingerprints_that_join_nothing_change_nothing(frame, columns):
    frame = frame.assign(person=frame.image)
    new, old = figures(frame, fingerprint="image", **columns)[0], figures(frame, **columns)[0]
    assert (new["design"], new["estimates"]) == (old["design"], old["estimates"])


@pytest.mark.parametrize(
    ("frozen", "run", "prespecified"),
    [("image", None, False), ("image", "own", False), (None, "image", False), (None, "own", True)],
)
def test_a_change_of_the_column_after_a_freeze_is_not_free(tmp_path, frozen, run, prespecified):
    freeze(write_study(tmp_path, None, plan(columns={"fingerprint": frozen}, **KEYS)))
    keys = plan(columns={"fingerprint": run}, **KEYS)
    study = write_study(tmp_path, COPIES.assign(own=range(300)), keys)
    assert run_directly(study, pages=False).results["criteria"][0]["prespecified"] is prespecified


def test_the_report_says_so(tmp_path):
    run_directly(write_study(tmp_path, COPIES, plan(columns={"fingerprint": "image"}, **KEYS)))
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "count as one cluster, of which there are 30." in page
    assert "linked by a fingerprint form one cluster." in page
    assert "cases are taken as independent" not in page


def test_an_untouched_seal_of_0_3_0_is_checked_in_part(tmp_path):
    shutil.unpack_archive(STORED / "copies-0.3.0.zip", tmp_path)
    found = verify(tmp_path / "sealed.zip", [tmp_path / "scores.csv"])
    assert found.exit_code == 5
    assert "was Met, and is Not met" in found.verdicts[0]
