"""What a change to a binary outcome's keys makes exploratory."""

from collections.abc import Collection, Iterator

from evalcore.history.extension import HistoryExtension, Json
from evalcore.outcomes.binary.metrics import METRICS

#: The key that gives each of a metric's `points` and `needs`.
_KEYS = {
    "range": "curve.partial_auc",
    "specificity": "curve.specificity",
    "sensitivity": "curve.sensitivity",
    "risk": "calibration.risks",
    "prevalence": "prevalence",
    "bins": "calibration.bins",
    "worth": "utilities",
}


class BinaryHistory(HistoryExtension):
    sections = ("curve", "calibration")
    narrow = tuple(_KEYS.values())

    def moved_metrics(self, keys: Collection[str]) -> Iterator[str]:
        for name, metric in METRICS.items():
            if any(_KEYS[each] in keys for each in (metric.points, *metric.needs) if each):
                yield name

    def moves_classifier(self, classifier: Json, keys: Collection[str]) -> bool:
        rules = [cut for cut in classifier["threshold"] if isinstance(cut, dict) and cut["utility"]]
        return any(
            "utilities" in keys or ("prevalence" in keys and not rule["prevalence"])
            for rule in rules
        )


EXTENSION = BinaryHistory()
