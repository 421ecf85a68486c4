"""Comparing two sets of results figure by figure."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

#: The fields that tell the records of a list apart. Other lists are compared by position.
_FIGURE = ("metric", "classifier", "versus", "group", "level", "period", "reader", "split", "at")
_IDENTITY = {
    "estimates": (*_FIGURE, "versus_threshold", "method"),
    "criteria": ("number", *_FIGURE, "side"),
    "checks": ("id",),
    "confusion": ("classifier", "group", "level", "period", "threshold"),
    "curves": ("classifier",),
}
_PROSE = ("title", "message", "why", "remedy", "needs", "note")


@dataclass
class Agreement:
    """Two numbers agree if they are within either tolerance. Counts must be equal."""

    relative: float
    absolute: float
    #: Another release may word things differently and record more, but must keep every figure.
    other_release: bool = False
    differences: list[str] = field(default_factory=list)
    numbers: int = 0
    inexact: int = 0
    added: int = 0
    reworded: int = 0

    def compare(self, old: Any, new: Any, place: str = "") -> None:
        if isinstance(old, list) and isinstance(new, list) and place in _IDENTITY:
            old, new = (_by_identity(each, _IDENTITY[place]) for each in (old, new))
        if isinstance(old, dict) and isinstance(new, dict):
            self._mappings(old, new, place)
        elif isinstance(old, list) and isinstance(new, list):
            if len(old) != len(new):
                self.differences.append(f"{place}: stored {len(old)} items, recomputed {len(new)}")
                return
            for number, pair in enumerate(zip(old, new, strict=True), 1):
                self.compare(pair[0], pair[1], f"{place}[{number}]")
        elif not self._same(old, new):
            self.differences.append(f"{place}: stored {_shown(old)}, recomputed {_shown(new)}")

    def _mappings(self, old: dict[str, Any], new: dict[str, Any], place: str) -> None:
        for key in old | new:
            inner = f"{place}.{key}".removeprefix(".").replace(".[", "[")
            if key not in new:
                self.differences.append(f"{inner}: stored, but not recomputed")
            elif key not in old and self.other_release and place != "criteria":
                self.added += 1
            elif key not in old:
                self.differences.append(f"{inner}: recomputed, but not stored")
            elif self.other_release and key in _PROSE:
                self.reworded += old[key] != new[key]
            else:
                self.compare(old[key], new[key], inner)

    def _same(self, old: Any, new: Any) -> bool:
        kinds = {type(old), type(new)}
        if not kinds <= {int, float}:
            return len(kinds) == 1 and bool(old == new)
        self.numbers += 1
        if old == new or kinds == {int}:
            return bool(old == new)
        close = math.isclose(old, new, rel_tol=self.relative, abs_tol=self.absolute)
        self.inexact += close
        return close


def _by_identity(records: list[Any], fields: tuple[str, ...]) -> dict[str, Any]:
    named, seen = {}, Counter[str]()
    for record in records:
        given = (f"{f} {_name(record[f])}" for f in fields if record.get(f) not in (None, {}))
        name = ", ".join(given)
        seen[name] += 1
        named[f"[{name}]" + f"[{seen[name]}]" * (seen[name] > 1)] = record
    return named


def _name(value: Any) -> str:
    """A fitted threshold's last digits may vary, and must not make it another figure."""
    if isinstance(value, dict):
        return " ".join(f"{key} {_name(each)}" for key, each in value.items())
    return f"{value:.9g}" if isinstance(value, float) else str(value)


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:200]
