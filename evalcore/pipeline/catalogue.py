"""The one list of steps, which Snakemake, the cache and a run in memory all follow."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from evalcore.pipeline.analysis import RECORDS, SCORES, AnalysisStep, Run, analyses, applying
from evalcore.pipeline.common_steps import HYGIENE, INGEST, RESULTS
from evalcore.pipeline.render_steps import RENDER_STEPS
from evalcore.pipeline.steps import GATE, Step


@cache
def _declared() -> Mapping[str, Step]:
    own = [step for analysis in analyses() for step in analysis.steps]
    own.sort(key=lambda step: step.late)
    steps = [INGEST, HYGIENE, *own, RESULTS, *RENDER_STEPS]
    by_name = {step.name: step for step in steps}
    assert len(by_name) == len(steps), "two steps have one name"
    return by_name


def _meeting(need: str) -> list[str]:
    """The steps that a need stands for."""
    if need not in (SCORES, RECORDS):
        return [need]
    steps = _declared().values()
    return [step.name for step in steps if isinstance(step, AnalysisStep) and step.gives == need]


@cache
def catalogue() -> Mapping[str, Step]:
    """Every step that a run can have, each after those that it needs, and naming them all."""
    ordered: dict[str, Step] = {}

    def add(step: Step) -> None:
        needs = tuple(name for need in step.needs for name in _meeting(need))
        for name in needs:
            if name not in ordered:
                add(_declared()[name])
        ordered.setdefault(step.name, replace(step, needs=needs))

    for step in _declared().values():
        add(step)
    return ordered


def jobs_of(step: AnalysisStep, run: Run) -> list[str]:
    """After a failed gate, only the results are made."""
    applies = any(step.name == own.name for each in applying(run.study) for own in each.steps)
    if step.name != RESULTS.name and not (applies and run.passed):
        return []
    return [f"{step.name}:{each}" if step.several else step.name for each in step.instances(run)]


def needed_by(step: AnalysisStep, run: Run) -> dict[str, list[str]]:
    """For each need after the gate, as the step declares it, the jobs that meet it."""
    needed: dict[str, list[str]] = {}
    for need in _declared()[step.name].needs:
        if need not in GATE:
            steps = (_declared()[name] for name in _meeting(need))
            own = (each for each in steps if isinstance(each, AnalysisStep))
            needed[need] = [job for each in own for job in jobs_of(each, run)]
    return needed
