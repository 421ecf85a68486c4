"""The work of the step in steps.py."""

from evalcore.analyses.criteria.claims import claims
from evalcore.analyses.criteria.verdicts import verdict_part
from evalcore.outcomes.binary.jobs import scored
from evalcore.pipeline.analysis import Cases
from evalcore.pipeline.job import Job
from evalcore.pipeline.outputs import Records


def criteria(job: Job[Cases]) -> Records:
    data, planner = scored(job)
    return Records(verdict_part(data, planner, job.cores))


def find_faults(job: Job[Cases]) -> None:
    """Reading a criterion finds its faults, once every classifier that it may name has scores."""
    data, planner = scored(job)
    if len(planner.study.classifiers) == len(job.study.classifiers):
        for _ in claims(data, planner):
            pass
