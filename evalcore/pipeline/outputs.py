"""The outputs that jobs of different features hand to one another, and helps for writing one."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evalcore.cases.dataset import Dataset
from evalcore.inference.arrays import Floats, Ints
from evalcore.pipeline.analysis import PART, Json
from evalcore.pipeline.job import Output
from evalcore.pipeline.steps import Files
from evalcore.results.part import Part
from evalcore.store.cache import Entry
from evalcore.store.disk import as_json


@dataclass(frozen=True)
class Division:
    """The data in named portions, each with no trace of the other rows."""

    portions: dict[str, Dataset]
    #: What the analysis's steps need to know of them.
    layout: Json


@dataclass(frozen=True)
class Records(Output):
    """A part of the results."""

    part: Part
    #: Makes the job's files under private/, for which a run in memory has no use.
    private_files: Callable[[], Files] = dict

    def files(self) -> Files:
        return {PART: self.part.encoded(), **private(self.private_files())}

    @classmethod
    def read(cls, entry: Entry) -> Self:
        return cls(Part.decoded(entry.read(PART)))


@dataclass(frozen=True, eq=False)
class MadeScores(Output):
    """By classifier, rows of the cases and their scores, where the user's files give none."""

    scores: dict[str, tuple[Ints, Floats]]

    def files(self) -> Files:
        arrays = (array for pair in self.scores.values() for array in pair)
        return {"made.json": as_json(list(self.scores)), "made.npy": from_arrays(arrays)}

    @classmethod
    def read(cls, entry: Entry) -> Self:
        arrays = to_arrays(entry.read("made.npy"))
        return cls({name: (next(arrays), next(arrays)) for name in entry.json("made.json")})


def private(files: Files) -> Files:
    """Files that name cases or hold models, under private/, which Git is told to ignore."""
    own = {".gitignore": b"*\n", **files} if files else {}
    return {f"private/{name}": content for name, content in own.items()}


def from_arrays(arrays: Iterable[Floats | Ints]) -> bytes:
    file = io.BytesIO()
    for array in arrays:
        np.save(file, array)
    return file.getvalue()


def to_arrays(content: bytes) -> Iterator[NDArray[Any]]:
    file = io.BytesIO(content)
    while file.tell() < len(content):
        yield np.load(file)
