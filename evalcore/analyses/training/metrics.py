"""The metrics that describe a training procedure."""

from functools import partial

from evalcore.inference.metric import A_VARIANCE, ANY_VALUE, VARIANCE, Metric, MetricGroup, by_name

_REFITTED = "A subject also moves it through the models that are fitted."

_area = partial(Metric, why_no_errors=_REFITTED)
_variance = partial(
    Metric, notation=VARIANCE, within=ANY_VALUE, better=-1, paper="yousef", why_no_errors=A_VARIANCE
)

METRICS = by_name(
    _area(name="auc_out_of_bag", label="Out of bag", paper="efron632"),
    _area(name="auc_632", label=".632", paper="efron632"),
    _area(name="auc_632_plus", label=".632+", paper="tibshirani"),
    _area(name="auc_cross_validation", label="Cross-validation", paper="nadeau"),
    _area(name="auc_refitted", label="Bootstrap refits, on the test set", paper="yousef"),
    _area(name="auc_jackknife", label="Jackknife, from resubstitution", paper="busing"),
    _area(name="auc_jackknife_test", label="Jackknife, from the test set", paper="busing"),
    _area(name="auc_extrapolated", label="Fukunaga–Hayes, from new cases", paper="fukunaga"),
    _area(name="auc_learning_curve", label="Learning curve", paper="fukunaga"),
    _variance(name="auc_variance_training", label="Variance from the training set"),
    _variance(name="auc_variance_test", label="Variance from the test set"),
)

#: The labels that metrics have in the scenario of resubstitution.
RESUBSTITUTION_LABELS = {
    "auc": "Resubstitution",
    "auc_extrapolated": "Fukunaga–Hayes, from resubstitution",
}

EXTENSION = MetricGroup(METRICS)
