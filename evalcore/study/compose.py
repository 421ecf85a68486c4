"""Making one model of the common keys and the keys that features add to them."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import create_model

from evalcore.study.fields import Model

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class After:
    """Annotates a feature's key with the key that it follows, where a plan is printed.

    Without it, a key follows the one before it in its class, and a class's first key comes last.
    """

    key: str


def composed(common: type[M], additions: Iterable[type[Model]], **kinds: Any) -> type[M]:
    """A subclass of them all. `kinds` gives new types to the keys that are composed themselves."""
    additions = list(additions)
    bases: Any = (*additions, common)
    model: type[M] = create_model(common.__name__, __base__=bases)
    fields = model.model_fields
    for name in _order(common, additions):
        fields[name] = field = copy(fields.pop(name))
        if name in kinds:
            field.annotation = kinds[name]
            if isinstance(field.default, Model):
                field.default = kinds[name]()
    model.model_rebuild(force=True)
    return model


def _order(common: type[Model], additions: Iterable[type[Model]]) -> list[str]:
    names = list(common.model_fields)
    for addition in additions:
        previous = names[-1]
        for name, field in addition.model_fields.items():
            if name not in common.model_fields:
                stated = (each.key for each in field.metadata if isinstance(each, After))
                names.insert(names.index(next(stated, previous)) + 1, name)
                previous = name
    return names
