"""Every figure of a report, as panels that the page lays out."""

from collections.abc import Collection

from evalcore.report import canvas, curve_plots, forest_plots, probability_plots, shape_plots
from evalcore.report.audit import AuditResults
from evalcore.report.audit_plots import trends
from evalcore.report.flow_diagram import flow_diagram
from evalcore.report.procedure_plots import learning_curves, reader_curves
from evalcore.report.results import Results


def draw(results: Results, extras: Collection[str] = ()) -> dict[str, list[canvas.Panel]]:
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
