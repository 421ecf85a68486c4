"""`evalcore check`: the plan, the input and hygiene, without writing anything."""

from pathlib import Path
from typing import Any

import pandas as pd

from evalcore.pipeline.gate_jobs import checked, divided
from evalcore.pipeline.in_memory import MemoryRun
from evalcore.pipeline.plan import Plan
from evalcore.pipeline.reading import read_data


def check(study_file: Path) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    """Results that hold only checks and counts, and the rows at fault."""
    plan = Plan.of(study_file)
    plan.authored()
    data, origins = read_data(plan)
    verdict, at_fault, _ = checked(plan, data, origins)
    run = MemoryRun(data, plan.study, verdict, plan.materials)
    if not run.passed:
        divided(data, plan.study)  # A run finds the faults in this whatever the verdict.
    return run.results(1, preview=True) | {"estimates": []}, at_fault
