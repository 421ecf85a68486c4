"""What a feature prints of a result, as the `EXTENSION` of its `terminal.py`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rich.text import Text

from evalcore import registry
from evalcore.results.records import Record
from evalcore.results.result import Result


@dataclass(frozen=True)
class HeadlineRow:
    label: str
    #: By the name of each metric. One that no row has gets no column.
    figures: Mapping[str, Record]


class TerminalExtension:
    #: Its files in `private/` that list no rows at fault, and what each holds.
    private_files: Mapping[str, str] = {}

    def headline(self, result: Result) -> Iterable[HeadlineRow]:
        """Its rows in the table that a run prints first."""
        return ()

    def figures(self, result: Result) -> Iterable[Text]:
        """Lines under that table."""
        return ()

    def verdicts(self, result: Result) -> Iterable[Text]:
        """Lines after every feature's figures."""
        return ()

    def verdicts_in_brief(self, result: Result) -> Iterable[str]:
        """For `verify`, a line for each verdict that it has recomputed."""
        return ()


def features(result: Result) -> tuple[TerminalExtension, ...]:
    return registry.extensions_on(result.outcome, "terminal", TerminalExtension)
