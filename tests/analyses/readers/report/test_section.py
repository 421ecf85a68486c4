"""The report of a reader study."""

import pandas as pd

import evalcore
from tests.support.commands import command, run
from tests.support.direct import run_here
from tests.support.readers import MARGIN, nearly_the_same_modalities, reader_plan, readings
from tests.support.studies import write_study


def test_report_of_a_study_with_readers_only(tmp_path):
    frame = readings().replace({"reader": {"r0": "<b>x</b>", "r1": "=1+1"}})
    # The first case was read only in the later session.
    later = frame.assign(session=10, a=frame.c)
    frame = pd.concat([frame[frame.case > 0].assign(session=9), later[later.case < 20]])
    keys = reader_plan(columns={"repeat": "session"}, subgroups="sex")
    assert run(write_study(tmp_path, frame, keys)) == evalcore.evaluate(frame, keys)
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>x</b>" not in page
    assert 'id="readers"' in page and 'id="discrimination"' not in page
    assert "'=1+1" in (tmp_path / "out" / "tables" / "readers.csv").read_text("utf-8")


def test_a_verdict_on_the_guarded_limit_is_explained_and_verifies(tmp_path):
    study = write_study(tmp_path, nearly_the_same_modalities(), reader_plan(**MARGIN))
    run_here(study, expect=4)
    page = (tmp_path / "out" / "report.html").read_text()
    assert "‡ The guarded limit" in page
    assert "lacks a result counted against" not in page
    command("verify", tmp_path / "out", "--data", tmp_path / "scores.csv", expect=0)
