"""The readers' scores of the test set, and whether their design is one that can be analysed."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from evalcore.cases.dataset import Dataset
from evalcore.cases.labels import reading_order
from evalcore.errors import InputError, listed
from evalcore.inference.arrays import Bools, Floats, Ints

#: Modalities times readers times cases.
MOST_READINGS = 100_000_000
#: Good readers may agree on every yes and no, but not also on so many ratings of other kinds.
_TELLING = 20


class Readings:
    """A reader's readings of a case count from 0, in the order of their `repeat`."""

    def __init__(self, data: Dataset) -> None:
        scores, analysed = data.scores, data.analysed
        scores = scores[scores["reader"].notna() & analysed[scores["row"].to_numpy()]]
        # Parquet does not keep the order of categories.
        self._table = scores.take(np.argsort(_ordered(scores["repeat"]).codes, kind="stable"))
        names = _ordered(self._table["reader"])
        self.modalities = data.scored_on_occasions
        self.readers: list[str] = list(names.categories)
        self._reader: Ints = names.codes
        self._case: Ints = (np.cumsum(analysed) - 1)[self._table["row"].to_numpy()]
        key = ["classifier", "reader", "row"]
        self._turn: Ints = self._table.groupby(key, observed=True).cumcount().to_numpy()
        #: Which rows of the test set anyone read.
        self.read: Bools = np.bincount(self._case, minlength=int(analysed.sum())) > 0

    def scores(self, modality: str, turn: int) -> Floats:
        """A row per reader and a column per row of the test set; NaN where there is no reading."""
        own = (self._table["classifier"] == modality).to_numpy() & (self._turn == turn)
        values = np.full((len(self.readers), len(self.read)), np.nan)
        values[self._reader[own], self._case[own]] = self._table["score"].to_numpy()[own]
        return values

    def summary(self) -> dict[str, Any]:
        return {
            "modalities": self.modalities,
            "readers": self.readers,
            "cases": int(self.read.sum()),
            "unread": int((~self.read).sum()),
            "readings": np.bincount(self._turn).tolist(),
        }

    def require_crossed(self) -> None:
        if not self.readers:
            raise InputError("columns.reader: no reader scored a test case. Correct the column.")
        if len(self.modalities) * len(self.readers) * len(self.read) > MOST_READINGS:
            raise InputError(
                f"columns.reader: the design is over the limit of {MOST_READINGS:,} readings."
            )
        done = np.array([~np.isnan(self.scores(name, 0)) for name in self.modalities])
        done = done[:, :, self.read]
        if done.all():
            self._refuse_copies()
            return
        gaps = (~done).sum(2)
        places = [
            f"reader {listed([self.readers[r]])} lacks {gaps[m, r]:,} of {done.shape[2]:,} cases "
            f"in {listed([self.modalities[m]])}"
            for m, r in np.argwhere(gaps)[:4]
        ]
        raise InputError(
            f"columns.reader: the study is not fully crossed. It is {_design(done)}: "
            f"{'; '.join(places)}{'; and more' * (len(np.argwhere(gaps)) > 4)}. Only a design in "
            "which every reader scores every case in every modality is analysed. Supply the "
            "missing readings, or evaluate each fully crossed part on its own."
        )

    def _refuse_copies(self) -> None:
        """A reader under two codes would narrow every interval.

        Readers who are all alike are a standalone classifier, which the report points out.
        """
        scores = np.hstack([self.scores(name, 0)[:, self.read] for name in self.modalities])
        alike = defaultdict(list)
        for name, own in zip(self.readers, scores, strict=True):
            alike[own.tobytes()].append(name)
        for names in alike.values():
            if not 1 < len(names) < len(self.readers):
                continue
            counts = np.unique(scores[self.readers.index(names[0])], return_counts=True)[1]
            if np.sort(counts)[:-2].sum() >= _TELLING:
                raise InputError(
                    f"columns.reader: readers {listed(names)} gave the same score in all "
                    f"{scores.shape[1]:,} readings, so they are one reader. Remove the copies."
                )


def _ordered(names: pd.Series) -> pd.Categorical:
    return pd.Categorical(names.astype("str"), sorted(names.dropna().unique(), key=reading_order))


def _design(done: Bools) -> str:
    """The usual name of a design, from which modality, reader and case were read."""
    if len(done) > 1 and (done.any(2).sum(0) == 1).all():
        return "a design with readers nested within modalities"
    if len(done) > 1 and (done.any(1).sum(0) == 1).all():
        return "a design with cases nested within modalities"
    if (done.any(0).sum(0) == 1).all():
        return "a design with cases nested within readers"
    blocks = np.unique(done.any(0), axis=0)
    if (done == done[0]).all() and (blocks.sum(0) == 1).all():
        return "a split-plot design, in which groups of readers have their own cases"
    return "a design with missing readings"
