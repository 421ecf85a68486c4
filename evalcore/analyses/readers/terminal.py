"""The headline figures of the readers, under each modality."""

from collections.abc import Iterator

from evalcore.analyses.readers.report.reader_results import ReaderResults
from evalcore.cli.extension import HeadlineRow, TerminalExtension
from evalcore.outcomes.binary.terminal import headline_points
from evalcore.results.result import Result


class ReadersTerminal(TerminalExtension):
    def headline(self, result: Result) -> Iterator[HeadlineRow]:
        panels = result.view(ReaderResults)
        for name in panels.modalities:
            subset = f", {panels.design['cases']:,} cases" if panels.design.get("unread") else ""
            points = headline_points(panels.thresholds(name))
            figures = {m: found for m, cut in points if (found := panels.get(name, m, cut))}
            yield HeadlineRow(f"{name} (readers{subset})", figures)


EXTENSION = ReadersTerminal()
