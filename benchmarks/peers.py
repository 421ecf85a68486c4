"""Time whole reports beside what peers need for less, each as a new process reading a CSV.

Run on an idle machine: python benchmarks/peers.py [PYTHON]
PYTHON is an interpreter that has Evidently, which needs pandas 2; without it, its rows are skipped.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from simulated import study, timed, write

EVIDENTLY = """
import pandas
from evidently import BinaryClassification, DataDefinition, Dataset, Report
from evidently.presets import ClassificationPreset
frame = pandas.read_csv("scores.csv", usecols=["y", "m0"])
task = BinaryClassification(target="y", prediction_probas="m0")
data = Dataset.from_pandas(frame, data_definition=DataDefinition(classification=[task]))
Report([ClassificationPreset()]).run(data).save_html("evidently.html")
"""
SCIPY = """
import pandas, scipy.stats, sklearn.metrics
frame = pandas.read_csv("scores.csv")
scipy.stats.bootstrap(
    (frame.y, frame.m0), sklearn.metrics.roc_auc_score, paired=True, vectorized=False,
    n_resamples=2000, method="BCa", batch=100,
)
"""
RUN = ("-m", "evalcore", "run", "study.yaml", "-o", "out")


def best(folder: Path, *arguments: str, python: str = sys.executable, fresh: bool = True) -> float:
    seconds = []
    for _ in range(2 if fresh else 5):
        if fresh:
            shutil.rmtree(folder / "out", ignore_errors=True)
        seconds.append(timed(folder, *arguments, python=python)[0])
    return min(seconds)


def row(work: str, beside: str, ours: float, theirs: float) -> None:
    print(f"| {work} | {beside} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.3f} |", flush=True)


def main() -> None:
    print("| Work | Beside | evalcore, s | Other, s | Ratio |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for rows in (1000, 1_000_000) if sys.argv[1:] else ():
            frame, plan = study(rows, classifiers=1)
            write(folder, frame[["y", "m0"]], plan | {"columns": {}, "subgroups": []})
            theirs = best(folder, "-c", EVIDENTLY, python=sys.argv[1])
            work = f"HTML report, one classifier, {rows:,} rows"
            row(work, "Evidently, without intervals", best(folder, *RUN, "--no-pdf"), theirs)
        write(folder, *study(5000))
        work, theirs = "HTML and PDF, three classifiers, 5,000 rows", timed(folder, "-c", SCIPY)[0]
        row(work, "One BCa interval by SciPy and scikit-learn", best(folder, *RUN), theirs)
        demo = ("-m", "evalcore", "demo", "-o", "out")
        full = best(folder, *demo)
        row("Unchanged rerun", "A full run of the demo", best(folder, *demo, fresh=False), full)
        helped = best(folder, "-m", "evalcore", "--help", fresh=False)
        row("`evalcore --help`", "A full run of the demo", helped, full)


if __name__ == "__main__":
    main()
