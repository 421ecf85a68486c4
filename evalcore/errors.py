"""Errors meant for the user, and the exit codes of the command."""

import difflib
from collections.abc import Iterable
from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    TOOL = 1
    INPUT = 2
    HYGIENE = 3


class EvalcoreError(Exception):
    """The tool or its environment failed. The message is complete without a traceback."""

    exit_code = Exit.TOOL


class InputError(EvalcoreError, ValueError):
    """The plan or the data cannot be used. The message names the place, cause and remedy."""

    exit_code = Exit.INPUT


def listed(items: Iterable[object], most: int = 12) -> str:
    """Quote items for a message, cutting long items and long lists short."""
    texts = [str(item) for item in items]
    shown = ", ".join(repr(text if len(text) <= 60 else text[:57] + "...") for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or all of them when none is near."""
    options = list(choices)
    nearest = difflib.get_close_matches(word, options, n=1)
    return f"Did you mean {nearest[0]!r}?" if nearest else f"The choices are {listed(options, 20)}."
