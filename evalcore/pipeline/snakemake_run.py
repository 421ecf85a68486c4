"""One study within a Snakemake process: its lock, its plan, and what must be made again.

Snakemake judges by times and by its own records, and does not remake a missing file whose consumer
looks up to date. So evalcore judges by content, and forces the jobs that must run.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from evalcore.errors import InputError
from evalcore.pipeline.pipeline import Pipeline
from evalcore.pipeline.plan import Plan
from evalcore.pipeline.publishing import started
from evalcore.pipeline.upstream import Upstream
from evalcore.store.disk import write
from evalcore.store.folder import PLAN_FILE, Folder
from evalcore.study.dumps import named_files
from evalcore.study.load import load_study


class SnakemakeRun:
    """With no `study`, `evalcore run` has locked the folder, planned, and will publish."""

    def __init__(self, workflow: Any, study: Path | None, folder: Folder) -> None:
        self._workflow, self.study, self.folder = workflow, study, folder
        self.cache = folder.cache if study else Path()
        self._held = ExitStack()
        self._pipeline: Pipeline | None = None
        self._sources_time: int | None = None
        self._ready: dict[str, bool] = {}

    @property
    def executing(self) -> bool:
        """False in a job's own process, in a dry run, and when the workflow is only inspected."""
        workflow = self._workflow
        pretending = workflow.dryrun or workflow.touch or not workflow.executor_plugin
        return bool(workflow.is_main_process and not pretending)

    def marker(self, name: str) -> Path:
        return self.cache / f"{name}.txt"

    def hold(self) -> None:
        """A module has no onstart handler, so the folder is held from the first use to the end."""
        if self.study and self.executing:
            self._held.enter_context(self.folder.locked())

    @property
    def pipeline(self) -> Pipeline:
        if self._pipeline is None:
            self._pipeline, self._ready = Pipeline(self._plan(), self.cache), {}
        return self._pipeline

    def _plan(self) -> Plan:
        if not (self.study and self._workflow.is_main_process):
            return Plan.model_validate_json((self.cache / PLAN_FILE).read_bytes())
        if not self.executing:
            return Plan.of(self.study, self.folder.path)
        with started(self.study, self.folder) as plan:
            write(self.cache / PLAN_FILE, plan.model_dump_json().encode(), self.cache)
        self._workflow.iocache.clear()
        return plan

    def forget_outdated_plan(self) -> None:
        """A checkpoint of the user's can make the sources again after they looked settled."""
        time = self.marker("sources").stat().st_mtime_ns
        if time != self._sources_time:
            self._pipeline, self._sources_time = None, time

    def ready(self, jobs: Sequence[str]) -> bool:
        """Whether the cache held these jobs' outputs when first asked. Damaged ones are dropped."""
        pipeline = self.pipeline
        if new := [job for job in jobs if job not in self._ready]:
            if self.executing:
                intact = pipeline.sift(new)
            else:
                intact = all(pipeline.entry(job).intact() for job in new)
            self._ready |= dict.fromkeys(new, intact)
        return all(self._ready[job] for job in jobs)

    def force(self, marker: str) -> None:
        self._workflow.dag.forcefiles.add(self.marker(marker).as_posix())

    def require(self, marker: str, inputs: Sequence[str]) -> None:
        """Have a checkpoint run if its marker or one of its inputs is absent."""
        absent = not all(Path(each).exists() for each in inputs)
        if absent or not self.marker(marker).exists():
            self.force(marker)
        if absent and self.executing:
            # If the input cannot be made, Snakemake would settle for any later file that exists.
            self.folder.retire_unless(None)
            for name in (marker, "sources", "published"):
                self.marker(name).unlink(missing_ok=True)
            self._workflow.iocache.clear()

    @cached_property
    def upstream(self) -> Upstream:
        """Ask only once every rule has been read."""
        outputs = (output for rule in self._workflow.rules for output in rule.output)
        return Upstream(each for each in outputs if not self._is_own(Path(each)))

    def _is_own(self, output: Path) -> bool:
        return output.is_relative_to(self.cache) or self.folder.would_move(output)

    def sources(self, listed: Sequence[str | Path] | None) -> list[Path]:
        """The study file and the files that it names. `listed` are the module's `inputs`."""
        assert self.study
        try:
            names = named_files(load_study(self.study))
        except InputError:  # It is yet to be made, or planning will report the fault.
            names = []
        home = self.study.parent
        for name in names if listed is None else ():
            self.upstream.refuse_open_glob(name, home)
        named = (path for name in names for path in self.upstream.files(name, home))
        return [self.study, *named, *map(Path, listed or ())]
