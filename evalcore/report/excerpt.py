"""How much of the subgroup analysis a report has room for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from evalcore.document.numbers import Record

#: The report shows subgroups up to this many levels, for as many classifiers as fit in this many
#: rows, and always the lead. The rest is left to the CSV tables.
MOST_SUBGROUP_LEVELS, MOST_SUBGROUP_ROWS = 500, 250
MOST_CARD_LEVELS = 16


@dataclass(frozen=True)
class SubgroupExcerpt:
    """The part of the subgroup analysis that the report shows."""

    classifiers: list[str]
    groups: dict[str, list[str]]
    complete: bool

    @classmethod
    def of(
        cls, estimates: Iterable[Record], thresholds: Mapping[str, int], lead: str
    ) -> "SubgroupExcerpt":
        """`thresholds` has each classifier's number of them, in the plan's order."""
        groups: dict[str, dict[str, None]] = defaultdict(dict)
        for record in estimates:
            if record["level"] is not None:
                groups[record["group"]][record["level"]] = None
        shown = _fitting(groups, MOST_SUBGROUP_LEVELS)
        kept: set[str] = set()
        rows = 0
        for name in sorted(thresholds, key=lambda name: name != lead):
            rows += sum(map(len, shown.values())) * max(thresholds[name], 1)
            if rows <= MOST_SUBGROUP_ROWS or not kept:
                kept.add(name)
        complete = len(kept) == len(thresholds) and len(shown) == len(groups)
        return cls([name for name in thresholds if name in kept], shown, complete)

    def on_card(self) -> dict[str, list[str]]:
        return _fitting(self.groups, MOST_CARD_LEVELS)


def _fitting(groups: Mapping[str, Collection[str]], room: int) -> dict[str, list[str]]:
    """The subgroup columns whose levels all fit."""
    shown = {}
    for name, levels in groups.items():
        if len(levels) <= room:
            shown[name] = list(levels)
            room -= len(levels)
    return shown
