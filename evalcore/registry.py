"""The outcomes and analyses. No other module outside a feature's folder names one.

A layer that features can extend defines a base class, and asks here for the features' instances of
it. A feature with something to add gives one as `EXTENSION`, in the module that the layer names.
Modules are imported only when asked for, so a cached run loads no numerical library.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TypeVar

T = TypeVar("T")

#: In the order in which their records and their sections come.
FEATURES = (
    "evalcore.analyses.criteria",
    "evalcore.outcomes.binary",
    "evalcore.analyses.subgroups",
    "evalcore.analyses.comparison",
    "evalcore.analyses.readers",
    "evalcore.analyses.training",
    "evalcore.analyses.audit",
)


def extensions(module: str, kind: type[T]) -> tuple[T, ...]:
    """The `EXTENSION` of each feature that has a module of this name."""
    return tuple(each for each in _load(module) if isinstance(each, kind))


@cache
def _load(module: str) -> tuple[object, ...]:
    names = (f"{feature}.{module}" for feature in FEATURES)
    return tuple(import_module(name).EXTENSION for name in names if _exists(name))


def _exists(name: str) -> bool:
    parent = name.rpartition(".")[0]
    return (parent in FEATURES or _exists(parent)) and find_spec(name) is not None
