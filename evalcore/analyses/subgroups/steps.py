"""The step that estimates each classifier's figures in subgroups."""

from evalcore.pipeline.analysis import Analysis, AnalysisStep
from evalcore.study.schema import Study


class SubgroupsSteps(Analysis):
    steps = (
        AnalysisStep(
            name="subgroups",
            label="Analysing subgroups",
            work="evalcore.analyses.subgroups.jobs:subgroups",
        ),
    )

    def applies(self, study: Study) -> bool:
        return bool(study.subgroups or study.columns.site)


EXTENSION = SubgroupsSteps()
