"""Whether a non-inferiority margin can be judged at all, and whether it could have been met."""

from collections.abc import Iterable

from evalcore import registry
from evalcore.analyses.comparison.settings import settings_of
from evalcore.cases.dataset import Dataset
from evalcore.errors import InputError
from evalcore.inference.unseen import fewest_for
from evalcore.outcomes.binary.metrics import METRICS
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.views import Scores
from evalcore.results.records import Record
from evalcore.study.schema import Study


class Comparators:
    """A feature's `comparators.py`, if it compares what is not a locked classifier."""

    def scores(self, data: Dataset, planner: TaskPlanner) -> Iterable[Scores]:
        """Typical scores of each thing that it compares, which it does on the headline metrics."""
        raise NotImplementedError


def check_margins(data: Dataset, planner: TaskPlanner) -> None:
    """Refuse a margin that would be judged nowhere."""
    if not (margins := settings_of(planner.study).margins):
        return
    locked = list(planner.test.overall())
    others = [
        planner.test.view(scores)
        for each in registry.extensions("comparators", Comparators)
        for scores in each.scores(data, planner)
    ]
    for name in margins:
        views = locked + others if METRICS[name].headline else locked
        if sum(any(planner.primary_tasks(view, [name])) for view in views) < 2:
            needs = {"table": " with a threshold", "forecast": " that give probabilities"}
            raise InputError(
                f"comparison.margins.{name}: this needs two classifiers"
                f"{needs.get(METRICS[name].basis, '')}, and a point at which to compare them. "
                "Complete the plan, or remove the margin."
            )


def note_if_too_few(record: Record, margin: float, study: Study) -> None:
    """Say so where not even an identical classifier could have been shown within the margin."""
    if margin <= 0 or not record.method.endswith("_guarded"):
        return
    positives = record.positives or 0
    classes = (positives, "positive cases"), (record.n - positives, "negative cases")
    rests_on = {"auc": min(classes), "sensitivity": classes[0], "specificity": classes[1]}
    count, counted = rests_on.get(record.metric, (record.n, "cases"))
    if count < (fewest := fewest_for(margin, 1 - study.intervals.level)):
        record.add_note(
            f"With fewer than {fewest:,} {counted}, not even an identical classifier can be shown "
            "to lie within this margin: the sample could miss a failure that is so rare."
        )
