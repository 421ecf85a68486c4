"""The section on data hygiene."""

from evalcore.document.tables import TableBuilder, cell, detail, heading, text_cell
from evalcore.report.cells import status_badge
from evalcore.report.extension import Context, Values


def build(context: Context) -> Values:
    checks = context.result.checks
    table = TableBuilder("checks", "checks", "long").head(["Check", "Result", "Finding"])
    for check in checks:
        finding = text_cell(check.message)
        if check.why:
            finding.paragraphs = context.wording.paragraphs("cells/finding.html", {"check": check})
        table.row(heading(check.title, *detail(check.id)), cell(status_badge(check)), finding)
    return {
        "checks": table.done(),
        "designs_declared": any(each.developed_on for each in context.study.classifiers.values()),
        "splits_compared": any(check.id == "split_shift" and check.total for check in checks),
    }
