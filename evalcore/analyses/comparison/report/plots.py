"""The forest plot of differences in AUC."""

from collections.abc import Sequence

from evalcore.document import canvas
from evalcore.document.canvas import Plot
from evalcore.outcomes.binary.report.forest import MOST_HEIGHT, frame, label_row, whiskers
from evalcore.results.records import Record


def differences(pairs: Sequence[Record]) -> list[Plot]:
    if all(pair.estimate is None for pair in pairs):
        return []
    widest = max(canvas.inches(f"{pair.classifier} minus {pair.versus}") for pair in pairs)
    panels, left, step = [], min(widest + 0.15, 2.6), 0.36
    for part in canvas.chunks(pairs, int(MOST_HEIGHT / step)):
        figure, [axes] = canvas.sheet("full", step * len(part), left=left, bottom=0.46)
        frame(axes, len(part), "Difference in AUC", pairs, 0)
        axes.axvline(0, color=canvas.INK, linewidth=0.8, zorder=2)
        whiskers(axes, list(enumerate(part)), {"color": canvas.INK, "marker": "o"})
        for row, pair in enumerate(part):
            first, second = str(pair.classifier), f"minus {pair.versus}"
            text = f"{first} {second}"
            if canvas.fitted(text, left - 0.1) != text:
                text = "\n".join(canvas.fitted(line, left - 0.1) for line in (first, second))
            label_row(axes, row, text)
        panels.append(canvas.panel(figure, "full", "Differences in AUC with their intervals."))
    return panels
