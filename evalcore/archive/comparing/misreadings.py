"""Data that a release before 0.3.0 read otherwise, so that any of its figures may differ."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from evalcore.archive.extension import features
from evalcore.cases.labels import Words
from evalcore.cases.parts import FileTable
from evalcore.files.values import MISSING
from evalcore.study.schema import Study

FIXED_IN = (0, 3, 0)


def misreadings(read: Callable[[], Sequence[FileTable]], study: Study) -> Iterator[str]:
    """What was changed, wherever these data show that it can matter."""
    parts = cache(read)  # Most studies have no such column, and are not read again.

    def spellings(name: str) -> list[str]:
        columns = [part.table[name] for part in parts() if name in part.table]
        found = Words(columns).spellings if columns else []
        return [each for each in found if each.lower() not in MISSING]

    for feature in features():
        yield from feature.misreadings(study, spellings)
