from evalcore.cases.sampling import sample_of
from evalcore.inference.score_intervals import proportion
from evalcore.pipeline.outputs import Records
from evalcore.results.part import Part
from evalcore.results.records import Record


def grades(job):
    """A case without a call counts as wrong. The binary outcome declares both metrics."""
    data, study = job.given.tables.load(), job.study
    sample, part = sample_of(data, study, data.analysed), Part()
    figures = [("accuracy", None, sample.everyone)]
    figures += [
        ("sensitivity", *each) for each in zip(study.truth.grades, sample.strata, strict=True)
    ]
    for name in job.given.evaluated:
        right = data.score(name)[data.analysed] == sample.stratum
        for metric, target, among in figures:
            found = proportion(among.mean(right), right, among).at(1 - study.intervals.level)
            part.estimates.append(
                Record(metric=metric, target=target, classifier=name, n=among.count, **vars(found))
            )
    return Records(part)
