"""The start and the end of a run, whether the command or Snakemake drives it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalcore.errors import EvalcoreError, Exit, InputError
from evalcore.history.freeze import mark_run, record_of
from evalcore.history.ledger import Ledger
from evalcore.history.runs import record_run
from evalcore.pipeline.analysis import note_names, notes_on
from evalcore.pipeline.origin import note_origin
from evalcore.pipeline.pipeline import Pipeline
from evalcore.pipeline.plan import Options, Plan
from evalcore.store.cache import PROBLEM, Entry
from evalcore.store.disk import as_json, digest, file_digest, key_of, write
from evalcore.store.folder import MANIFEST, PUBLISHED, Folder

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
    problems = [entry.json(PROBLEM) for entry in _entries(pipeline) if PROBLEM in entry.digests()]
    results = pipeline.entry("results").json("results.json")
    verdict = Exit.OK if results["passed"] else Exit.NOT_MET if pipeline.passed else Exit.HYGIENE
    exit_code = max([verdict, *(Exit(each["exit"]) for each in problems)])
    if verdict == Exit.OK and exit_code != Exit.OK:
        pipeline = _unfinished(pipeline)
        results = pipeline.entry("results").json("results.json")
    files = {name: entry.read(name) for entry in _entries(pipeline) for name in _to_publish(entry)}
    files = with_manifest(files, pipeline.plan.provenance())
    # The records come first: a result that they lacked would hide a look at the test data.
    if pipeline.passed:
        _record(pipeline, criteria_met=verdict == Exit.OK if results["criteria"] else None)
    for name, note in notes_on(results).items():
        write(folder.path / name, note, folder.cache)
    note_origin(pipeline, folder)
    folder.publish(files)
    return Published(exit_code, results, list(files), [problem["message"] for problem in problems])


def fingerprint(pipeline: Pipeline, folder: Folder) -> str:
    """A digest of all that `publish` reads and writes. While it stays, publishing does nothing."""
    plan, entries = pipeline.plan, _entries(pipeline)
    names = (*PUBLISHED, *note_names(), *(name for entry in entries for name in _to_publish(entry)))
    written = [record_of(plan.study_file), *(folder.path / name for name in names)]
    made = [entry.digests() for entry in entries]
    return key_of(plan.provenance()["run"], made, list(map(file_digest, written)))


def _entries(pipeline: Pipeline) -> list[Entry]:
    return [pipeline.entry(job) for job in pipeline.steps()]


def _to_publish(entry: Entry) -> list[str]:
    """Those of a job's outputs that go to the output folder."""
    return [name for name in entry.digests() if name.partition("/")[0] in PUBLISHED]


def _unfinished(finished: Pipeline) -> Pipeline:
    """The run without its PDF, with results that say so and pages that give their digest."""
    plan = finished.plan.model_copy(update={"pdf": False, "unfinished": True})
    pipeline = Pipeline(plan, finished.cache)
    for job in pipeline.steps():
        if not pipeline.entry(job).intact():
            pipeline.run(job)
    return pipeline


def _record(pipeline: Pipeline, *, criteria_met: bool | None) -> None:
    plan = pipeline.plan
    facts = {
        "run": plan.provenance()["run"],
        "inputs": plan.inputs_id,
        "criteria_met": criteria_met,
        "files": sorted({source.sha256 for source in plan.test_files}),
        "other_runs": plan.records["other_runs"],
    }
    record_run(plan.study_file, Ledger(plan.ledger), pipeline.entry("hygiene"), facts)
