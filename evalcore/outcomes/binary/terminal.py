"""The headline figures of each locked classifier, at its first threshold."""

from collections.abc import Iterator

from evalcore.cli.extension import HeadlineRow, TerminalExtension
from evalcore.inference import catalogue
from evalcore.outcomes.binary.metrics import METRICS
from evalcore.outcomes.binary.report.binary_results import BinaryResults
from evalcore.results.result import Result


def headline_points(thresholds: list[float]) -> Iterator[tuple[str, float | None]]:
    """Each headline metric that a classifier with these thresholds has, and where it is shown."""
    for name in filter(METRICS.__contains__, catalogue.headline()):
        if METRICS[name].basis != "table":
            yield name, None
        elif thresholds:
            yield name, thresholds[0]


class BinaryTerminal(TerminalExtension):
    def headline(self, result: Result) -> Iterator[HeadlineRow]:
        binary = result.view(BinaryResults)
        # An analysis by period has no figures of the whole test set.
        for name in result.classifiers if binary.records else ():
            points = headline_points(binary.thresholds(name))
            yield HeadlineRow(name, {m: binary.get(name, m, cut) for m, cut in points})


EXTENSION = BinaryTerminal()
