from evalcore.pipeline.analysis import Analysis, AnalysisStep


class GradeSteps(Analysis):
    steps = (AnalysisStep(name="grades", label="Grading", work=f"{__package__}.jobs:grades"),)


EXTENSION = GradeSteps()
