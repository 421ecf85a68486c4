"""Every figure of a report, as panels that the page lays out."""

from collections.abc import Collection

from evalcore.analyses.audit.report.plots import trends
from evalcore.analyses.audit.report.queries import AuditResults
from evalcore.document import canvas
from evalcore.outcomes.binary.report import (
    curve_plots,
    forest_plots,
    probability_plots,
    shape_plots,
)
from evalcore.report.flow_diagram import flow_diagram
from evalcore.report.procedure_plots import learning_curves, reader_curves
from evalcore.results.queries import Results


def draw(results: Results, extras: Collection[str] = ()) -> dict[str, list[canvas.Plot]]:
    """Panels by kind. Files are named by kind and number, never by a user's text."""
    with canvas.drawing():
        if results.audit:
            return {"flow": flow_diagram(results), "trends": trends(AuditResults(results))}
        return {
            "flow": flow_diagram(results),
            **curve_plots.curve_panels(results),
            "prevalence": probability_plots.against_prevalence(results),
            "calibration": probability_plots.calibration(results),
            "net-benefit": probability_plots.net_benefit(results),
            "reader-curves": reader_curves(results),
            "learning-curves": learning_curves(results),
            "differences": forest_plots.differences(results),
            "subgroups": forest_plots.subgroups(results),
            "normal-deviate": shape_plots.normal_deviate(results)
            if "curve_shape" in extras
            else [],
            "hulls": shape_plots.hulls(results) if "convex_hull" in extras else [],
        }
