"""Which stored records describe a training procedure."""

from evalcore.results.format1 import Json, RecordOwner
from evalcore.results.records import Record

_METRICS = (
    *("auc_out_of_bag", "auc_632", "auc_632_plus", "auc_cross_validation", "auc_refitted"),
    *("auc_jackknife", "auc_jackknife_test", "auc_extrapolated", "auc_learning_curve"),
    *("auc_variance_training", "auc_variance_test"),
)


class _Owner(RecordOwner):
    analysis = "training"

    def owns(self, record: Record, design: Json) -> bool:
        # The resubstitution AUC of the model that was evaluated is that model's own.
        return record.metric in _METRICS or record.method == "refit"


EXTENSION = _Owner()
