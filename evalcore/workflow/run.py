"""`evalcore run`: plan, let Snakemake make what the cache lacks, and publish."""

import json
from collections.abc import Sequence
from pathlib import Path

from evalcore.errors import EvalcoreError, Exit, InputError
from evalcore.workflow.folder import Folder
from evalcore.workflow.plan import Plan
from evalcore.workflow.publishing import Outcome, publish, started
from evalcore.workflow.steps import FAILURE, GATE, PLAN_FILE, Pipeline
from evalcore.workflow.storage import write


def run(
    study_file: Path, folder: Folder, *, cores: int | None, pdf: bool, options: Sequence[str] = ()
) -> Outcome:
    with started(study_file, folder, pdf=pdf) as plan:
        pipeline = Pipeline(plan, folder.cache)
        if options or not (pipeline.sift(GATE) and pipeline.sift(pipeline.steps())):
            _call_snakemake(plan, folder, cores, options)
            pipeline = Pipeline(plan, folder.cache)
            if not pipeline.complete():
                raise EvalcoreError(
                    f"Snakemake ended before the report was made. See {folder.log}."
                )
        return publish(pipeline, folder)


def dry_run(study_file: Path, folder: Folder, *, pdf: bool, options: Sequence[str]) -> str:
    """What Snakemake would do. The published files stay where they are."""
    plan = Plan.of(study_file, pdf=pdf)
    with folder.locked():
        _call_snakemake(plan, folder, None, options)
        return folder.log.read_text("utf-8")


def _call_snakemake(plan: Plan, folder: Folder, cores: int | None, options: Sequence[str]) -> None:
    # Importing Snakemake takes longer than a whole cached run.
    from evalcore.workflow import engine

    failure = folder.cache / FAILURE
    failure.unlink(missing_ok=True)
    write(folder.cache / PLAN_FILE, plan.model_dump_json().encode(), folder.cache)
    if engine.execute(folder.cache, folder.log, cores, options):
        return
    if not failure.exists():
        raise EvalcoreError(f"Snakemake failed or was interrupted. See {folder.log}.")
    cause = json.loads(failure.read_bytes())
    if cause["exit"] == Exit.INPUT:
        raise InputError(cause["message"])
    raise EvalcoreError(f"{cause['message']} The details are in {folder.log}.")
