"""The headline figures of the readers, under each modality."""

from collections.abc import Iterator

from evalcore.cli.extension import HeadlineRow, TerminalExtension
from evalcore.outcomes.binary.terminal import headline_points
from evalcore.results.queries import Results


class ReadersTerminal(TerminalExtension):
    def headline(self, results: Results) -> Iterator[HeadlineRow]:
        panels = results.panels
        subset = f", {panels.design['cases']:,} cases" if panels.design.get("unread") else ""
        for name in panels.modalities:
            points = headline_points(panels.thresholds(name))
            figures = {m: found for m, cut in points if (found := panels.get(name, m, cut))}
            yield HeadlineRow(f"{name} (readers{subset})", figures)


EXTENSION = ReadersTerminal()
