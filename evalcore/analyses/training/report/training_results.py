"""Looking up the figures of training procedures."""

from evalcore.analyses.training.layout import TrainingDescription
from evalcore.analyses.training.metrics import METRICS, RESUBSTITUTION_LABELS
from evalcore.results.records import Record, Scenario
from evalcore.results.result import Result

#: The figures on new cases that have an interval, the least biased first.
_LEADING = ("auc_cross_validation", "auc_632_plus")


def label(record: Record) -> str:
    if record.method == "least_squares":
        return "Least squares, from new cases"
    return RESUBSTITUTION_LABELS[record.metric] if record.scenario else METRICS[record.metric].label


class TrainingResults:
    def __init__(self, result: Result) -> None:
        self.described: list[TrainingDescription] = result.content.get("training", [])
        # The resubstitution AUC of the model that was evaluated is that model's own record.
        own = (r for r in result.records_of(None) if r.scenario == "resubstitution")
        self._records = [*result.records_of("training"), *own]

    def _all(self, classifier: str, metric: str, scenario: Scenario | None) -> list[Record]:
        wanted = classifier, metric, scenario
        return [r for r in self._records if (r.classifier, r.metric, r.scenario) == wanted]

    def get(self, classifier: str, metric: str, scenario: Scenario | None = None) -> Record | None:
        return next(iter(self._all(classifier, metric, scenario)), None)

    def curve(self, classifier: str, scenario: Scenario | None = None) -> list[Record]:
        points = self._all(classifier, "auc_learning_curve", scenario)
        return [point for point in points if point.estimate is not None]

    def leading(self, classifier: str) -> list[Record]:
        return [record for metric in _LEADING if (record := self.get(classifier, metric))]
