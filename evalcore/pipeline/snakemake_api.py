"""What the Snakefile and the rules call."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError

from evalcore import resources
from evalcore.errors import EvalcoreError, Exit, InputError, listed
from evalcore.pipeline import memory
from evalcore.pipeline.catalogue import catalogue
from evalcore.pipeline.pipeline import Pipeline
from evalcore.pipeline.plan import Plan
from evalcore.pipeline.publishing import publish, started
from evalcore.pipeline.steps import GATE
from evalcore.store.cache import RECEIPT, Entry
from evalcore.store.disk import as_json, write
from evalcore.store.folder import FAILURE, PLAN_FILE, Folder, default_folder


def _study_file(workflow: Any, config: dict[str, Any]) -> Path:
    """Only the path is used: Snakemake's own reading turns `yes` and `2.10` into other things."""
    if not workflow.modifier.is_main_snakefile():
        if "study" not in config:
            raise WorkflowError("Give the evalcore module a study: `config: {'study': PATH}`.")
        return Path(str(config["study"]))
    if unused := set(workflow.config_settings.config) - {"study", "output", "plan"}:
        raise WorkflowError(f"--config cannot set {listed(sorted(unused))}. Edit the study file.")
    files = workflow.overwrite_configfiles
    if len(files) > 1:
        raise WorkflowError("Name one study file; several are not merged.")
    example = resources.EXAMPLES / f"{resources.DEFAULT_EXAMPLE}.yaml"
    return Path(str(config.get("study") or (files[0] if files else example)))


class Flow:
    """What the Snakefile and rules call.

    Under `evalcore run`, the config names a resolved plan in the working folder, and the command
    locks and publishes. Otherwise it names the `study` and optionally the `output` folder, or is
    itself the study. Cluster jobs parse the Snakefile again, so nothing happens until asked for.
    """

    def __init__(self, workflow: Any, config: dict[str, Any], checkpoints: Any) -> None:
        self._workflow = workflow
        self._checkpoints = checkpoints
        self._driven = config.get("plan") == PLAN_FILE
        self._held = ExitStack()
        self._sifted: set[str] = set()
        self._republishing = False
        self._study = _study_file(workflow, config)
        self._folder = Folder(Path(str(config.get("output") or default_folder(self._study))))
        self._cache = Path() if self._driven else self._folder.cache
        if workflow.modifier.is_main_snakefile():
            memory.collect_seldom()
        if {"{", "}"} & set(str(self._cache)):
            raise WorkflowError("Snakemake cannot write to a path with braces. Use `evalcore run`.")

    def output(self, step: str) -> str:
        return str(self._cache / step / "{key}" / RECEIPT)

    def inputs(self, step: str) -> Callable[[Any], list[str]]:
        return lambda _: self._receipts(self._pipeline.needs(step))

    def memory(self, _: Any, attempt: int) -> int:
        """Megabytes for a job on a cluster. Each further attempt asks for more."""
        plan = self._pipeline.plan
        return attempt * (2000 + 30 * sum(source.size for source in plan.data) // 10**6)

    def minutes(self, first: int) -> Callable[..., int]:
        return lambda _, attempt: attempt * first

    def rendered(self, _: Any) -> list[str]:
        """Every output of the run. Which those are is known only once hygiene has run."""
        self._sift(GATE)
        self._checkpoints.hygiene.get(key=self._pipeline.entry("hygiene").key)
        steps = self._pipeline.steps()
        self._sift(steps)
        return self._receipts(steps)

    def published(self, _: Any) -> str:
        """Publishing leaves what is current alone, so every run does it."""
        if self._executing and not self._republishing:
            self._republishing = True
            self._publication.discard()
        return str(self._publication.receipt)

    def run(self, rule: str, key: str, cores: int = 1) -> None:
        with self._reporting(catalogue()[rule].label):
            if not (step := self._pipeline.named(rule, key)):
                raise InputError("The study or its files changed during the run. Run again.")
            self._pipeline.run(step, cores)

    def publish(self) -> None:
        with self._reporting("Publishing"):
            outcome = publish(self._pipeline, self._folder)
        for problem in outcome.problems:
            print(problem, file=sys.stderr)
        if outcome.exit_code != Exit.OK:
            causes = {
                Exit.HYGIENE: "A hygiene check failed",
                Exit.NOT_MET: "A criterion or an audit limit is not met",
            }
            cause = causes.get(outcome.exit_code, "No PDF")
            raise WorkflowError(f"{cause}. See {self._folder.path / 'report.html'}.")
        self._publication.store({})

    @property
    def _publication(self) -> Entry:
        return Entry(self._cache, "publish", self._pipeline.plan.provenance()["run"])

    @property
    def _executing(self) -> bool:
        """False in a job's own process, in a dry run, and when the workflow is only inspected."""
        workflow = self._workflow
        return bool(workflow.is_main_process and workflow.executor_plugin and not workflow.dryrun)

    @cached_property
    def _pipeline(self) -> Pipeline:
        try:
            if self._driven:
                plan = Plan.model_validate_json(Path(PLAN_FILE).read_bytes())
            elif self._executing:
                # A module has no onstart handler. The lock is held until the process ends.
                plan = self._held.enter_context(started(self._study, self._folder))
            else:
                plan = Plan.of(self._study, self._folder.path)
        except EvalcoreError as error:
            # Snakemake would bury the message in a traceback of the input function.
            sys.exit(f"Error: {error}")
        return Pipeline(plan, self._cache)

    def _receipts(self, steps: Sequence[str]) -> list[str]:
        return [str(self._pipeline.entry(step).receipt) for step in steps]

    def _sift(self, steps: Sequence[str]) -> None:
        """Drop damaged entries once, before Snakemake looks at them and before any job runs."""
        if self._executing:
            self._pipeline.sift([step for step in steps if step not in self._sifted])
            self._sifted.update(steps)

    @contextmanager
    def _reporting(self, label: str) -> Iterator[None]:
        """Leave the cause of a failure where the command finds it, on whichever machine it ran."""
        try:
            yield
        except Exception as error:
            known = isinstance(error, EvalcoreError)
            said = error if isinstance(error, OSError) else repr(error)
            cause = {
                "exit": getattr(error, "exit_code", Exit.TOOL),
                "message": str(error) if known else f"{label} failed: {said}.",
            }
            with suppress(OSError):
                write(self._cache / FAILURE, as_json(cause), self._cache)
            if known:
                raise WorkflowError(str(error)) from None
            raise
