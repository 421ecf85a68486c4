"""Every plot of a report."""

from evalcore.document import canvas
from evalcore.report.extension import Pictures, extensions_for
from evalcore.report.flow_diagram import flow_diagram
from evalcore.results.result import Result
from evalcore.study.schema import Study


def draw(result: Result, study: Study) -> Pictures:
    with canvas.drawing():
        plots = {"flow": [flow_diagram(result)]}
        for each in extensions_for(result):
            plots |= {kind: list(own) for kind, own in each.plots(result, study).items()}
    return canvas.as_pictures(plots)


def svg_files(pictures: Pictures) -> dict[str, bytes]:
    return {each.file: each.svg.encode() for own in pictures.values() for each in own}
