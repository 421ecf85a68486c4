"""What the Snakefile and the rules call."""

import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any

from snakemake.exceptions import IncompleteCheckpointException, WorkflowError
from snakemake.io import local, report

from evalcore import resources
from evalcore.errors import EvalcoreError, Exit, InputError, listed
from evalcore.pipeline import downstream, home, memory
from evalcore.pipeline.catalogue import catalogue
from evalcore.pipeline.publishing import fingerprint, publish
from evalcore.pipeline.snakemake_run import SnakemakeRun
from evalcore.pipeline.steps import GATE, Step, kind
from evalcore.store.cache import RECEIPT
from evalcore.store.disk import as_json, write
from evalcore.store.folder import FAILURE, PLAN_FILE, PUBLISHED, Folder, default_folder

#: Gives a rule's inputs from its wildcards.
Inputs = Callable[[Any], list[str]]

_KEY = "{key,[0-9a-f]+}"
_CAUSES = {
    Exit.HYGIENE: "A hygiene check failed",
    Exit.NOT_MET: "A criterion or a limit is not met",
}

# Each `use rule` reads the Snakefile again, and all must share one lock and one plan.
_RUNS: dict[tuple[int, Path, str], SnakemakeRun] = {}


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


def _final(path: Path | str) -> str:
    """A path to which neither a module's prefix nor a default storage is added."""
    return local(path.as_posix() if isinstance(path, Path) else path)


def _input_function(method: Callable[..., Sequence[str]]) -> Callable[..., list[str]]:
    """Ends the process on any error: Snakemake would drop the rule, and pass on an old report."""

    @wraps(method)
    def guarded(flow: "RuleSupport", *arguments: Any) -> list[str]:
        if not flow.workflow.is_main_process:  # A job finds its inputs through the plan.
            return []
        try:
            flow.state.hold()
            return list(method(flow, *arguments))
        except Exception as error:
            if isinstance(error, IncompleteCheckpointException) or not flow.state.study:
                raise
            known = isinstance(error, EvalcoreError | OSError)
            # Once jobs have started, Snakemake would not show the message of a SystemExit.
            print(f"Error: {error}" if known else traceback.format_exc(), file=sys.stderr)
            sys.exit(1)

    return guarded


class RuleSupport:
    """The paths, inputs, resources and actions of the rules.

    Under `evalcore run`, the config names a resolved plan in the working folder. Otherwise it names
    the `study`, and perhaps the `output` folder and further `inputs`, or is itself the study.
    Cluster jobs read the Snakefile again, so nothing happens until it is asked for.
    """

    def __init__(self, workflow: Any, config: dict[str, Any], checkpoints: Any) -> None:
        self.workflow, self._checkpoints = workflow, checkpoints
        study, listed_inputs = _study_file(workflow, config), config.get("inputs")
        self._listed = [listed_inputs] if isinstance(listed_inputs, str | Path) else listed_inputs
        output = Path(str(config.get("output") or default_folder(study))).as_posix()
        output = workflow.modifier.path_modifier.replace_prefix(output)
        if config.get("plan") == PLAN_FILE:
            self.state = SnakemakeRun(workflow, None, Folder(Path(output)))
        else:
            new = SnakemakeRun(workflow, study, Folder(Path(output)))
            self.state = _RUNS.setdefault((id(workflow), study, output), new)
            if self.state is new:
                downstream.guard(workflow, new.folder)
        if {"{", "}"} & set(str(self.state.cache)):
            raise WorkflowError("Snakemake cannot write to a path with braces. Use `evalcore run`.")
        home.stand_in()
        if workflow.modifier.is_main_snakefile():
            memory.collect_seldom()

    # Which rules there are, and what they make.

    def steps(self, stage: str) -> list[Step]:
        return [step for step in catalogue().values() if step.stage == stage]

    def outputs(self, step: str) -> list[str]:
        return [self._in_entry(step, name) for name in _files_of(step)]

    def log(self, step: str) -> str:
        return self._in_entry(step, "job.log")

    def _in_entry(self, step: str, name: str) -> str:
        instance = f"{{{step},[^/]+}}-" if catalogue()[step].several else ""
        return _final(self.state.cache / step / f"{instance}{_KEY}" / name)

    def marker(self, name: str) -> str:
        return _final(self.state.marker(name))

    def marker_log(self, name: str) -> str:
        return _final(self.state.marker(name).with_suffix(".log"))

    @property
    def report_names(self) -> list[str]:
        """What may be published, other than folders."""
        return [name for name in PUBLISHED if Path(name).suffix]

    def published(self, name: str) -> str:
        return _final(self.state.folder.path / name)

    # What they read.

    @_input_function
    def study_file(self, _: Any) -> list[str]:
        assert self.state.study
        return self._required("study", [self.state.study])

    @_input_function
    def study_made(self, _: Any) -> list[str]:
        """Nothing, unless another rule makes the study file."""
        if not (self.state.study and self.state.upstream.made_as(self.state.study)):
            return []
        self._checkpoints.study.get()
        return [self.marker("study")]

    @_input_function
    def sources(self, _: Any) -> list[str]:
        return self._required("sources", self.state.sources(self._listed))

    def _required(self, marker: str, paths: Iterable[Path]) -> list[str]:
        inputs = self.state.upstream.inputs(paths)
        self.state.require(marker, inputs)
        return list(map(_final, inputs))

    @_input_function
    def data(self, _: Any) -> list[str]:
        """Under `evalcore run` there are none, so that no name of a user's reaches Snakemake."""
        if not self.state.study:
            return []
        paths = (source.path for source in self.state.pipeline.plan.data)
        return [self.marker("sources"), *map(_final, self.state.upstream.inputs(paths))]

    def needs(self, step: str) -> Inputs:
        return lambda wildcards: self._needs(step, wildcards)

    @_input_function
    def _needs(self, step: str, wildcards: Any) -> list[str]:
        entry = "-".join(filter(None, (wildcards.get(step), wildcards.key)))
        job = self.state.pipeline.named(step, entry)
        return self._outputs_of(self.state.pipeline.needs(job) if job else [])

    @_input_function
    def rendered(self, _: Any) -> list[str]:
        """Every output of the run. Which those are is known only once hygiene has run."""
        state = self.state
        if state.study and any(map(state.upstream.made_as, state.sources(self._listed))):
            self._checkpoints.sources.get()
            state.forget_outdated_plan()
        if not state.ready(GATE):
            state.force("published")
        self._checkpoints.hygiene.get(key=state.pipeline.entry("hygiene").key)
        jobs = state.pipeline.steps()
        if not (state.ready(jobs) and self._is_published()):
            state.force("published")
        return list(map(_for_snakemakes_report, self._outputs_of(jobs)))

    def _is_published(self) -> bool:
        marker = self.state.marker("published")
        return marker.is_file() and marker.read_bytes() == self._fingerprint()

    def _fingerprint(self) -> bytes:
        return f"{fingerprint(self.state.pipeline, self.state.folder)}\n".encode()

    def _outputs_of(self, jobs: Sequence[str]) -> list[str]:
        entry = self.state.pipeline.entry
        return [_final(entry(job).folder / name) for job in jobs for name in _files_of(kind(job))]

    # What they ask of a cluster. Each further attempt asks for more.

    def threads(self, step: str) -> int:
        with suppress(WorkflowError):  # Without --cores, the workflow can still be inspected.
            return int(self.workflow.cores) if catalogue()[step].parallel else 1
        return 1

    def memory(self, _: Any, attempt: int) -> int:
        """In megabytes."""
        data = self.state.pipeline.plan.data
        return attempt * (2000 + 30 * sum(source.size for source in data) // 10**6)

    def minutes(self, step: str) -> Callable[..., int]:
        return lambda _, attempt: attempt * catalogue()[step].minutes

    # What they do.

    def list_inputs(self, inputs: Sequence[str], marker: str, log: str) -> None:
        with self._logged("Listing the sources", log):
            write(Path(marker), "".join(f"{each}\n" for each in inputs).encode(), self.state.cache)

    def run(self, outputs: Sequence[str], log: str, cores: int = 1) -> None:
        """Do the job that makes these outputs."""
        step, entry = Path(outputs[-1]).parent.parts[-2:]
        with self._logged(catalogue()[step].label, log):
            if not (job := self.state.pipeline.named(step, entry)):
                raise InputError("The study or its files changed during the run. Run again.")
            self.state.pipeline.run(job, cores)

    def publish(self, log: str) -> None:
        state = self.state
        with self._logged("Publishing", log):
            outcome = publish(state.pipeline, state.folder)
            for problem in outcome.problems:
                print(problem, file=sys.stderr)
            if outcome.exit_code != Exit.OK:
                cause = _CAUSES.get(outcome.exit_code, "No PDF")
                raise EvalcoreError(f"{cause}. See {state.folder.path / 'report.html'}.")
            write(state.marker("published"), self._fingerprint(), state.cache)

    @contextmanager
    def _logged(self, label: str, log: str) -> Iterator[None]:
        """Leave the cause of a failure where the command finds it, on whichever machine it ran."""
        start, cache = time.monotonic(), self.state.cache
        try:
            yield
            Path(log).write_text(f"{label}: done in {time.monotonic() - start:.2f} s.\n", "utf-8")
        except Exception as error:
            known = isinstance(error, EvalcoreError)
            said = error if isinstance(error, OSError) else repr(error)
            message = str(error) if known else f"{label} failed: {said}."
            cause = {"exit": getattr(error, "exit_code", Exit.TOOL), "message": message}
            with suppress(OSError):
                write(cache / FAILURE, as_json(cause), cache)
                details = f"{message}\n" if known else f"{message}\n{traceback.format_exc()}"
                write(Path(log), details.encode(errors="replace"), cache)
            if known:
                raise WorkflowError(message) from None
            raise


def _files_of(step: str) -> list[str]:
    return [*catalogue()[step].outputs, RECEIPT]


def _for_snakemakes_report(path: str) -> str:
    """`--report` would fail on a file that is marked for it and has yet to be made."""
    shown = Path(path).name in PUBLISHED and Path(path).exists()
    return report(path, category="Evaluation") if shown else path
