"""The runs of the other frozen plans in a study's folder, which share its ledger."""

from pathlib import Path

from evalcore.history import journal
from evalcore.history.journal import Line
from evalcore.study.files import read_bytes


def runs_among(lines: list[Line]) -> list[Line]:
    return [line for line in lines if "splits" in line]


def neighbouring_runs(record: Path) -> list[Line]:
    """Each once, and none that `record` has too, as it does when a record was copied."""
    own = {line["digest"] for line in journal.read(record)}
    paths = (path for path in sorted(record.parent.glob("*.freeze")) if path != record)
    lines = (line for path in filter(_has_runs, paths) for line in runs_among(journal.read(path)))
    return list({line["digest"]: line for line in lines if line["digest"] not in own}.values())


def _has_runs(path: Path) -> bool:
    """Other programs also call their files `.freeze`."""
    return path.is_file() and b'"splits"' in read_bytes(path)
