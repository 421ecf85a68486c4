"""`evalcore check`: the plan, the input and hygiene, without writing anything."""

from pathlib import Path
from typing import Any

import pandas as pd

from evalcore.analyses.audit import periods
from evalcore.analyses.criteria.claims import claims
from evalcore.analyses.training import refitting
from evalcore.analyses.training.schedule import Schedule
from evalcore.hygiene.checks import offending_rows
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.pipeline import retests, stages
from evalcore.pipeline.compute import matched_seals, read_data
from evalcore.pipeline.plan import Plan


def check(study_file: Path) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    """Results that hold only checks and counts, and the rows at fault."""
    plan = Plan.of(study_file)
    plan.authored()
    data, origins = read_data(plan)
    runs, _ = retests.compared(plan, data)
    verdict, findings = stages.gate(data, plan.study, matched_seals(plan, data), runs)
    parts = []
    if plan.study.audit:
        periods.baseline_name(data, plan.study.audit)
    if verdict["passed"]:
        # No trainer is run, so what needs its scores waits for the run.
        study = plan.study.only(
            [n for n, each in plan.study.classifiers.items() if not each.fitted]
        )
        test = stages.test_set(data, study)
        if len(study.classifiers) == len(plan.study.classifiers):
            for _ in claims(TaskPlanner(test, study), stages.panel(data, test, study)):
                pass  # This finds a fault in a criterion, and no verdict.
        if plan.study.trained or study.training:
            schedule = Schedule(data, plan.study)
            for name in plan.study.trained:
                schedule.request(name, study_file.parent, [0])
            refitting.procedures(schedule, {}, plan.refit_scores)
        parts = [{"estimates": stages.areas(data, test, study)}, stages.readers(data, test, study)]
    results = stages.conclude(plan.study, verdict, parts)
    results["estimates"] = []
    return results, offending_rows(findings, data.cases, origins)
