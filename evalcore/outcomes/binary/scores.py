"""Calls and class probabilities as one score per row, which speaks for the positive class."""

from collections.abc import Mapping

import numpy as np

from evalcore.cases.labels import Classes, Words
from evalcore.cases.scores import Stack, looked_up, probabilities
from evalcore.cases.spellings import exact_form
from evalcore.errors import InputError, each, listed
from evalcore.files.column import refuse
from evalcore.files.values import MISSING_NUMBER
from evalcore.inference.arrays import Floats
from evalcore.outcomes.binary.truth import NEGATIVE, POSITIVE
from evalcore.study.fields import label_form

_CALLS = dict.fromkeys(("yes", "y", "positive", "pos"), 1.0)
_CALLS |= dict.fromkeys(("no", "n", "negative", "neg"), 0.0)
#: How far from 1 the probabilities may add up, per class, since they are often rounded.
_ROUNDING = 0.00501


def calls(words: Words, classes: Classes) -> Floats:
    labelled = {label: float(kind) for label, kind in classes.meaning.items() if kind <= POSITIVE}
    form = classes.form
    if form != label_form:
        form = exact_form(labelled, [*MISSING_NUMBER, *_CALLS])
    # Calls in the words of the truth mean what those do, even if "no" is the positive class.
    reversed_ = any(_CALLS.get(label_form(label), call) != call for label, call in labelled.items())
    return looked_up(
        words,
        form,
        labelled if reversed_ else _CALLS | labelled,
        "not a number or a yes/no call",
        "Correct the value or, for ordered labels, list them from low to high under `ratings`.",
    )


def positive_share(
    stack: Stack,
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
    values = np.array(each(lambda name: probabilities(stack(name), decimal), names.values()))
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
