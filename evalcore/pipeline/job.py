"""What the work of an analysis is handed, and what it gives back, in the cache or in memory."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar, cast

from evalcore.pipeline.steps import Files, instance
from evalcore.store.cache import Entry
from evalcore.study.schema import Study


class Output(ABC):
    """What a job gives. In memory, later jobs are handed the object itself."""

    @abstractmethod
    def files(self) -> Files:
        """As the cache keeps it. The files under private/ are published."""

    @classmethod
    @abstractmethod
    def read(cls, entry: Entry) -> Self:
        """As much of it as later jobs need."""


Given = TypeVar("Given", covariant=True)
Kind = TypeVar("Kind", bound=Output)
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Job(Generic[Given]):
    """Its key holds its name, `study`, `given` and the keys of what it needs. It sees no more."""

    name: str
    #: The study under the step's mask.
    study: Study
    #: What the step's `given` chose for it.
    given: Given
    #: For each of its step's `needs` after the gate, the outputs by the name of their job.
    needed: Mapping[str, Mapping[str, Entry | Output]]
    cores: int | None
    #: To be called with the share of the work that is done.
    progress: Callable[[float], None] | None = None
    #: The jobs of a run in memory have the same one.
    memo: dict[object, tuple[Study, Any]] = field(default_factory=dict)

    @property
    def instance(self) -> str:
        return instance(self.name)

    def outputs(self, need: str, kind: type[Kind]) -> dict[str, Kind]:
        """Those of one of its step's `needs`, by the name of their job."""
        return {
            name: kind.read(each) if isinstance(each, Entry) else cast(Kind, each)
            for name, each in self.needed[need].items()
        }

    def shared(self, make: Callable[[Self], T]) -> T:
        """`make(self)`, or in memory what it gave the job before, if that saw the same study.

        What it makes must not depend on which of those jobs it is handed.
        """
        if make not in self.memo or self.memo[make][0] != self.study:
            self.memo.pop(make, None)  # Two need not be held at once.
            self.memo[make] = self.study, make(self)
        return self.memo[make][1]
