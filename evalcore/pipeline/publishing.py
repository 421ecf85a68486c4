"""The start and the end of a run, whether the command or Snakemake drives it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalcore.errors import EvalcoreError, Exit, InputError
from evalcore.history.freeze import mark_run
from evalcore.history.ledger import Ledger
from evalcore.history.runs import record_run
from evalcore.pipeline.origin import note_origin
from evalcore.pipeline.pipeline import Pipeline
from evalcore.pipeline.plan import Options, Plan
from evalcore.results.queries import Results
from evalcore.store.cache import PROBLEM
from evalcore.store.disk import as_json, digest, write
from evalcore.store.folder import BASELINE_RECORD, MANIFEST, PUBLISHED, Folder

MANIFEST_FORMAT = 1


@dataclass(frozen=True)
class Published:
    exit_code: Exit
    results: dict[str, Any]
    #: The published files, relative to the output folder.
    files: list[str]
    problems: list[str]


@contextmanager
def started(study_file: Path, folder: Folder, options: Options | None = None) -> Iterator[Plan]:
    """Hold the folder, with anything that this run supersedes out of the way."""
    try:
        plan = Plan.of(study_file, folder.path, options)
    except EvalcoreError:
        if folder.ours:
            with folder.locked():
                folder.retire_unless(None)
        raise
    for source in (*plan.data, *plan.author_files):
        if folder.ours and folder.would_move(source.path):
            raise InputError(
                f"{source.path} is among a run's outputs, which move. Keep it elsewhere."
            )
    with folder.locked():
        folder.retire_unless(plan.provenance()["run"])
        mark_run(study_file)
        yield plan


def with_manifest(files: dict[str, bytes], provenance: dict[str, Any]) -> dict[str, bytes]:
    public = (name for name in sorted(files) if not name.startswith("private/"))
    listed = {name: digest(files[name]) for name in public}
    return files | {MANIFEST: as_json({"format": MANIFEST_FORMAT, **provenance, "files": listed})}


def publish(pipeline: Pipeline, folder: Folder) -> Published:
    entries = map(pipeline.entry, pipeline.steps())
    problems = [entry.json(PROBLEM) for entry in entries if PROBLEM in entry.digests()]
    results = pipeline.entry("results").json("results.json")
    found = Results(results)
    verdict = Exit.OK if results["passed"] else Exit.NOT_MET if pipeline.passed else Exit.HYGIENE
    exit_code = max([verdict, *(Exit(each["exit"]) for each in problems)])
    if results["passed"] and exit_code != Exit.OK:
        results |= {"passed": False, "unfinished": True}
        pipeline = _unfinished(pipeline, results)
    files = {
        name: entry.read(name)
        for entry in map(pipeline.entry, pipeline.steps())
        for name in entry.digests()
        if name.partition("/")[0] in PUBLISHED
    }
    files = with_manifest(files, pipeline.plan.provenance())
    # The records come first: a result that they lacked would hide a look at the test data.
    if pipeline.passed:
        _record(pipeline, found)
    if (audit := found.audit) and not (
        audit["baseline"]["changed_from"] or found.baseline_maturing
    ):
        write(
            folder.path / BASELINE_RECORD, f"{audit['baseline']['sha256']}\n".encode(), folder.cache
        )
    note_origin(pipeline, folder)
    folder.publish(files)
    return Published(exit_code, results, list(files), [problem["message"] for problem in problems])


def _unfinished(finished: Pipeline, results: dict[str, Any]) -> Pipeline:
    """The run without its PDF, with these results and with pages that give their digest."""
    plan = finished.plan.model_copy(update={"pdf": False, "unfinished": True})
    pipeline, entry = Pipeline(plan, finished.cache), finished.entry("results")
    kept = {name: entry.read(name) for name in entry.digests()}
    pipeline.entry("results").store(kept | {"results.json": as_json(results)})
    steps = pipeline.steps()
    for step in steps[steps.index("results") :]:
        if not pipeline.entry(step).intact():
            pipeline.run(step)
    return pipeline


def _record(pipeline: Pipeline, found: Results) -> None:
    plan = pipeline.plan
    facts = {
        "run": plan.provenance()["run"],
        "inputs": plan.inputs_id,
        "criteria_met": not found.missed if found.criteria else None,
        "files": sorted({source.sha256 for source in plan.test_files}),
        "other_runs": plan.records["other_runs"],
    }
    record_run(plan.study_file, Ledger(plan.ledger), pipeline.entry("hygiene"), facts)
