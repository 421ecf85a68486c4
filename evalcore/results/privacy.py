"""Keeping what is known of a single person out of the published results."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from evalcore.outcomes.binary.tasks import Record
from evalcore.outcomes.binary.views import Group, Scores
from evalcore.inference.arrays import Bools, Ints
from evalcore.inference.sample import Sample

Json = dict[str, Any]
#: A subgroup column, one of its levels, and a classifier or None for all.
Place = tuple[str, str, str | None]
#: Whether a record rests on a single subject.
Lone = Callable[[Record], bool]

#: A value of a feature, or a slice of the snapshot, is published only if so many subjects share it.
FEWEST = 20
WITHHELD = "Withheld: it is a single subject’s."
#: The fields that say which figure a record is about. Any other may tell of the subject.
_NAMING = (
    *("classifier", "versus", "group", "level", "period", "reader", "split", "metric", "at"),
    *("versus_threshold", "versus_level", "primary", "n", "number", "side", "bound", "tested"),
)


def subjects_of(sample: Sample, rows: Ints) -> int:
    return len(rows if sample.subject is None else pd.unique(sample.subject[rows]))


def subjects_in(sample: Sample, codes: Ints, count: int) -> Ints:
    """How many subjects have a row with each of the codes 0, 1, 2, ..."""
    if sample.subject is not None:
        codes = pd.unique(sample.subject.astype(np.int64) * count + codes) % count
    return np.bincount(codes, minlength=count)


def single_subjects(
    sample: Sample, groups: Sequence[Group], classifiers: Sequence[Scores]
) -> list[Place]:
    """The levels whose rows, or those that a classifier has scored, are all of one subject."""
    among: dict[str | None, Bools] = {None: np.ones(len(sample), bool)}
    among |= {each.name: each.present for each in classifiers if not each.present.all()}
    found: list[Place] = []
    for group, (name, rows) in product(groups, among.items()):
        count = len(group.levels)
        subjects = subjects_in(sample, np.where(rows, group.codes, count), count + 1)[:count]
        found += [(group.name, group.levels[code], name) for code in np.flatnonzero(subjects == 1)]
    return found


def blank(record: Record) -> Record:
    """The record with its size, and without its figures."""
    kept = {field: value if field in _NAMING else None for field, value in record.items()}
    return kept | {"method": "withheld", "note": WITHHELD, "too_small": True}


def at_places(places: Iterable[Place]) -> Lone:
    known = set(map(tuple, places))

    def lone(record: Record) -> bool:
        levels = record["level"], record.get("versus_level")
        names = None, record["classifier"], record.get("versus")
        return not known.isdisjoint(product([record["group"]], levels, names))

    return lone


def _telling(record: Record) -> bool:
    """Whether its being there says something: a method may apply only to one class."""
    return not record["primary"] or "grade" in (record["at"] or ())


def private_records(part: Json, lone: Lone) -> list[Record]:
    """What `without` leaves out of a part, with the name of the list that each comes from."""
    return [
        {"list": name, **record}
        for name in ("criteria", "estimates", "confusion")
        for record in part.get(name, ())
        if lone(record)
    ]


def without(part: Json, lone: Lone, *, in_order: bool = False) -> Json:
    """A part of the results in which what rests on one subject shows only its size."""
    estimates = [
        blank(record) if lone(record) else record
        for record in part.get("estimates", ())
        if not (lone(record) and _telling(record))
    ]
    confusion = [table for table in part.get("confusion", ()) if not lone(table)]
    criteria = _verdicts(part.get("criteria", ()), lone, in_order)
    return part | {"estimates": estimates, "confusion": confusion, "criteria": criteria}


def _verdicts(verdicts: Sequence[Record], lone: Lone, in_order: bool) -> list[Record]:
    """One subject meets no criterion. In a fixed order, that ends the testing."""
    missed = [verdict["number"] for verdict in verdicts if lone(verdict)]
    found = []
    for verdict in verdicts:
        if lone(verdict):
            verdict = blank(verdict) | {"worst_case": False, "met": False}
        if in_order and missed and verdict["number"] > min(missed):
            verdict = verdict | {"tested": False, "met": False}
        found.append(verdict)
    return found
