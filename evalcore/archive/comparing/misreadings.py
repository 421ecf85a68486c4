"""Data that a release before 0.3.0 read otherwise, so that any of its figures may differ."""

import re
from collections.abc import Iterator, Sequence

from evalcore.cases.labels import Words
from evalcore.cases.parts import FileTable
from evalcore.files.values import MISSING
from evalcore.study.fields import label_form
from evalcore.study.schema import Study

FIXED_IN = (0, 3, 0)


def misreadings(parts: Sequence[FileTable], study: Study) -> Iterator[str]:
    """What was changed, wherever these data show that it can matter."""

    def spellings(name: str) -> list[str]:
        columns = [part.table[name] for part in parts if name in part.table]
        found = Words(columns).spellings if columns else []
        return [each for each in found if each.lower() not in MISSING]

    for name in sorted({f for each in study.trained for f in study.classifiers[each].features}):
        words = [each for each in spellings(name) if re.search(r"[^\d.,eE+-]", each)]
        logical = {each.lower() for each in words} & {"true", "false"}
        if logical or len(set(map(label_form, words))) < len(words):
            yield f"how the text of {name!r} reaches a trainer"
    if study.columns.repeat:
        # Names that differ in one count have always been taken in its order.
        names = spellings(study.columns.repeat)
        if len({re.sub(r"\d+", "", each.lower(), count=1) for each in names}) > 1:
            yield "the order of readers' sessions"
