"""Which stored records describe a training procedure."""

from evalcore.analyses.training.metrics import METRICS
from evalcore.results.format1 import Json, RecordOwner
from evalcore.results.records import Record


class _Owner(RecordOwner):
    analysis = "training"

    def owns(self, record: Record, design: Json) -> bool:
        # The resubstitution AUC of the model that was evaluated is that model's own.
        return record.metric in METRICS or record.method == "refit"


EXTENSION = _Owner()
