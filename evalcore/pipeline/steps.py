"""A step is a kind of work, and one Snakemake rule. A job is one piece of it in one run.

A job has its step's name or, where a step has several, a name such as `sweep:3`.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

#: A job's outputs, by name.
Files = dict[str, bytes]
#: In order. `fit` is whatever the analyses wait for.
Stage = Literal["ingest", "hygiene", "fit", "analyse", "results", "render"]

#: The steps whose outputs decide which other jobs there are, and their keys.
GATE = ("ingest", "hygiene")

# Importing packages with circular imports from two threads at once can deadlock.
_IMPORTS = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class Step:
    name: str
    #: What the terminal says while one of its jobs runs.
    label: str
    stage: Stage
    #: The function that does a job, as `module:function`. It is imported only if one must be done.
    work: str
    #: The steps whose outputs it reads.
    needs: tuple[str, ...] = ()
    #: The files that each of its jobs always writes.
    outputs: tuple[str, ...] = ()
    #: Whether its jobs are named `name:instance`.
    several: bool = False
    #: What a job first asks of a cluster.
    minutes: int = 60
    #: Whether a job can use every core.
    parallel: bool = False
    #: Whether it is too small to be sent to a cluster.
    local: bool = False


def kind(job: str) -> str:
    """The name of a job's step."""
    return job.partition(":")[0]


def instance(job: str) -> str:
    """What tells a job from the others of its step. Empty if there are none."""
    return job.partition(":")[2]


def imported(function: str) -> Callable[..., Any]:
    module, _, name = function.partition(":")
    with _IMPORTS:
        return getattr(import_module(module), name)
