"""Keeping what is known of a single person out of the published results."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from evalcore.analysis.tasks import Record
from evalcore.analysis.views import Group
from evalcore.stats.arrays import Ints
from evalcore.stats.sample import Sample

Json = dict[str, Any]
#: A subgroup column and one of its levels.
Place = tuple[str, str]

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


def single_subjects(sample: Sample, groups: Sequence[Group]) -> list[Place]:
    """The levels whose rows are all of one subject."""
    return [
        (group.name, group.levels[code])
        for group in groups
        for code in np.flatnonzero(subjects_in(sample, group.codes, len(group.levels)) == 1)
    ]


def blank(record: Record) -> Record:
    """The record with its size, and without its figures."""
    kept = {field: value if field in _NAMING else None for field, value in record.items()}
    return kept | {"method": "withheld", "note": WITHHELD, "too_small": True}


def _concerns(record: Record, places: Collection[Place]) -> bool:
    return any((record["group"], record.get(end)) in places for end in ("level", "versus_level"))


def _telling(record: Record) -> bool:
    """Whether its being there says something: a method may apply only to one class."""
    return not record["primary"] or "grade" in (record["at"] or ())


def private_records(part: Json, places: Collection[Place]) -> list[Record]:
    """What `without` leaves out of a part, with the name of the list that each comes from."""
    return [
        {"list": name, **record}
        for name in ("criteria", "estimates", "confusion")
        for record in part.get(name, ())
        if _concerns(record, places)
    ]


def without(part: Json, places: Collection[Place], *, in_order: bool = False) -> Json:
    """A part of the results in which these levels show only their size."""
    if not places:
        return part
    estimates = [
        blank(record) if _concerns(record, places) else record
        for record in part.get("estimates", ())
        if not (_concerns(record, places) and _telling(record))
    ]
    confusion = [table for table in part.get("confusion", ()) if not _concerns(table, places)]
    criteria = _verdicts(part.get("criteria", ()), places, in_order)
    return part | {"estimates": estimates, "confusion": confusion, "criteria": criteria}


def _verdicts(
    verdicts: Sequence[Record], places: Collection[Place], in_order: bool
) -> list[Record]:
    """One subject meets no criterion. In a fixed order, that ends the testing."""
    missed = [verdict["number"] for verdict in verdicts if _concerns(verdict, places)]
    found = []
    for verdict in verdicts:
        if _concerns(verdict, places):
            verdict = blank(verdict) | {"worst_case": False, "met": False}
        if in_order and missed and verdict["number"] > min(missed):
            verdict = verdict | {"tested": False, "met": False}
        found.append(verdict)
    return found
