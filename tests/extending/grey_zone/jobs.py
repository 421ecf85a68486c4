from evalcore.cases.sampling import sample_of
from evalcore.inference.score_intervals import proportion
from evalcore.outcomes.binary.jobs import scored
from evalcore.pipeline.outputs import Records
from evalcore.results.part import Part
from evalcore.results.records import Record


def shares(job):
    data, _ = scored(job)
    study, part = job.study, Part()
    low, high = study.grey_zone
    among = sample_of(data, study, data.analysed).everyone
    for name in job.given.evaluated:
        scores = data.score(name)[data.analysed]
        grey = (low <= scores) & (scores <= high)
        found = proportion(among.mean(grey), grey, among).at(1 - study.intervals.level)
        what = {"metric": "grey_share", "analysis": "grey_zone", "classifier": name}
        part.estimates.append(Record(**what, n=among.count, **vars(found)))
    return Records(part)
