"""What each release changed in the figures of a training procedure."""

from evalcore.analyses.training.settings import settings_of
from evalcore.archive.comparing.releases import COPIES, ESTIMATES, INTERVAL, Change, Json
from evalcore.study.schema import Study


def _refits_on_copies(study: Study, fresh: Json) -> bool:
    return bool(settings_of(study)) and "train" in (fresh["flow"]["clusters"] or ())


_INTERVALS = "the intervals and the variance of a training procedure"
CHANGES = (
    Change(
        "0.3.0",
        "the interval of the jackknife over training",
        "changed",
        ESTIMATES,
        INTERVAL,
        where={"metric": ("auc_jackknife",)},
    ),
    Change("0.4.0", COPIES, "changed", ("training",), traits=(_refits_on_copies,)),
    Change(
        "0.4.0",
        COPIES,
        "changed",
        ESTIMATES,
        where={"metric": ("auc_*",)},
        traits=(_refits_on_copies,),
    ),
    Change(
        "0.4.0",
        _INTERVALS,
        "changed",
        ESTIMATES,
        INTERVAL,
        where={
            "metric": (
                *("auc_out_of_bag", "auc_632*", "auc_cross_validation", "auc_refitted"),
                *("auc_learning_curve", "auc_resubstitution"),
            )
        },
    ),
    Change(
        "0.4.0",
        _INTERVALS,
        "changed",
        ESTIMATES,
        ("estimate", *INTERVAL),
        where={"metric": ("auc_variance_training",)},
    ),
    Change("0.4.0", _INTERVALS, "added", ("training.refits.disjoint",)),
    Change(
        "0.4.0", _INTERVALS, "changed", ("training.failures",), where={"refits": ("*disjoint*",)}
    ),
)
