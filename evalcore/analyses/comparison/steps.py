"""The step that compares classifiers."""

from evalcore.analyses.comparison.settings import settings_of
from evalcore.pipeline.analysis import Analysis, AnalysisStep
from evalcore.study.schema import Study


class ComparisonSteps(Analysis):
    steps = (
        AnalysisStep(
            name="compare",
            label="Comparing classifiers",
            work="evalcore.analyses.comparison.jobs:compare",
            preview="evalcore.analyses.comparison.jobs:find_faults",
        ),
    )

    def applies(self, study: Study) -> bool:
        """A margin with one classifier is a fault, which this step reports."""
        return len(study.classifiers) > 1 or bool(settings_of(study).margins)


EXTENSION = ComparisonSteps()
