"""A plan's steps: which there are, which the cache holds, and running one."""

import importlib
import logging
import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from evalcore.analyses.training.fitting.code import state_of
from evalcore.pipeline import memory
from evalcore.pipeline.keys import depends_on
from evalcore.pipeline.plan import Plan
from evalcore.pipeline.steps import ANALYSES, GATE, STEPS, kind, label
from evalcore.store.cache import LOOKED, Entry
from evalcore.store.disk import key_of

#: Carries a step's label, and as `share` how much of it is done, or None once it has finished.
PROGRESS = logging.getLogger("evalcore.progress")

#: A job of the bootstrap sweeps up to this many rows times views times replicates: about a minute.
_SWEPT_PER_JOB = 20_000_000_000
_MOST_JOBS = 500
_FITS = ("fit", "refit")

# Importing packages with circular imports from two threads at once can deadlock.
_IMPORTS = threading.Lock()


class Pipeline:
    """A plan and its cache. Questions about steps after hygiene need hygiene to have run."""

    def __init__(self, plan: Plan, cache: Path) -> None:
        self.plan = plan
        self.cache = cache
        self._entries: dict[str, Entry] = {}

    @property
    def passed(self) -> bool:
        return bool(self.entry("hygiene").json("gate.json")["passed"])

    def steps(self) -> list[str]:
        """Every step of this run, in an order in which they can be done."""
        later = list(STEPS)[list(STEPS).index("results") :]
        batches = (step for name in ("fit", "refit", "sweep") for step in self._jobs(name))
        return [
            *GATE,
            *(batches if self.passed else ()),
            *self.analyses(),
            *(step for step in later if step != "pdf" or self.plan.pdf),
        ]

    def _jobs(self, name: str) -> list[str]:
        """The steps of one kind: `fit:N` and `refit:N.BATCH` for classifier N; `sweep:BATCH`."""
        study = self.plan.study
        numbered = enumerate(study.classifiers, 1)
        trained = [number for number, each in numbered if each in self.plan.trainers]
        match name:
            case "fit":
                return [f"fit:{number}" for number in trained]
            case "refit":
                batches = range(1, study.training.jobs + 1) if study.training else ()
                return [f"refit:{number}.{batch}" for number in trained for batch in batches]
            case "sweep":
                return [f"sweep:{batch + 1}" for batch in range(self.sweeps)]
        return [name]

    @cached_property
    def sweeps(self) -> int:
        """Among how many jobs the bootstrap's replicates are shared; 0 if one job does it all."""
        study = self.plan.study
        intervals, columns = study.intervals, 1 + len(study.subgroups) + len(study.intersections)
        gate = self.entry("hygiene").json("gate.json")
        swept = int(gate["flow"]["analysed"]["rows"]) * len(gate["evaluated"]) * columns
        # Each job reads and sorts the scores again, which pays only with more machines.
        if study.audit or not swept or not (self.plan.cluster or intervals.batch):
            return 0
        # Replicates are drawn 64 at a time.
        each = max(intervals.batch or _SWEPT_PER_JOB // swept, 64)
        jobs = min(-(-intervals.replicates // each), _MOST_JOBS)
        return jobs if jobs > 1 else 0

    def analyses(self) -> list[str]:
        """The steps that estimate. An audit has one for each period, named `period:LABEL`."""
        if not self.passed:
            return []
        study = self.plan.study
        if study.audit:
            return [f"period:{name}" for name in self.layout["periods"]]
        asked = {"readers": study.columns.reader, "training": study.training}
        return [*ANALYSES, *filter(asked.get, asked)]

    @cached_property
    def layout(self) -> dict[str, Any]:
        """An audit's periods and baseline, and the number of each one's `partition`."""
        return self.entry("ingest").json("audit.json")

    def needs(self, step: str) -> list[str]:
        needs = [job for need in STEPS[kind(step)].needs for job in self._jobs(need)]
        return [*needs, *(self.analyses() if step == "results" else ())]

    def named(self, rule: str, key: str) -> str | None:
        """The step that a rule makes under a key, if this plan has one."""
        steps = self.analyses() if rule == "period" else self._jobs(rule)
        return next((step for step in steps if self.entry(step).key == key), None)

    def entry(self, step: str) -> Entry:
        if step not in self._entries:
            software = self.plan.software
            key = key_of(step, software.versions, software.source_sha256, depends_on(self, step))
            self._entries[step] = Entry(self.cache, kind(step), key)
        return self._entries[step]

    @property
    def changed_baseline(self) -> str | None:
        """The digest that an audit's baseline should have had, if it has another."""
        plan = self.plan
        if not (plan.study.audit and self.passed):
            return None
        sha256 = plan.baseline["results_sha256"] if plan.baseline else self.layout["sha256"]
        return plan.study.audit.changed_from(sha256, plan.recorded_baseline)

    def sift(self, steps: Sequence[str]) -> bool:
        """Discard these steps' entries if they are damaged. Says whether all are ready to use."""
        self._forget_outdated_fits(steps)
        unusable = {step for step in steps if not self.entry(step).intact()}
        # Later keys are read from both, and Snakemake waits only for hygiene.
        for step in unusable | ({"hygiene"} if "ingest" in unusable else set()):
            self.entry(step).discard()
        return not unusable

    def _forget_outdated_fits(self, steps: Sequence[str]) -> None:
        """A file may have appeared where a trainer looked, and the keys would be as before."""
        fits = (self.entry(step) for step in steps if kind(step) in _FITS)
        folder = self.plan.study_file.parent
        outdated = [
            entry
            for entry in fits
            if entry.intact()
            and any(state_of(folder / name) != was for name, was in entry.json(LOOKED).items())
        ]
        # What any plan made from them goes first, so that a kill leaves them to be found again.
        for name in STEPS.keys() - {*GATE, *_FITS} if outdated else ():
            if (self.cache / name).exists():
                shutil.rmtree(self.cache / name)
        for entry in outdated:
            entry.discard()

    def complete(self) -> bool:
        def done(steps: Sequence[str]) -> bool:
            return all(self.entry(step).receipt.exists() for step in steps)

        return done(GATE) and done(self.steps())

    def run(self, step: str, cores: int = 1) -> None:
        job = Job(self, step, cores)
        job.progress(0.0)
        with _IMPORTS:
            module = importlib.import_module(f"evalcore.pipeline.{STEPS[kind(step)].job}")
        self.entry(step).store(getattr(module, kind(step))(job))
        memory.release()
        PROGRESS.info(label(step), extra={"share": None})


@dataclass(frozen=True)
class Job:
    """What a step's function is given. It returns its output files by name."""

    pipeline: Pipeline
    step: str
    cores: int

    @property
    def plan(self) -> Plan:
        return self.pipeline.plan

    @property
    def inputs(self) -> dict[str, Entry]:
        return {need: self.pipeline.entry(need) for need in self.pipeline.needs(self.step)}

    def progress(self, share: float) -> None:
        PROGRESS.info(label(self.step), extra={"share": share})
