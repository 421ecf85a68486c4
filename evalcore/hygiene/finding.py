"""What a check is given, and what it returns."""

from dataclasses import dataclass
from typing import Any, Literal

from evalcore.data.model import Dataset
from evalcore.stats.arrays import Bools
from evalcore.study.schema import Study

Status = Literal["pass", "warn", "fail", "waived", "not_checked"]


@dataclass(frozen=True)
class Evidence:
    study: Study
    data: Dataset


@dataclass(frozen=True)
class Performance:
    """What the checks after the gate see."""

    study: Study
    estimates: list[dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Finding:
    """The message is published, so it holds counts and never an identifier."""

    status: Status
    message: str
    count: int | None = None
    total: int | None = None
    #: The rows of `cases` at fault, for the private lists.
    rows: Bools | None = None


def needs_column(role: str) -> Finding:
    return Finding("not_checked", f"The plan names no {role} column (columns.{role}).")


def of(count: int, total: int, things: str) -> str:
    return f"{count:,} of {total:,} {things}"
