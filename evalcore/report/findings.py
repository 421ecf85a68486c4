"""Findings that an author keeps in a table of their own, for a report to carry forward."""

from collections.abc import Iterable, Mapping
from typing import TypedDict, cast

from evalcore.study.fields import one_line, plain
from evalcore.study.keys import Read

_REQUIRED, _OPTIONAL = ("finding", "owner", "status"), ("id", "period", "measure", "due")
_CLOSED = (
    *("closed", "resolved", "done", "complete", "completed", "fixed", "remediated", "withdrawn"),
)


class KeptFinding(TypedDict):
    id: str
    period: str
    measure: str
    due: str
    finding: str
    owner: str
    status: str
    open: bool


def read_findings(content: bytes, name: str) -> list[KeptFinding]:
    # A run without findings need not load the libraries that read tables.
    from evalcore.files.column import Wanted
    from evalcore.files.formats import read_file
    from evalcore.files.values import text

    table = read_file(content, name, Wanted(list(_REQUIRED), list(_OPTIONAL)), Read())
    cells = {key: list(map(one_line, text(column).to_pylist())) for key, column in table.items()}
    return as_findings(
        dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)
    )


def as_findings(rows: Iterable[Mapping[str, str]]) -> list[KeptFinding]:
    """Open findings first. Any status that does not say closed leaves a finding open."""
    blank = dict.fromkeys(_OPTIONAL, "")
    findings = (
        cast(KeptFinding, {**blank, **row, "open": plain(row["status"]) not in _CLOSED})
        for row in rows
    )
    return sorted(findings, key=lambda finding: not finding["open"])
