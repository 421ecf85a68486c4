"""Checks on identifiers: what is in two splits, or in one twice."""

import numpy as np

from evalcore.data.model import SPLITS, Dataset
from evalcore.hygiene.finding import Evidence, Finding, needs_column, of
from evalcore.stats.arrays import Bools


def case_overlap(evidence: Evidence) -> Finding:
    return _overlap(evidence, "case")


def subject_overlap(evidence: Evidence) -> Finding:
    return _overlap(evidence, "subject")


def _overlap(evidence: Evidence, role: str) -> Finding:
    data = evidence.data
    if not data.has(role):
        return needs_column(role)
    if not evidence.study.columns.split:
        return needs_column("split")
    test, ids = data.in_test, data.cases[role]
    if test.all():
        return Finding("not_checked", "The data hold no training or tuning rows to compare with.")
    codes, distinct = ids.factorize()
    tested, developed = (np.bincount(codes, rows, len(distinct)) > 0 for rows in (test, ~test))
    shared = tested & developed
    count, total = int(shared.sum()), int(tested.sum())
    if not count:
        message = f"None of the {total:,} {role}s in the test split is in training or tuning."
        return Finding("pass", message, 0, total)
    verb = "is" if count == 1 else "are"
    message = f"{of(count, total, f'{role}s in the test split')} {verb} also in training or tuning."
    return Finding("fail", message, count, total, shared[codes])


def duplicate_cases(evidence: Evidence) -> Finding:
    data = evidence.data
    if not data.has("case"):
        return needs_column("case")
    place = data.case_numbers * len(SPLITS) + data.cases["split"].cat.codes.to_numpy()
    rows = np.bincount(place)[place] > 1
    return _cases_at_fault(
        data, rows, "No case appears twice in one split.", "more than one row in the same split"
    )


def label_conflict(evidence: Evidence) -> Finding:
    data = evidence.data
    if not data.has("case"):
        return needs_column("case")
    case = data.case_numbers
    negative = data.cases["truth"].notna().to_numpy() & ~data.positive
    both = (np.bincount(case, data.positive) > 0) & (np.bincount(case, negative) > 0)
    return _cases_at_fault(
        data,
        both[case],
        "No case is labelled both positive and negative.",
        "both a positive and a negative label",
    )


def _cases_at_fault(data: Dataset, rows: Bools, clean: str, fault: str) -> Finding:
    case = data.case_numbers
    count, total = len(np.unique(case[rows])), int(case.max()) + 1
    if not count:
        return Finding("pass", clean, 0, total)
    message = f"{of(count, total, 'cases')} {'has' if count == 1 else 'have'} {fault}."
    return Finding("fail", message, count, total, rows)
