"""A run without a cache, for `evalcore.evaluate`, `evalcore check` and `evalcore verify`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from evalcore.cases.dataset import Dataset
from evalcore.hygiene.gate import gate
from evalcore.pipeline.analysis import AnalysisStep, Json, Run, study_for
from evalcore.pipeline.catalogue import catalogue, jobs_of, needed_by
from evalcore.pipeline.common_steps import RESULTS
from evalcore.pipeline.gate_jobs import divided
from evalcore.pipeline.job import Job, Output
from evalcore.pipeline.outputs import Division
from evalcore.pipeline.results_job import Collected
from evalcore.pipeline.sources import Materials
from evalcore.pipeline.steps import imported, instance
from evalcore.results.layout import EarlierRun, OtherRun, Reuse
from evalcore.study.schema import Study


@dataclass(frozen=True)
class _Held:
    data: Dataset

    def load(self) -> Dataset:
        return self.data


@dataclass
class MemoryRun(Run):
    """The steps from the gate's verdict to the results."""

    data: Dataset
    study: Study
    gate: Json
    materials: Materials = field(default_factory=Materials)
    freeze: Json | None = None
    unfinished: bool = False

    in_memory = True
    cluster = False

    @property
    def verdict(self) -> Json:
        return self.gate

    def tables(self, *, scores: bool = True) -> _Held:
        return _Held(self.data)

    @cached_property
    def division(self) -> Division | None:
        return divided(self.data, self.study)

    @property
    def layout(self) -> Json:
        assert self.division
        return self.division.layout

    def portion(self, name: str) -> _Held | None:
        found = self.division.portions.get(name) if self.division else None
        return _Held(found) if found else None

    def results(self, cores: int | None, *, preview: bool = False) -> Json:
        """With `preview`, each step does only what `evalcore check` asks of it."""
        outputs: dict[str, Output] = {}
        memo: dict[object, tuple[Study, Any]] = {}
        for step in (each for each in catalogue().values() if isinstance(each, AnalysisStep)):
            if not (work := step.preview if preview else step.work):
                continue
            for name in jobs_of(step, self):
                needed = {
                    need: {each: outputs[each] for each in jobs if each in outputs}
                    for need, jobs in needed_by(step, self).items()
                }
                job = Job(
                    name=name,
                    study=study_for(step, step.mask(instance(name)), self.study),
                    given=step.given(self, instance(name)),
                    needed=needed,
                    cores=cores,
                    memo=memo,
                )
                if output := imported(work)(job):
                    outputs[name] = output
        collected = outputs[RESULTS.name]
        assert isinstance(collected, Collected)
        return collected.results


def evaluate(
    data: Dataset,
    study: Study,
    cores: int | None,
    materials: Materials | None = None,
    *,
    seals: list[Json] | None = None,
    runs: Sequence[Json] = (),
    freeze: Json | None = None,
    unfinished: bool = False,
) -> Json:
    """What `results.json` would hold. `seals` and `runs` are what the gate is told of the past."""
    past = cast(list[Reuse] | None, seals), cast(Sequence[EarlierRun | OtherRun], runs)
    verdict, _ = gate(data, study, *past)
    run = MemoryRun(data, study, dict(verdict), materials or Materials(), freeze, unfinished)
    return run.results(cores)
