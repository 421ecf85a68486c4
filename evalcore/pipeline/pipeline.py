"""A run with a cache: which jobs it has, which of them the cache holds, and doing one."""

import logging
import shutil
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from evalcore.pipeline import memory
from evalcore.pipeline.analysis import AnalysisStep, Json, Run, study_for
from evalcore.pipeline.cached_tables import DIVISION, CachedTables
from evalcore.pipeline.catalogue import catalogue, jobs_of, needed_by
from evalcore.pipeline.common_steps import VERDICT
from evalcore.pipeline.job import Job as AnalysisJob
from evalcore.pipeline.keys import key_for
from evalcore.pipeline.path_state import state_of
from evalcore.pipeline.plan import Plan
from evalcore.pipeline.plan_step import PlanJob, PlanStep
from evalcore.pipeline.steps import GATE, Files, imported, instance, kind
from evalcore.store.cache import LOOKED, Entry
from evalcore.study.schema import Study

#: Carries a job's label, and as `share` how much of it is done, or None once it has finished.
PROGRESS = logging.getLogger("evalcore.progress")


class Pipeline(Run):
    """A plan and its cache. Questions about jobs after the gate need the gate to have run."""

    in_memory = False

    def __init__(self, plan: Plan, cache: Path) -> None:
        self.plan, self.cache = plan, cache
        self.study, self.materials = plan.study, plan.materials
        self.freeze, self.unfinished, self.cluster = plan.freeze, plan.unfinished, plan.cluster
        self._entries: dict[str, Entry] = {}

    @cached_property
    def verdict(self) -> Json:
        return self.entry("hygiene").json(VERDICT)

    def tables(self, *, scores: bool = True) -> CachedTables:
        return CachedTables(self.entry("ingest"), scores=scores)

    @cached_property
    def _division(self) -> Json:
        return self.entry("ingest").json(DIVISION)

    @property
    def layout(self) -> Json:
        return self._division["layout"]

    def portion(self, name: str) -> CachedTables | None:
        names = self._division["portions"]
        return CachedTables(self.entry("ingest"), names.index(name)) if name in names else None

    def steps(self) -> list[str]:
        """Every job of this run, in an order in which they can be done."""
        return [job for name in catalogue() for job in self.jobs(name)]

    def jobs(self, name: str) -> list[str]:
        """Those of one step."""
        step = _step(name)
        if isinstance(step, AnalysisStep):
            return jobs_of(step, self)
        return [name] if step.wanted(self.plan) else []

    def needs(self, job: str) -> list[str]:
        return [each for name in _step(job).needs for each in self.jobs(name)]

    def named(self, name: str, folder: str) -> str | None:
        """The job of a step whose entry has a folder of this name, if there is one."""
        return next((job for job in self.jobs(name) if self.entry(job).folder.name == folder), None)

    def entry(self, job: str) -> Entry:
        if job not in self._entries:
            self._entries[job] = Entry(self.cache, kind(job), self._key(job), instance(job))
        return self._entries[job]

    def _key(self, job: str) -> str:
        step, needs = _step(job), self.needs(job)
        if isinstance(step, AnalysisStep):
            # What it reads of the gate's outputs is in `given`, by content.
            needs = [need for need in needs if need not in GATE]
            handed = step.given(self, instance(job))
        else:
            handed = step.depends_on(self.plan)
        upstream = [self.entry(need).key for need in needs]
        return key_for(job, self.plan.software, self._masked(job), handed, upstream)

    def _masked(self, job: str) -> Study | None:
        """The study as a job sees it. None for a step without a mask."""
        step = _step(job)
        mask = step.mask(instance(job)) if isinstance(step, AnalysisStep) else step.mask
        return None if mask is None else study_for(step, mask, self.study)

    def sift(self, jobs: Sequence[str]) -> bool:
        """Discard these jobs' entries if they are damaged. Says whether all are ready to use."""
        self._forget_outdated(jobs)
        unusable = {job for job in jobs if not self.entry(job).intact()}
        # Later keys are read from both, and Snakemake waits only for hygiene.
        for job in unusable | ({"hygiene"} if "ingest" in unusable else set()):
            self.entry(job).discard()
        return not unusable

    def _forget_outdated(self, jobs: Sequence[str]) -> None:
        """A file may have appeared where a user's code looked, and the keys would be as before."""
        looking = {name for name, step in catalogue().items() if LOOKED in step.outputs}
        folder = self.materials.folder
        outdated = [
            entry
            for entry in (self.entry(job) for job in jobs if kind(job) in looking)
            if entry.intact()
            and any(state_of(folder / name) != was for name, was in entry.json(LOOKED).items())
        ]
        # What any plan made from them goes first, so that a kill leaves them to be found again.
        for name in catalogue().keys() - {*GATE, *looking} if outdated else ():
            if (self.cache / name).exists():
                shutil.rmtree(self.cache / name)
        for entry in outdated:
            entry.discard()

    def complete(self) -> bool:
        def done(jobs: Sequence[str]) -> bool:
            return all(self.entry(job).receipt.exists() for job in jobs)

        return done(GATE) and done(self.steps())

    def run(self, job: str, cores: int = 1) -> None:
        _progress(job, 0.0)
        self.entry(job).store(self._made(job, cores))
        memory.release()
        _progress(job, None)

    def _made(self, job: str, cores: int) -> Files:
        step, study = _step(job), self._masked(job) or self.study
        work = imported(step.work)
        if isinstance(step, PlanStep):
            inputs = {need: self.entry(need) for need in self.needs(job)}
            return work(PlanJob(job, self.plan.model_copy(update={"study": study}), inputs))
        needed = {
            need: {each: self.entry(each) for each in jobs}
            for need, jobs in needed_by(step, self).items()
        }
        handed = AnalysisJob(
            name=job,
            study=study,
            given=step.given(self, instance(job)),
            needed=needed,
            cores=cores,
            progress=partial(_progress, job),
        )
        return work(handed).files()


def _step(job: str) -> AnalysisStep | PlanStep:
    step = catalogue()[kind(job)]
    assert isinstance(step, AnalysisStep | PlanStep)
    return step


def _progress(job: str, share: float | None) -> None:
    PROGRESS.info(f"{_step(job).label} {instance(job)}".strip(), extra={"share": share})
