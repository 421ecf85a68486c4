"""The work of the step in steps.py."""

from evalcore.analyses.subgroups.estimates import subgroups_part
from evalcore.outcomes.binary.jobs import scored
from evalcore.pipeline.analysis import Cases
from evalcore.pipeline.job import Job
from evalcore.pipeline.outputs import Records


def subgroups(job: Job[Cases]) -> Records:
    _, planner = scored(job)
    return Records(subgroups_part(planner))
