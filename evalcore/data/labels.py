"""What the words in a column mean: classes, splits, identifiers and subgroup levels.

Each function takes one column from every file, since the files must agree.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evalcore.data.column import Column, refuse
from evalcore.data.model import SPLITS
from evalcore.data.values import MISSING, text
from evalcore.errors import InputError, listed
from evalcore.stats.arrays import Floats, Ints
from evalcore.study.fields import Split, label_form, one_line, word_form
from evalcore.study.schema import Truth

MOST_LEVELS = 500
UNKNOWN = "unknown"
NEGATIVE, POSITIVE, NO_TRUTH, EXCLUDED = range(4)

_SPLIT_WORDS = {
    "train": "train training trn fit development derivation",
    "tune": "tune tuning val valid validate validation dev calibration",
    "test": "test testing tst holdout heldout eval evaluation",
}


class Words:
    """The distinct spellings in a stacked column, so that each is interpreted only once."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        # Making text of the distinct values only is much quicker, for the usual types.
        usual = (pa.bool_(), pa.int64(), pa.float64(), pa.string(), pa.large_string())
        arrays = (each.values if each.values.type in usual else text(each) for each in columns)
        stored = [values.dictionary_encode(null_encoding="encode") for values in arrays]
        distinct = (replace(c, values=s.dictionary) for c, s in zip(columns, stored, strict=True))
        numbers: dict[str, int] = {}
        codes = []
        for column, each in zip(distinct, stored, strict=True):
            own = [numbers.setdefault(word, len(numbers)) for word in text(column).to_pylist()]
            codes.append(np.array(own, np.int32)[each.indices.to_numpy()])
        self.ends = np.cumsum([len(each) for each in codes])
        self.spellings = list(numbers)
        self.codes: Ints = np.concatenate(codes)
        self.place = f"{columns[0].source}, column {columns[0].name!r}"

    def refuse(self, bad: Sequence[bool], cause: str, remedy: str) -> None:
        refuse(self.columns, np.array(bad, bool)[self.codes], cause, remedy)


def classes(columns: Sequence[Column], truth: Truth) -> tuple[Ints, dict[str, int]]:
    """NEGATIVE, POSITIVE, NO_TRUTH or EXCLUDED for each row, and for each label's form.

    No class is ever guessed.
    """
    words = Words(columns)
    if len(words.spellings) > MOST_LEVELS:
        raise InputError(
            f"{words.place}: {len(words.spellings):,} different values cannot be class labels. "
            "Name the column of true classes in truth.column."
        )
    meaning: dict[str, int] = {}
    declared = {POSITIVE: truth.positive, NEGATIVE: truth.negative, EXCLUDED: truth.exclude}
    for kind, spellings in declared.items():
        for spelling in spellings:
            if meaning.setdefault(label_form(spelling), kind) != kind:
                raise InputError(f"truth: the label {spelling!r} has two meanings. Keep one.")
    meaning = dict.fromkeys(MISSING, NO_TRUTH) | meaning

    labels = [label_form(spelling) for spelling in words.spellings]
    others = set(labels) - set(meaning)
    found = listed(sorted({label for label in words.spellings if label_form(label) not in MISSING}))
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
        absent = [label for label in truth.positive if label_form(label) not in labels]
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
    return np.array([meaning[label] for label in labels], np.int8)[words.codes], meaning


def _bare(spelling: str) -> str:
    return re.sub(r"(?<=[a-z])[\s_-]|(?<=.)set$", "", label_form(spelling))


def usual_split(spelling: str) -> str | None:
    bare = _bare(spelling)
    return next((split for split, words in _SPLIT_WORDS.items() if bare in words.split()), None)


def splits(columns: Sequence[Column], declared: dict[str, Split], *, tested: bool = True) -> Ints:
    """Each row's position in SPLITS."""
    meaning = {_bare(spelling): split for spelling, split in declared.items()}
    if clashes := [word for word, split in declared.items() if meaning[_bare(word)] != split]:
        raise InputError(
            f"read.splits: {listed(clashes)} differs from another word only in case or spacing. "
            "Rename one of them in the data."
        )
    words = Words(columns)
    meant = [meaning.get(_bare(s)) or usual_split(s) for s in words.spellings[: MOST_LEVELS + 1]]
    meant += [None] * (len(words.spellings) - len(meant))
    remedy = "Use train, tune and test, or say what a word means: `read: {splits: {WORD: test}}`."
    words.refuse([split is None for split in meant], "an unknown split", remedy)
    if tested and "test" not in meant:
        raise InputError(
            f"{words.place}: no row is in the test split; it holds {listed(words.spellings)}. "
            + remedy
        )
    return np.array([SPLITS.index(split) for split in meant], np.int8)[words.codes]


def refuse_splits(columns: Sequence[Column]) -> None:
    """Stop if a column that the plan does not name marks training rows beside others."""
    words = Words(columns)
    meant = set(map(usual_split, words.spellings[:MOST_LEVELS]))
    if "train" in meant and meant & {"tune", "test"}:
        raise InputError(
            f"{words.place}: it holds {listed(words.spellings)}, but the plan takes every row as "
            f"test. Add `columns: {{split: {columns[0].name}}}`. If no classifier saw those rows, "
            "also call them test in read.splits."
        )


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


def fingerprints(columns: Sequence[Column]) -> pd.Series:
    """Programs differ on whether a digest's hexadecimal digits are capitals."""
    values = identifiers(columns)
    return values.mask(values.str.fullmatch("[0-9A-Fa-f-]+"), values.str.lower())


def levels(columns: Sequence[Column], *, growing: bool = False) -> pd.Categorical:
    """Subgroup levels: categories, if there are few enough to report on."""
    words = Words(columns)
    distinct, rows = len(words.spellings), len(words.codes)
    if distinct > MOST_LEVELS or distinct == rows > 10:
        raise InputError(
            f"{words.place}: {distinct:,} different values in {rows:,} rows are too many for a "
            f"subgroup (the limit is {MOST_LEVELS}). Remove it if it is an identifier, or give "
            f"cuts: `{{column: {columns[0].name}, cuts: [40, 65]}}`."
        )
    return _categories(words, growing)


def categories(columns: Sequence[Column], *, growing: bool = False) -> pd.Categorical:
    """Sites and other categories, with null for the unknown one."""
    found = _categories(Words(columns), growing)
    return found.set_categories(found.categories.drop(UNKNOWN, errors="ignore"))


def verbatim(columns: Sequence[Column]) -> pd.Categorical | Floats:
    """A trainer's input as written, since `Aa` may not be `AA`. True and false are 1 and 0."""
    words = Words(columns)
    logical = dict.fromkeys(MISSING, np.nan) | {"true": 1.0, "false": 0.0}
    if all(word.lower() in logical for word in words.spellings):
        return np.array([logical[word.lower()] for word in words.spellings])[words.codes]
    return pd.Categorical(pd.array([word or None for word in words.spellings], "str"))[words.codes]


def _categories(words: Words, growing: bool) -> pd.Categorical:
    """Spellings that differ in case or spacing take the most common one.

    If the files are a `growing` series, the first that has a level names it, so that a new file
    renames nothing. Only a blank is unknown: `NA` may be North America.
    """
    names = [one_line(spelling) or UNKNOWN for spelling in words.spellings]
    usual: dict[str, str] = {UNKNOWN: UNKNOWN}
    for part in np.split(words.codes, words.ends[:-1]) if growing else [words.codes]:
        counts = np.bincount(part)
        for _, name in sorted((-counts[code], names[code]) for code in np.flatnonzero(counts)):
            usual.setdefault(word_form(name), name)
    codes, distinct = pd.factorize(pd.Series([usual[word_form(name)] for name in names]), sort=True)
    return pd.Categorical.from_codes(codes[words.codes], distinct)


def reading_order(level: str) -> tuple[bool, list[str | float], str]:
    """Numbers within a name sort by value, so that site 2 comes before site 10."""
    parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", level.casefold())
    return level == UNKNOWN, [float(p) if i % 2 else p for i, p in enumerate(parts)], level
