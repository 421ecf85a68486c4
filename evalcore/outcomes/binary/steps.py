"""The steps that estimate each classifier's figures on the test set."""

from dataclasses import dataclass

from evalcore.pipeline.analysis import SCORES, Analysis, AnalysisStep, Cases, Run

SWEPT = "swept.npy"

#: A job of the bootstrap sweeps up to this many rows times views times replicates: about a minute.
_SWEPT_PER_JOB = 20_000_000_000
_MOST_JOBS = 500


@dataclass(frozen=True)
class SweepInputs(Cases):
    #: Among how many jobs the replicates are shared.
    jobs: int


def _sweeps(run: Run) -> int:
    """Among how many jobs the bootstrap's replicates are shared; 0 if one job does it all."""
    study, verdict = run.study, run.verdict
    intervals, columns = study.intervals, 1 + len(study.subgroups) + len(study.intersections)
    swept = int(verdict["flow"]["analysed"]["rows"]) * len(verdict["evaluated"]) * columns
    # Each job reads and sorts the scores again, which pays only with more machines.
    if run.in_memory or not swept or not (run.cluster or intervals.batch):
        return 0
    # Replicates are drawn 64 at a time.
    each = max(intervals.batch or _SWEPT_PER_JOB // swept, 64)
    jobs = min(-(-intervals.replicates // each), _MOST_JOBS)
    return jobs if jobs > 1 else 0


class _Sweep(AnalysisStep):
    def instances(self, run: Run) -> list[str]:
        return [str(batch + 1) for batch in range(_sweeps(run))]

    def given(self, run: Run, instance: str) -> SweepInputs:
        return SweepInputs(run.tables(), run.verdict["evaluated"], _sweeps(run))


class BinarySteps(Analysis):
    steps = (
        AnalysisStep(
            name="metrics",
            label="Computing metrics",
            work="evalcore.outcomes.binary.jobs:metrics",
            preview="evalcore.outcomes.binary.jobs:areas",
        ),
        _Sweep(
            name="sweep",
            label="Bootstrapping, batch",
            stage="fit",
            work="evalcore.outcomes.binary.jobs:sweep",
            outputs=(SWEPT,),
            gives=None,
            several=True,
            parallel=True,
        ),
        AnalysisStep(
            name="bootstrap",
            label="Bootstrapping",
            work="evalcore.outcomes.binary.jobs:bootstrap",
            needs=("ingest", SCORES, "sweep"),
            late=True,
            parallel=True,
        ),
    )


EXTENSION = BinarySteps()
