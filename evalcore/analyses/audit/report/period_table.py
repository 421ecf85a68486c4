"""Tables with a row for each period."""

from collections.abc import Iterable, Mapping

from evalcore.analyses.audit.report.audit_results import AuditResults
from evalcore.document.blocks import Badge, Cell, Layout, Tone
from evalcore.document.tables import TableBuilder, detail, heading


class PeriodTable(TableBuilder):
    def __init__(
        self,
        audit: AuditResults,
        name: str,
        columns: Iterable[str | None],
        *layout: Layout,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(name, "stack", *layout)
        self.head(["Period"], columns, labels)
        self._baseline = audit.baseline["name"]

    def period(self, name: str, *cells: Cell) -> None:
        self.row(heading(name, *detail(name == self._baseline and "baseline")), *cells)


def light_badge(colour: Tone) -> Badge:
    return Badge(colour, colour.capitalize())
