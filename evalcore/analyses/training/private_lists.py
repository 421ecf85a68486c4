"""What the analysis of refits writes under private/."""

from collections.abc import Mapping

from evalcore.analyses.training.procedure import Procedure
from evalcore.analyses.training.schedule import Schedule
from evalcore.analyses.training.settings import trained
from evalcore.errors import InputError
from evalcore.pipeline.steps import Files
from evalcore.writers.csv import as_csv

#: A resampling plan with more rows than a file of scores may have could not be answered.
_MOST_PLANNED = 20_000_000


def private_lists(schedule: Schedule, found: Mapping[str, Procedure]) -> Files:
    """Failures in full, and the resampling plan if some classifier may be refitted elsewhere."""
    study, files = schedule.study, {}
    failures = [
        (name, replicate, outcome.traceback or outcome.error)
        for name, procedure in found.items()
        for replicate, outcome in procedure.failures.items()
    ]
    if failures:
        files["refit_failures.csv"] = as_csv(("classifier", "replicate", "error"), failures)
    elsewhere = study.columns.case and len(trained(study)) < len(study.classifiers)
    # Refits are matched by case, so a study that has trainers does without the plan.
    if elsewhere and not (found and schedule.data.cases["case"].duplicated().any()):
        if len(schedule.refits) * len(schedule.rows) <= _MOST_PLANNED:
            header = "replicate", "case", "times_fitted", "to_score"
            files["resampling_plan.csv"] = as_csv(header, schedule.plan())
        elif not found:
            raise InputError(
                f"training: the resampling plan would pass the limit of {_MOST_PLANNED:,} rows. "
                "Ask for fewer refits."
            )
    return files
