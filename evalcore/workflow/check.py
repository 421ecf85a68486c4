"""`evalcore check`: the plan, the input and hygiene, without writing anything."""

from pathlib import Path
from typing import Any

import pandas as pd

from evalcore.analysis.agenda import Agenda
from evalcore.analysis.criteria import claims
from evalcore.analysis.formulas import auc_records
from evalcore.analysis.selection import select
from evalcore.data import periods
from evalcore.hygiene.checks import offending_rows
from evalcore.workflow import stages
from evalcore.workflow.compute import matched_seals, read_data
from evalcore.workflow.plan import Plan


def check(study_file: Path) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    """Results that hold only checks and counts, and the rows at fault."""
    plan = Plan.of(study_file)
    plan.authored()
    data, origins = read_data(plan)
    verdict, findings = stages.gate(data, plan.study, matched_seals(plan, data))
    parts = []
    if plan.study.audit:
        periods.baseline_name(data, plan.study.audit)
    if verdict["passed"]:
        test = select(data, plan.study)
        for _ in claims(Agenda(test, plan.study)):
            pass  # This finds a fault in a criterion, and no verdict.
        parts = [{"estimates": auc_records(test, plan.study)}]
    results = stages.conclude(plan.study, verdict, parts)
    results["estimates"] = []
    return results, offending_rows(findings, data.cases, origins)
