from evalcore.document.tables import TableBuilder, heading
from evalcore.report.cells import estimate_cell
from evalcore.report.extension import ReportExtension, SectionPlan


def shares(context):
    table = TableBuilder("grey_zone").head(["Classifier"], ["In the grey zone"])
    for each in context.result.records_of("grey_zone"):
        table.row(heading(each.classifier), estimate_cell(table, each))
    return {"shares": table.done()}


class GreyZoneReport(ReportExtension):
    def sections(self, context):
        yield SectionPlan("grey_zone", "Grey zone", 590, shares, context.study.grey_zone)


EXTENSION = GreyZoneReport()
