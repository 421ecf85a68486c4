"""What the words in a column mean: classes, splits, identifiers and subgroup levels.

Each function takes one column from every file, since the files must agree.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evalcore.data.column import Column, plain, refuse
from evalcore.data.model import SPLITS
from evalcore.data.values import MISSING, text
from evalcore.errors import InputError, listed
from evalcore.stats.arrays import Ints
from evalcore.study.fields import Split, one_line
from evalcore.study.schema import Truth

MOST_LEVELS = 500
UNKNOWN = "unknown"
NEGATIVE, POSITIVE, NO_TRUTH, EXCLUDED = range(4)

_SPLIT_WORDS = {
    "train": "train training trn fit development derivation",
    "tune": "tune tuning val valid validate validation dev calibration",
    "test": "test testing tst holdout heldout eval evaluation",
}


class _Words:
    """The distinct spellings in a stacked column, so that each is interpreted only once."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        encoded = pa.concat_arrays([text(column) for column in columns]).dictionary_encode()
        self.spellings: list[str] = encoded.dictionary.to_pylist()
        self.codes: Ints = encoded.indices.to_numpy()
        self.place = f"{columns[0].source}, column {columns[0].name!r}"

    def refuse(self, bad: Sequence[bool], cause: str, remedy: str) -> None:
        refuse(self.columns, np.array(bad, bool)[self.codes], cause, remedy)


def _word(spelling: str) -> str:
    """pandas writes 1 as 1.0 in any column that has a blank."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", plain(spelling))


def _label(spelling: str) -> str:
    """One form for the spellings of a label: `1`, `1.0` and `TRUE`, or `Cancer` and `cancer`."""
    word = _word(spelling)
    return {"true": "1", "false": "0"}.get(word, word)


def classes(columns: Sequence[Column], truth: Truth) -> Ints:
    """NEGATIVE, POSITIVE, NO_TRUTH or EXCLUDED for each row. No class is ever guessed."""
    words = _Words(columns)
    if len(words.spellings) > MOST_LEVELS:
        raise InputError(
            f"{words.place}: {len(words.spellings):,} different values cannot be class labels. "
            "Name the column of true classes in truth.column."
        )
    meaning: dict[str, int] = {}
    declared = {POSITIVE: truth.positive, NEGATIVE: truth.negative, EXCLUDED: truth.exclude}
    for kind, spellings in declared.items():
        for spelling in spellings:
            if meaning.setdefault(_label(spelling), kind) != kind:
                raise InputError(f"truth: the label {spelling!r} has two meanings. Keep one.")
    meaning = dict.fromkeys(MISSING, NO_TRUTH) | meaning

    labels = [_label(spelling) for spelling in words.spellings]
    others = set(labels) - set(meaning)
    found = listed(sorted({label for label in words.spellings if _label(label) not in MISSING}))
    if not truth.positive:
        if others - {"0", "1"} or truth.negative:
            raise InputError(
                f"{words.place}: the labels are {found}, and the plan does not say which is "
                "positive. Set truth.positive."
            )
        meaning = {"0": NEGATIVE, "1": POSITIVE} | meaning
    elif len(others) > 1 and not any(meaning.get(label) == POSITIVE for label in labels):
        raise InputError(
            f"{words.place}: no row has the positive label {listed(truth.positive)}; the labels "
            f"are {found}. Correct truth.positive."
        )
    elif others and not truth.negative:
        absent = [label for label in truth.positive if _label(label) not in labels]
        if 0 < len(absent) < len(truth.positive):
            raise InputError(
                f"{words.place}: no row has the positive label {listed(absent)}; the labels are "
                f"{found}. Correct truth.positive, or list the others under truth.negative."
            )
        sizes: Counter[str] = Counter()
        for label, size in zip(labels, np.bincount(words.codes), strict=True):
            sizes[label] += size if label in others else 0
        # With one other label this settles the negative class. With more, the error below points
        # at the rarer ones.
        meaning[sizes.most_common(1)[0][0]] = NEGATIVE
    words.refuse(
        [label not in meaning for label in labels],
        "a label that the plan does not explain",
        f"The labels are {found}. Correct the value, or list each label under truth.positive, "
        "truth.negative or truth.exclude.",
    )
    return np.array([meaning[label] for label in labels], np.int8)[words.codes]


def splits(columns: Sequence[Column], declared: dict[str, Split]) -> pd.Categorical:
    def bare(spelling: str) -> str:
        return re.sub(r"(?<=[a-z])[\s_-]|(?<=.)set$", "", _label(spelling))

    meaning = {word: split for split, usual in _SPLIT_WORDS.items() for word in usual.split()}
    meaning |= {bare(spelling): split for spelling, split in declared.items()}
    if clashes := [word for word, split in declared.items() if meaning[bare(word)] != split]:
        raise InputError(
            f"read.splits: {listed(clashes)} differs from another word only in case or spacing. "
            "Rename one of them in the data."
        )
    words = _Words(columns)
    meant = [meaning.get(bare(spelling)) for spelling in words.spellings[: MOST_LEVELS + 1]]
    meant += [None] * (len(words.spellings) - len(meant))
    remedy = "Use train, tune and test, or say what a word means: `read: {splits: {WORD: test}}`."
    words.refuse([split is None for split in meant], "an unknown split", remedy)
    if "test" not in meant:
        raise InputError(
            f"{words.place}: no row is in the test split; it holds {listed(words.spellings)}. "
            + remedy
        )
    codes = np.array([SPLITS.index(split) for split in meant], np.int8)[words.codes]
    return pd.Categorical.from_codes(codes, SPLITS)


def identifiers(columns: Sequence[Column]) -> pd.Series:
    """Identifiers as text. None may be missing, or overlap and clustering would go unseen."""
    values = pa.concat_arrays([text(column) for column in columns])
    if not pc.all(pc.string_is_ascii(values)).as_py():
        # Accents are stored in two ways, and copying picks up marks that do not show.
        values = pc.replace_substring_regex(values, "[\ufeff\u200b\u200e\u200f]", "")
        values = pa.array(pd.Series(values, dtype="str").str.normalize("NFC"), pa.large_string())
    if pc.any(pc.ends_with(values, ".0")).as_py():
        values = pc.replace_substring_regex(values, r"^(\d+)\.0$", r"\1")
    missing = pc.is_in(pc.ascii_lower(values), pa.array(MISSING, pa.large_string()))
    refuse(
        columns,
        missing.to_numpy(zero_copy_only=False),
        "a missing identifier",
        "Give every row one, or remove this column from the plan.",
    )
    return pd.Series(values, dtype="str")


def levels(columns: Sequence[Column]) -> pd.Categorical:
    """Subgroup levels. Spellings that differ in case or spacing take the most common one.

    Only a blank is unknown: `NA` may be North America.
    """
    words = _Words(columns)
    distinct, rows = len(words.spellings), len(words.codes)
    if distinct > MOST_LEVELS or distinct == rows > 10:
        raise InputError(
            f"{words.place}: {distinct:,} different values in {rows:,} rows are too many for a "
            f"subgroup (the limit is {MOST_LEVELS}). Remove it if it is an identifier, or give "
            f"cuts: `{{column: {columns[0].name}, cuts: [40, 65]}}`."
        )
    names = [one_line(spelling) or UNKNOWN for spelling in words.spellings]
    usual: dict[str, str] = {UNKNOWN: UNKNOWN}
    for _, name in sorted(zip(-np.bincount(words.codes), names, strict=True)):
        usual.setdefault(_word(name), name)
    codes, categories = pd.factorize(pd.Series([usual[_word(name)] for name in names]), sort=True)
    return pd.Categorical.from_codes(codes[words.codes], categories)
