"""The work of the step that joins the analyses' records into `results.json`."""

from dataclasses import dataclass
from functools import partial
from typing import Self, cast

from evalcore.hygiene.checks import late_checks
from evalcore.pipeline.analysis import RECORDS, Json
from evalcore.pipeline.common_steps import Standing
from evalcore.pipeline.job import Job, Output
from evalcore.pipeline.outputs import Records, private
from evalcore.pipeline.steps import Files
from evalcore.results.assembly import assemble
from evalcore.results.layout import Freeze, Gate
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
    gate, freeze = cast(Gate, standing.verdict), cast(Freeze | None, standing.freeze)
    found, withheld = assemble(job.study, gate, parts, partial(late_checks, job.study), freeze)
    if standing.unfinished:
        found |= {"passed": False, "unfinished": True}
    return Collected(found, withheld)
