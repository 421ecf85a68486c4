"""The work of the step that joins the analyses' records into `results.json`."""

from dataclasses import dataclass
from typing import Self

from evalcore.pipeline import concluding
from evalcore.pipeline.analysis import RECORDS, Json
from evalcore.pipeline.common_steps import Standing
from evalcore.pipeline.job import Job, Output
from evalcore.pipeline.outputs import Records, private
from evalcore.pipeline.steps import Files
from evalcore.store.cache import Entry
from evalcore.store.disk import as_json
from evalcore.store.stored_result import RESULTS
from evalcore.writers.csv import as_table


@dataclass(frozen=True)
class Collected(Output):
    results: Json
    #: The figures of single subjects, which the results leave out.
    withheld: list[Json]

    def files(self) -> Files:
        lists = {"single_subjects.csv": as_table(self.withheld)} if self.withheld else {}
        return {RESULTS: as_json(self.results), **private(lists)}

    @classmethod
    def read(cls, entry: Entry) -> Self:
        return cls(entry.json(RESULTS), [])


def results(job: Job[Standing]) -> Collected:
    standing = job.given
    parts = [each.part for each in job.outputs(RECORDS, Records).values()]
    baseline = parts.pop()["baseline"] if parts and "baseline" in parts[-1] else None  # MOVING
    withheld = concluding.withheld(standing.verdict, parts)
    found = concluding.conclude(job.study, standing.verdict, parts, standing.freeze, baseline)
    if standing.unfinished:
        found |= {"passed": False, "unfinished": True}
    return Collected(found, withheld)
