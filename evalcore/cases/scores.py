"""A classifier's output as one number per row: scores, class probabilities, ratings or calls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from evalcore.cases.labels import NEGATIVE, POSITIVE, Classes, Words
from evalcore.cases.spellings import Form, Spellings, exact_form
from evalcore.errors import InputError, each, listed
from evalcore.files.column import Column, refuse
from evalcore.files.values import MISSING_NUMBER, is_text, matches, numbers, text
from evalcore.inference.arrays import Floats
from evalcore.study.classifier import Classifier
from evalcore.study.fields import label_form

_CALLS = dict.fromkeys(("yes", "y", "positive", "pos"), 1.0)
_CALLS |= dict.fromkeys(("no", "n", "negative", "neg"), 0.0)
#: How far from 1 the probabilities may add up, per class, since they are often rounded.
_ROUNDING = 0.00501


def read_scores(
    stack: Callable[[str], list[Column]],
    classifier: Classifier,
    classes: Classes,
    decimal: str | None,
    merging: Spellings,
) -> Floats:
    """`stack` gives a column from each file, and `classes` what each true label means."""
    if classifier.equivocal or classifier.failed:
        stack = partial(_blanked, stack, classifier)
    if not classifier.score:
        return _positive_share(stack, classifier.probabilities, classes, decimal)
    columns = stack(classifier.score)
    if classifier.ratings:
        return _ranks(Words(columns), classifier.ratings, merging)
    if classifier.scale == "probability":
        return _probabilities(columns, decimal)
    if any(map(_has_numbers, columns)):
        return numbers(columns, decimal)
    return _calls(Words(columns), classes)


def _ranks(words: Words, ratings: list[str], merging: Spellings) -> Floats:
    form = words.form(merging, label_form, ratings, MISSING_NUMBER)
    words.named(merging, form)
    ranks = {form(rating): rank for rank, rating in enumerate(ratings, 1)}
    remedy = f"Correct the value, or add it to the ratings {listed(ratings)}."
    return _looked_up(words, form, ranks, "an unknown rating", remedy)


def _calls(words: Words, classes: Classes) -> Floats:
    labelled = {label: float(kind) for label, kind in classes.meaning.items() if kind <= POSITIVE}
    form = classes.form
    if form != label_form:
        form = exact_form(labelled, [*MISSING_NUMBER, *_CALLS])
    # Calls in the words of the truth mean what those do, even if "no" is the positive class.
    reversed_ = any(_CALLS.get(label_form(label), call) != call for label, call in labelled.items())
    return _looked_up(
        words,
        form,
        labelled if reversed_ else _CALLS | labelled,
        "not a number or a yes/no call",
        "Correct the value or, for ordered labels, list them from low to high under `ratings`.",
    )


def no_results(columns: Sequence[Column], classifier: Classifier) -> Floats:
    """0 where a cell says that the result is equivocal, 1 where it failed, and otherwise NaN."""
    meaning = {label_form(word): 0.0 for word in classifier.equivocal}
    meaning |= {label_form(word): 1.0 for word in classifier.failed}
    words = Words(columns)
    return np.array([meaning.get(label_form(each), np.nan) for each in words.spellings])[
        words.codes
    ]


def _blanked(
    stack: Callable[[str], list[Column]], classifier: Classifier, name: str
) -> list[Column]:
    return [
        replace(
            each, values=pc.if_else(np.isnan(no_results([each], classifier)), each.values, None)
        )
        for each in stack(name)
    ]


def _has_numbers(column: Column) -> bool:
    number = r"(?i)^([+−-]?[.,]?\d|true$|false$)"
    if not is_text(column):
        return column.values.null_count < len(column.values)
    first = column.only(np.arange(len(column.rows)) < 100)
    return any(matches(text(part), number, missing=False).any() for part in (first, column))


def _looked_up(
    words: Words, form: Form, meaning: Mapping[str, float], cause: str, remedy: str
) -> Floats:
    known = {**dict.fromkeys(MISSING_NUMBER, np.nan), **meaning}
    forms = list(map(form, words.spellings))
    words.refuse([each not in known for each in forms], cause, remedy)
    return np.array([known[each] for each in forms], float)[words.codes]


def _probabilities(columns: Sequence[Column], decimal: str | None) -> Floats:
    values = numbers(columns, decimal)
    refuse(
        columns,
        (values < 0) | (values > 1),
        "a probability outside 0 to 1",
        "Correct the value, or declare `scale: score` or `scale: logit`.",
    )
    return values


def _positive_share(
    stack: Callable[[str], list[Column]],
    names: Mapping[str, str],
    classes: Classes,
    decimal: str | None,
) -> Floats:
    """The sum of the positive classes' probabilities."""
    kinds = [classes.meaning.get(classes.form(label)) for label in names]
    strange = [label for label, kind in zip(names, kinds, strict=True) if kind is None]
    if strange or not {POSITIVE, NEGATIVE} <= set(kinds):
        cause = (
            f"{listed(strange)} is not a class of the truth" if strange else "a class is missing"
        )
        raise InputError(
            f"probabilities: {cause}. Give each label of the truth its column, and list the "
            "labels under truth.positive and truth.negative."
        )
    values = np.array(each(lambda name: _probabilities(stack(name), decimal), names.values()))
    blank = np.isnan(values)
    refuse(
        stack(next(iter(names.values()))),
        (blank.any(0) & ~blank.all(0)) | (np.abs(values.sum(0) - 1) > _ROUNDING * len(names)),
        f"the probabilities {listed(names.values())} do not add up to 1",
        "Correct them, name every class, or name only the positive class's column in `score`.",
    )
    total = values[[kind == POSITIVE for kind in kinds]].sum(0)
    if kinds.count(POSITIVE) == 1:
        return total
    # 0.1 + 0.7 must meet a threshold of 0.8, and tie with 0.3 + 0.5.
    return np.minimum([float(f"{value:.15g}") for value in total], 1)
