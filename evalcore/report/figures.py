"""Every figure of a report, as panels that the page lays out."""

from evalcore.report import canvas, curve_plots, forest_plots
from evalcore.report.results import Results


def draw(results: Results) -> dict[str, list[canvas.Panel]]:
    """Panels by kind. Files are named by kind and number, never by a user's text."""
    with canvas.drawing():
        return {
            **curve_plots.curve_panels(results),
            "differences": forest_plots.differences(results),
            "subgroups": forest_plots.subgroups(results),
        }
