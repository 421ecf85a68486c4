"""A study's data, set against those of its earlier runs and of other frozen plans' runs."""

from typing import Any

import pandas as pd

from evalcore.cases.dataset import Dataset, from_parquet, to_parquet
from evalcore.history.ledger import Ledger
from evalcore.history.runs import SUMMARY, TRACE
from evalcore.hygiene.shared_cases import shared
from evalcore.hygiene.traces import Trace, counts_in
from evalcore.pipeline.plan import Plan
from evalcore.pipeline.steps import Files
from evalcore.store.disk import as_json


def compared(plan: Plan, data: Dataset) -> tuple[list[dict[str, Any]], Files]:
    """The findings, and the files from which this run is recorded.

    Those on the plan's own runs have `changes`, and those on other plans' runs have `shared`.
    """
    others = plan.records["other_runs"]
    if (plan.earlier_runs is None and not others) or not data.in_test.any():
        return [], {}
    trace, ledger = Trace.of(data, plan.study), Ledger(plan.ledger)

    def rows(name: str | None) -> pd.DataFrame | None:
        return from_parquet(ledger.kept(name)) if name else None

    found = [
        {key: run[key] for key in ("number", "run", "criteria_met")}
        | counts_in(run["splits"]["test"])
        | {"changes": trace.changes(run, rows(run["trace"]))}
        for run in plan.earlier_runs or ()
    ]
    files = {source.sha256 for source in plan.test_files}
    for run in others:
        theirs = rows(run["trace"])
        common = shared(trace, run, theirs, same_file=not files.isdisjoint(run["files"]))
        if common is None or common["count"]:
            facts = {key: run[key] for key in ("run", "criteria_met", "before_freeze")}
            found.append(facts | {"shared": common, "expected": _expected(trace, run, theirs)})
    if plan.earlier_runs is None:
        return found, {}
    summary = {"splits": trace.summaries, "open_period": trace.open_period, "roles": trace.roles}
    return found, {SUMMARY: as_json(summary), TRACE: to_parquet(trace.rows)}


def _expected(trace: Trace, run: dict[str, Any], rows: pd.DataFrame | None) -> bool:
    """A study in periods may take in another's test set, or add periods to those of another."""
    if not trace.open_period or run["open_period"] == trace.open_period:
        return False
    return not (run["open_period"] and trace.changes(run, rows))
