"""Tables with a row for each measure, and a column for each classifier or threshold."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from evalcore.document import estimates, numbers
from evalcore.document.blocks import Cell, Layout, Span, Table
from evalcore.document.tables import TableBuilder, detail, figure_cell, heading
from evalcore.outcomes.binary.report.binary_results import BinaryResults
from evalcore.outcomes.binary.report.labels import measure, rule
from evalcore.report.cells import estimate_cell
from evalcore.report.extension import Context
from evalcore.results.records import Record

T = TypeVar("T")
#: So many fit across a page.
_COLUMNS = 3


class MeasureColumn(NamedTuple):
    classifier: str
    threshold: float | None = None


def in_threes(items: Sequence[T]) -> Iterator[tuple[int, Sequence[T]]]:
    """Each with its number, from 1."""
    return enumerate((items[at : at + _COLUMNS] for at in range(0, len(items), _COLUMNS)), 1)


def at_thresholds(binary: BinaryResults) -> list[MeasureColumn]:
    return [MeasureColumn(each.classifier, each.threshold) for each in binary.operating_points]


def measure_tables(
    context: Context,
    name: str,
    columns: Sequence[MeasureColumn],
    metrics: Sequence[str],
    *,
    prevalences: Sequence[float | None] = (None,),
    most_inline: int = _COLUMNS,
) -> list[Table]:
    """Each prevalence gets a group of rows. Few columns leave room for intervals in line."""
    binary, tables = context.result.view(BinaryResults), list[Table]()

    def records(column: MeasureColumn, prevalence: float | None) -> list[Record]:
        return binary.at_every_point(column.classifier, metrics, column.threshold, prevalence)

    for _, part in in_threes(columns):
        if not (prevalences and records(part[0], prevalences[0])):
            continue
        inline: list[Layout] = ["inline"] if len(part) <= most_inline else []
        table = TableBuilder(f"{name}-{len(tables) + 1}", "ratios", "stack", *inline)
        table.head_row([heading("Measure"), *(_column_heading(context, each) for each in part)])
        for prevalence in prevalences:
            if prevalence:
                table.group(f"At a prevalence of {numbers.level(prevalence)}", together=True)
            for row in zip(*(records(each, prevalence) for each in part), strict=False):
                cells = (_cell(context, table, record) for record in row)
                table.row(heading(measure(context, row[0])), *cells)
        tables.append(table.done())
    return tables


def _column_heading(context: Context, column: MeasureColumn) -> Cell:
    name, cut = column
    at = detail(None if cut is None else rule(context, name, cut))
    return heading(name, *at, styles=("figure", "text"))


def _cell(context: Context, table: TableBuilder, record: Record) -> Cell:
    if record.p is None:
        return estimate_cell(table, record)
    df = f"{int(record.df)}\u00a0df; " if record.df else ""
    test = detail(f"({df}{context.p_phrase(record.p)})")
    return figure_cell(Span("value", [estimates.value(record)]), *test, value=record.estimate)
