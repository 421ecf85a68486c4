"""Whether stored verdicts follow from the stored figures. That holds whatever the method was."""

from collections.abc import Iterator

from evalcore.archive.extension import features_of
from evalcore.results.result import Result


def contradictions(result: Result) -> Iterator[str]:
    for feature in features_of(result):
        yield from feature.contradictions(result)
    if result.failed == bool(result.content["estimates"]) and result.classifiers:
        yield "checks: there are estimates if, and only if, no check has failed"


def clears(limit: float | None, sign: int, goal: float) -> bool:
    """Whether a limit is above its goal or, with a negative sign, below it."""
    return limit is not None and sign * limit > sign * goal
