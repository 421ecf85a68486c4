"""The work of the step in steps.py."""

from evalcore.analyses.criteria.claims import claims
from evalcore.analyses.criteria.verdicts import verdicts
from evalcore.analyses.readers.design import reader_study  # MOVING
from evalcore.outcomes.binary.jobs import scored
from evalcore.pipeline.analysis import Cases
from evalcore.pipeline.job import Job
from evalcore.pipeline.outputs import Records


def _panel(data, planner):  # MOVING
    return reader_study(data, planner.study, planner.test) if planner.study.columns.reader else None


def criteria(job: Job[Cases]) -> Records:
    data, planner = scored(job)
    return Records({"criteria": verdicts(planner, job.cores, _panel(data, planner))})


def find_faults(job: Job[Cases]) -> None:
    """Reading a criterion finds its faults, once every classifier that it may name has scores."""
    data, planner = scored(job)
    if len(planner.study.classifiers) == len(job.study.classifiers):
        for _ in claims(planner, _panel(data, planner)):
            pass
