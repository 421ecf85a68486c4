"""The work of the step in steps.py."""

from evalcore.analyses.readers.estimates import reader_part
from evalcore.outcomes.binary.jobs import scored
from evalcore.pipeline.analysis import Cases
from evalcore.pipeline.job import Job
from evalcore.pipeline.outputs import Records


def readers(job: Job[Cases]) -> Records:
    data, planner = scored(job)
    return Records(reader_part(data, planner))
