"""The catalogue of checks, waivers, and the gate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pandas as pd

from evalcore.errors import InputError, suggestion
from evalcore.hygiene import completeness, identity, performance
from evalcore.hygiene.finding import Evidence, Finding, Performance
from evalcore.study.schema import Study

T = TypeVar("T")


@dataclass(frozen=True)
class Check(Generic[T]):
    title: str
    run: Callable[[T], Finding]
    why: str
    remedy: str


GATE: dict[str, Check[Evidence]] = {
    "case_overlap": Check(
        "Cases shared with development",
        identity.case_overlap,
        "A classifier does better on cases that it was built with than on new ones.",
        "Remove these cases from the test split, or develop the classifier again without them.",
    ),
    "subject_overlap": Check(
        "Subjects shared with development",
        identity.subject_overlap,
        "Cases of one subject resemble each other, so a classifier can score well by recognising "
        "the subject.",
        "Split by subject, or remove these subjects from the test split.",
    ),
    "duplicate_cases": Check(
        "Duplicate cases",
        identity.duplicate_cases,
        "A repeated case counts more than once, which shifts estimates and overstates the amount "
        "of evidence.",
        "Keep one row per case. If the identifier is really a subject's, name it in "
        "columns.subject.",
    ),
    "label_conflict": Check(
        "Conflicting labels",
        identity.label_conflict,
        "At least one of the labels is wrong, so a correct call can be counted as an error.",
        "Settle each case's label against the reference standard.",
    ),
    "class_counts": Check(
        "Cases in each class",
        completeness.class_counts,
        "Discrimination cannot be measured without both classes, and the smaller class limits "
        "its precision.",
        "Check truth.positive and the split, and add cases of the smaller class.",
    ),
    "missing_data": Check(
        "Missing labels and scores",
        completeness.missing_data,
        "If the hard cases are the ones left out, the estimates on the rest are too good.",
        "Recover the missing values, or explain why they are missing.",
    ),
}

AFTER_GATE: dict[str, Check[Performance]] = {
    "direction": Check(
        "Direction of scores",
        performance.direction,
        "The scores rank cases worse than chance, as they do when the direction or the positive "
        "label is declared the wrong way round. Direction is never inferred from the data.",
        "Check the classifier's direction and truth.positive against its documentation.",
    ),
}


def run_gate(evidence: Evidence) -> dict[str, Finding]:
    known = [*GATE, *AFTER_GATE]
    for name in evidence.study.waive:
        if name not in known:
            raise InputError(f"waive.{name}: there is no such check. {suggestion(name, known)}")
    return {name: check.run(evidence) for name, check in GATE.items()}


def run_after_gate(study: Study, estimates: list[dict[str, Any]] | None) -> dict[str, Finding]:
    """`estimates` is None when the gate has failed."""
    if estimates is None:
        skipped = Finding("not_checked", "It needs estimates of performance, and none were made.")
        return dict.fromkeys(AFTER_GATE, skipped)
    return {name: check.run(Performance(study, estimates)) for name, check in AFTER_GATE.items()}


def as_records(findings: dict[str, Finding], study: Study) -> list[dict[str, Any]]:
    """The findings as `results.json` holds them, with the plan's waivers applied."""
    records = []
    for name, finding in findings.items():
        check = GATE.get(name) or AFTER_GATE[name]
        at_fault = finding.status in ("fail", "warn")
        waiver = study.waive.get(name) if at_fault else None
        records.append(
            {
                "id": name,
                "title": check.title,
                "status": "waived" if waiver else finding.status,
                "count": finding.count,
                "total": finding.total,
                "message": finding.message,
                "why": check.why if at_fault else None,
                "remedy": check.remedy if at_fault else None,
                "waiver": waiver,
            }
        )
    return records


def offending_rows(
    findings: dict[str, Finding], cases: pd.DataFrame, origins: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """For each finding that has them, the rows at fault and where they are. Never published."""
    shown = [name for name in ("case", "subject", "split", "truth") if cases[name].notna().any()]
    return {
        name: pd.concat([origins[finding.rows], cases.loc[finding.rows, shown]], axis=1)
        for name, finding in findings.items()
        if finding.rows is not None
    }
