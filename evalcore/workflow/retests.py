"""A frozen study's data, set against those of its earlier runs."""

from typing import Any

import pandas as pd

from evalcore.data.model import Dataset, from_parquet, to_parquet
from evalcore.hygiene.traces import Trace
from evalcore.workflow.ledger import Ledger
from evalcore.workflow.plan import Plan
from evalcore.workflow.runs import SUMMARY, TRACE
from evalcore.workflow.steps import Files
from evalcore.workflow.storage import as_json


def compared(plan: Plan, data: Dataset) -> tuple[list[dict[str, Any]], Files]:
    """What has changed since each earlier run; and the files from which this one is recorded."""
    if plan.earlier_runs is None or not data.in_test.any():
        return [], {}
    trace, ledger = Trace.of(data, plan.study), Ledger(plan.ledger)

    def rows(name: str | None) -> pd.DataFrame | None:
        return from_parquet(ledger.kept(name)) if name else None

    found = [
        {key: run[key] for key in ("number", "run", "criteria_met")}
        | {key: run["splits"]["test"][key] for key in ("rows", "positives")}
        | {"changes": trace.changes(run, rows(run["trace"]))}
        for run in plan.earlier_runs
    ]
    summary = {"splits": trace.summaries, "open_period": trace.open_period}
    return found, {SUMMARY: as_json(summary), TRACE: to_parquet(trace.rows)}
