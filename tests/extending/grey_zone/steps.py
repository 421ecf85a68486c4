from evalcore.pipeline.analysis import Analysis, AnalysisStep


class GreyZoneSteps(Analysis):
    steps = (AnalysisStep(name="grey_zone", label="Counting", work=f"{__package__}.jobs:shares"),)

    def applies(self, study):
        return study.grey_zone is not None


EXTENSION = GreyZoneSteps()
