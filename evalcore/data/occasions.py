"""Who gave each score, and on which reading of the case."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from evalcore.data import labels
from evalcore.data.column import Column
from evalcore.data.records import Found, Records
from evalcore.data.values import MISSING_NUMBER
from evalcore.errors import InputError
from evalcore.stats.arrays import Ints
from evalcore.study.classifier import Classifier
from evalcore.study.fields import word_form
from evalcore.study.resampling import MOST_READERS


def _names(columns: Sequence[Column]) -> pd.Categorical:
    """Null for a blank. Names sort by their numbers, so that reading 2 comes before reading 10."""
    words = labels.Words(columns)
    forms = [word_form(spelling) for spelling in words.spellings]
    shown: dict[str, str] = {}
    for spelling, form in sorted(zip(words.spellings, forms, strict=True)):
        if form not in MISSING_NUMBER:
            shown.setdefault(form, form if re.fullmatch(r"-?\d+", form) else spelling)
    if len(shown) > MOST_READERS:
        raise InputError(
            f"{words.place}: {len(shown):,} different values are over the limit of "
            f"{MOST_READERS} readers or repeats. Correct the plan's columns."
        )
    order = {form: code for code, form in enumerate(sorted(shown, key=labels.reading_order))}
    codes = np.array([order.get(form, -1) for form in forms], int)[words.codes]
    return pd.Categorical.from_codes(codes, pd.Index([shown[form] for form in order], dtype="str"))


class Occasions:
    """The reader and repeat of each record. Without `columns.reader` there are none."""

    def __init__(self, records: Records) -> None:
        self._records, columns = records, records.study.columns
        roles = {"reader": columns.reader, "repeat": columns.repeat}
        self.of: dict[str, pd.Categorical] = {}
        for role, name in roles.items():
            if name and not any(part.describes(name, records.study) for part in records.parts):
                raise InputError(f"columns.{role}: no file has a column {name!r}. Correct it.")
            if name:
                self.of[role] = records.fact(name, _names).of(np.arange(len(records)))

    def divided(self, source: Ints) -> Ints:
        """Each reader's pass over the cases is a source, so a case may recur in each."""
        for values in self.of.values():
            source = source.astype(np.int64) * (MOST_READERS + 1) + values.codes + 1
        return source

    def are_read(self, name: str, scores: Found) -> bool:
        """Whether readers gave a classifier's scores. It is standalone if none of them did."""
        study = self._records.study
        if not self.of or name not in study.classifiers or name in study.readers.standalone:
            return False
        scored = np.flatnonzero(scores.held)[~np.isnan(scores.values)]
        nameless = scored[self.of["reader"].isna()[scored]]
        if len(nameless) == len(scored):
            return False
        scores.refuse(
            nameless,
            "a score without a reader",
            "Name the reader of every score or, for a standalone classifier, of none.",
        )
        _check_modality(name, study.classifiers[name])
        return True


def _check_modality(name: str, classifier: Classifier) -> None:
    if not all(isinstance(cut, float) for cut in classifier.threshold):
        raise InputError(
            f"classifiers.{name}.threshold: no rule tunes readers. Give the threshold as a number "
            "or a rating, or list the classifier in readers.standalone."
        )
    for key in ("equivocal", "failed", "trainer", "refit_scores"):
        if getattr(classifier, key):
            raise InputError(
                f"classifiers.{name}.{key}: this is not for scores that readers gave. Remove it, "
                "or list the classifier in readers.standalone."
            )
