"""Keys that are written with dots, such as `classifiers.*.threshold`, in a dumped plan."""

from collections.abc import Iterator
from typing import Any, NamedTuple


class FoundKey(NamedTuple):
    #: The mapping that has the key's last part, and that part.
    holder: dict[str, Any]
    name: str
    #: As a message gives it, such as `classifiers.new.threshold` or `subgroups[2].cuts`.
    path: str


def find(plan: Any, key: str, within: str = "") -> Iterator[FoundKey]:
    """`*` stands for any name, or for any item of a list of mappings."""
    first, _, rest = key.partition(".")
    if isinstance(plan, list) and first == "*":
        for number, item in enumerate(plan, 1):
            yield from find(item, rest, f"{within}[{number}]")
    if not isinstance(plan, dict):
        return
    for name in [name for name in plan if first in ("*", name)]:
        path = f"{within}.{name}" if within else name
        if rest:
            yield from find(plan[name], rest, path)
        else:
            yield FoundKey(plan, name, path)
