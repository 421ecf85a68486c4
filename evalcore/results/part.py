"""What one analysis adds to a result, and how the cache holds it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from operator import attrgetter
from typing import Any, Generic, TypeVar

from evalcore.results.format1 import Json
from evalcore.results.records import Confusion, Record, Verdict
from evalcore.store.disk import as_json

T = TypeVar("T")
#: A subgroup column, one of its levels, and a classifier or None for all.
Place = tuple[str, str, str | None]

_FIELDS = [each.name for each in fields(Record) if each.name != "goals"]
_as_row = attrgetter(*_FIELDS)


@dataclass(frozen=True)
class Key(Generic[T]):
    """Names a list of a feature's own, and gives the type of its items, which are plain JSON."""

    name: str


@dataclass(kw_only=True)
class Part:
    criteria: list[Verdict] = field(default_factory=list)
    estimates: list[Record] = field(default_factory=list)
    confusion: list[Confusion] = field(default_factory=list)
    #: The features' own, by the names of their keys. Only a feature's `assembly.py` publishes one.
    lists: dict[str, list[Any]] = field(default_factory=dict)
    #: Where the figures of any part would be those of a single subject.
    single_subjects: list[Place] = field(default_factory=list)
    #: The rows of `private/single_subjects.csv` that have been taken out of it.
    withheld: list[Json] = field(default_factory=list)
    #: Whether its tests are adjusted and judged already, apart from those of every other part.
    settled: bool = False

    def add(self, key: Key[T], items: Iterable[T]) -> None:
        self.lists.setdefault(key.name, []).extend(items)

    def all(self, key: Key[T]) -> list[T]:
        return self.lists.get(key.name, [])

    def published(self, *keys: Key[Any]) -> dict[str, list[Any]]:
        """These lists as keys of `results.json`."""
        return {key.name: self.all(key) for key in keys}

    @classmethod
    def joined(cls, parts: Iterable["Part"]) -> "Part":
        whole = cls()
        for part in parts:
            whole.criteria += part.criteria
            whole.estimates += part.estimates
            whole.confusion += part.confusion
            whole.single_subjects += part.single_subjects
            whole.withheld += part.withheld
            for name, items in part.lists.items():
                whole.lists.setdefault(name, []).extend(items)
        return whole

    def encoded(self) -> bytes:
        """A record is a row without its fields' names, as there can be tens of thousands."""
        content = vars(self) | {
            "criteria": [asdict(each) | {"record": _as_row(each.record)} for each in self.criteria],
            "estimates": list(map(_as_row, self.estimates)),
            "confusion": list(map(asdict, self.confusion)),
        }
        return as_json(content, indent=None)

    @classmethod
    def decoded(cls, encoded: bytes) -> "Part":
        content = json.loads(encoded)
        content["criteria"] = [
            Verdict(**each | {"record": _from_row(each["record"])}) for each in content["criteria"]
        ]
        content["estimates"] = list(map(_from_row, content["estimates"]))
        content["confusion"] = [Confusion(**each) for each in content["confusion"]]
        content["single_subjects"] = list(map(tuple, content["single_subjects"]))
        return cls(**content)


def _from_row(row: list[Any]) -> Record:
    return Record(**dict(zip(_FIELDS, row, strict=True)))
