"""What subgroups add to a report."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from evalcore.analyses.subgroups.report import section
from evalcore.analyses.subgroups.report.subgroup_results import SubgroupResults
from evalcore.outcomes.binary.report.binary_results import BinaryResults
from evalcore.outcomes.binary.report.extension import methods_used
from evalcore.report.extension import Context, Passage, ReportExtension, SectionPlan
from evalcore.results.result import Result
from evalcore.study.schema import Study


class _SubgroupReport(ReportExtension):
    def sections(self, context: Context) -> Iterator[SectionPlan]:
        if context.result.classifiers:
            groups = context.result.view(SubgroupResults).groups
            yield SectionPlan("subgroups", "Subgroups", 550, section.build, groups)

    def passages(self, context: Context, place: str, about: Any) -> Iterator[Passage]:
        if place == "methods" and "cochran" in context.result.view(BinaryResults).methods:
            yield Passage("subgroups/methods.html", methods_used(context), 40)

    def plots(self, result: Result, study: Study) -> Mapping[str, Iterable[Any]]:
        from evalcore.analyses.subgroups.report.plots import forest_plots

        return {"subgroups": forest_plots(result.view(BinaryResults), result.view(SubgroupResults))}


EXTENSION = _SubgroupReport()
