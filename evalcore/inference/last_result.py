"""Sharing intermediate results between the figures of one slice of data."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")


def kept(function: Callable[Concatenate[S, P], T]) -> Callable[Concatenate[S, P], T]:
    """Keep a function's last result on its first argument, so that it goes when that does."""

    @wraps(function)
    def remembered(holder: S, /, *args: P.args, **keywords: P.kwargs) -> T:
        memory: dict[Any, Any] = vars(holder).setdefault("_kept", {})
        if function not in memory or memory[function][0] != (args, keywords):
            memory[function] = (args, keywords), function(holder, *args, **keywords)
        return memory[function][1]

    return remembered
