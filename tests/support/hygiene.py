"""A table that passes every check, and the checks before the gate."""

import pandas as pd

from evalcore.cases.ingest import ingest
from evalcore.cases.parts import FileTable
from evalcore.files.formats import read_frame
from evalcore.hygiene.checks import run_gate
from evalcore.hygiene.finding import Evidence
from evalcore.study.load import parse_study
from tests.support.studies import plan

COLUMNS = {"case": "id", "subject": "patient", "split": "split"}


def clean():
    """Rows alternate in class: 0 to 29 are for training, 30 to 39 for tuning, 40 to 89 for test."""
    rows = pd.RangeIndex(90)
    return pd.DataFrame(
        {
            "id": [f"c{row}" for row in rows],
            "patient": [f"p{row // 2}" for row in rows],
            "sha": [f"ab{row:04x}" for row in rows],
            "site": ["A"] * 40 + ["B", "C"] * 25,
            "day": pd.date_range("2024-01-01", periods=90).astype(str),
            "split": ["train"] * 30 + ["tune"] * 10 + ["test"] * 50,
            "y": rows % 2,
            "s": rows % 2 + rows % 5,
        }
    )


def evidence(frame, classifier=None, **keys):
    study = parse_study(plan(classifier, data="frame", **keys), "plan")
    data = ingest([FileTable(read_frame(frame, study.needed_columns()))], study)[0]
    return Evidence(study, data, seals=[])


def gate(frame, classifier=None, **keys):
    return run_gate(evidence(frame, classifier, **keys))
