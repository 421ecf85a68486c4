"""The work of the step in steps.py."""

from evalcore.analyses.comparison.estimates import comparison_part
from evalcore.analyses.comparison.margins import check_margins
from evalcore.outcomes.binary.jobs import scored
from evalcore.pipeline.analysis import Cases
from evalcore.pipeline.job import Job
from evalcore.pipeline.outputs import Records


def compare(job: Job[Cases]) -> Records:
    return Records(comparison_part(*scored(job)))


def find_faults(job: Job[Cases]) -> None:
    """A margin can be checked once every classifier has scores."""
    data, planner = scored(job)
    if len(planner.study.classifiers) == len(job.study.classifiers):
        check_margins(data, planner)
