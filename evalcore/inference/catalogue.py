"""Looking up the metrics of every feature. Names come in the order in which they are declared."""

from collections.abc import Mapping
from functools import cache

from evalcore import registry
from evalcore.inference.metric import Metric, MetricGroup, by_name


@cache
def metrics() -> Mapping[str, Metric]:
    groups = registry.extensions("metrics", MetricGroup)
    return by_name(*(each for group in groups for each in group))


def metric(name: str) -> Metric:
    return metrics()[name]


@cache
def headline() -> tuple[str, ...]:
    return tuple(name for name, each in metrics().items() if each.headline)


@cache
def compared() -> tuple[str, ...]:
    return tuple(name for name, each in metrics().items() if each.compared)


@cache
def judged() -> tuple[str, ...]:
    """What a criterion may name: the compared metrics, the names of agreement, then the rest."""
    rest = (name for name, each in metrics().items() if each.judged and not each.compared)
    return (*compared(), *agreement_names().values(), *rest)


@cache
def agreement_names() -> Mapping[str, str]:
    """From a metric's own name to that which it has where the truth is only a comparator."""
    return {name: each.as_agreement for name, each in metrics().items() if each.as_agreement}
