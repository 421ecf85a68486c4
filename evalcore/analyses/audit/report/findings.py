"""The findings that an audit's author keeps in a table of their own."""

from collections.abc import Iterable
from typing import Any

from evalcore.files.column import Wanted
from evalcore.files.formats import read_file
from evalcore.files.values import text
from evalcore.study.fields import one_line, plain
from evalcore.study.schema import Read

REQUIRED, OPTIONAL = ("finding", "owner", "status"), ("id", "period", "measure", "due")
_CLOSED = (
    "closed",
    "resolved",
    "done",
    "complete",
    "completed",
    "fixed",
    "remediated",
    "withdrawn",
)


def read_findings(content: bytes, name: str) -> list[dict[str, Any]]:
    table = read_file(content, name, Wanted(list(REQUIRED), list(OPTIONAL)), Read())
    cells = {key: list(map(one_line, text(column).to_pylist())) for key, column in table.items()}
    return as_findings(
        dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)
    )


def as_findings(rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Open findings first. Any status that does not say closed leaves a finding open."""
    findings = [
        dict.fromkeys(OPTIONAL, "") | row | {"open": plain(row["status"]) not in _CLOSED}
        for row in rows
    ]
    return sorted(findings, key=lambda finding: not finding["open"])
