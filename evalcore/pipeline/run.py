"""`evalcore run`: plan, let Snakemake make what the cache lacks, and publish."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evalcore.errors import EvalcoreError, Exit, InputError
from evalcore.pipeline.pipeline import Pipeline
from evalcore.pipeline.plan import Options, Plan
from evalcore.pipeline.publishing import Published, publish, started
from evalcore.pipeline.snakemake_call import Call
from evalcore.pipeline.steps import GATE
from evalcore.store.disk import write
from evalcore.store.folder import FAILURE, PLAN_FILE, Folder


def run(
    study_file: Path,
    folder: Folder,
    asked: Options,
    *,
    cores: int | None,
    options: Sequence[str] = (),
) -> Published | str:
    """The outcome or, if the options only ask what Snakemake would do, its answer."""
    call = Call(folder.cache, cores, options) if options else None
    asked = replace(asked, cluster=bool(call and call.cluster))
    if call and call.inspects:
        plan = Plan.of(study_file, folder.path, asked)
        with folder.locked():
            _execute(call, plan, folder)
            return folder.log.read_text("utf-8")
    with started(study_file, folder, asked) as plan:
        pipeline = Pipeline(plan, folder.cache)
        if call or not (pipeline.sift(GATE) and pipeline.sift(pipeline.steps())):
            plan.authored()  # A fault there should not wait for the bootstrap.
            _execute(call or Call(folder.cache, cores, ()), plan, folder)
            pipeline = Pipeline(plan, folder.cache)
            if not pipeline.complete():
                raise EvalcoreError(f"Snakemake stopped short of the report. See {folder.log}.")
        return publish(pipeline, folder)


def _execute(call: Call, plan: Plan, folder: Folder) -> None:
    failure = folder.cache / FAILURE
    failure.unlink(missing_ok=True)
    write(folder.cache / PLAN_FILE, plan.model_dump_json().encode(), folder.cache)
    if call(folder.log):
        return
    # A job that Ctrl-C cancels on a cluster takes itself to have failed.
    interrupted = b"Terminating processes on user request" in folder.log.read_bytes()
    if interrupted or not failure.exists():
        raise EvalcoreError(f"Snakemake failed or was interrupted. See {folder.log}.")
    cause = json.loads(failure.read_bytes())
    if cause["exit"] == Exit.INPUT:
        raise InputError(cause["message"])
    raise EvalcoreError(f"{cause['message']} The details are in {folder.log}.")
