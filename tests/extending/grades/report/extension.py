from evalcore.document.tables import TableBuilder, cell, heading
from evalcore.report.cells import estimate_cell
from evalcore.report.extension import Passage, ReportExtension, SectionPlan, by_class


def accuracy(context):
    table = TableBuilder("accuracy").head(["Classifier", "Grade"], ["Called rightly"])
    for each in context.result.records_of(None):
        table.row(heading(each.classifier), cell(each.target or "All"), estimate_cell(table, each))
    return {"accuracy": table.done()}


class GradeReport(ReportExtension):
    def sections(self, context):
        yield SectionPlan("accuracy", "Accuracy", 500, accuracy)

    def passages(self, context, place, about):
        if place == "scope":
            counts = by_class(context.result, context.result.flow["analysed"])
            yield Passage("grades/scope.html", {"counts": counts})


EXTENSION = GradeReport()
