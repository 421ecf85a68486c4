"""Who gave each score, and on which reading of the case."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from evalcore.data import labels
from evalcore.data.column import Column
from evalcore.data.dates import dates
from evalcore.data.records import Found, Records
from evalcore.data.values import MISSING_NUMBER
from evalcore.errors import InputError, listed
from evalcore.stats.arrays import Ints
from evalcore.study.classifier import Classifier
from evalcore.study.fields import word_form
from evalcore.study.resampling import MOST_READERS

_SEQUENCES = (
    *("first second third fourth", "1st 2nd 3rd 4th", "i ii iii iv", "a b c d"),
    *("test retest", "pre post", "initial repeat"),
)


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


def _sessions(columns: Sequence[Column], date_format: str | None) -> pd.Categorical:
    """Under names that sort in the order in which the readings were made."""
    names = _names(columns)
    forms = [word_form(name) for name in names.categories]
    for words in map(str.split, _SEQUENCES):
        if set(forms) <= set(words):
            return names.rename_categories([f"{words.index(form) + 1}" for form in forms])
    counted = all(re.fullmatch(r"\D*\d+\D*|\d{4}-\d\d-\d\d[ t][\d:.]+", form) for form in forms)
    if len(forms) < 2 or (counted and len({re.sub(r"\d+", "", form) for form in forms}) == 1):
        return names
    try:
        return pd.Categorical(pd.Series(dates(columns, date_format)).dt.strftime("%Y-%m-%d"))
    except InputError:
        raise InputError(
            f"{columns[0].source}, column {columns[0].name!r}: it is not clear which of "
            f"{listed(names.categories, 6)} came first. Number the sessions 1, 2, and so on."
        ) from None


class Occasions:
    """The reader and repeat of each record. Without `columns.reader` there are none."""

    def __init__(self, records: Records) -> None:
        self._records, columns = records, records.study.columns
        sessions = partial(_sessions, date_format=records.study.read.date_format)
        roles: dict[str, tuple[str | None, Callable[[Sequence[Column]], pd.Categorical]]] = {
            "reader": (columns.reader, _names),
            "repeat": (columns.repeat, sessions),
        }
        self.of: dict[str, pd.Categorical] = {}
        for role, (name, parse) in roles.items():
            if name and not any(part.describes(name, records.study) for part in records.parts):
                raise InputError(f"columns.{role}: no file has a column {name!r}. Correct it.")
            if name:
                self.of[role] = records.fact(name, parse).of(np.arange(len(records)))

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


def stand_ins(readings: pd.DataFrame) -> Ints:
    """The records that were left blank, so that a second reading would pass for the first.

    In a crossover, a blank only says that the case was read in another modality that time. So a
    blank counts if its record has no score at all, or if the later session is one in which the
    reader read other cases again.
    """
    case, blank = ["row", "reader"], readings["score"].isna()
    readings = readings.assign(repeat=readings["repeat"].cat.codes)
    given = readings.loc[~blank, [*case, "repeat"]]
    first = given.groupby(case, observed=True, as_index=False).min()
    passed = readings[blank].merge(first, on=case).query("repeat_x < repeat_y")
    sessions = ["reader", "repeat_x", "repeat_y"]
    again = first.merge(given, on=case).set_index(sessions).index
    return np.asarray(
        passed["record"][passed["empty"] | passed.set_index(sessions).index.isin(again)]
    )
