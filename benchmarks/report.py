"""Time whole runs on simulated studies, through each interface.

Run on an idle machine: python benchmarks/report.py [--rows N ...] [--shapes NAME ...]
"""

import argparse
import tempfile
from pathlib import Path

from simulated import SHAPES, study, timed, write

from evalcore.resources import PROFILE, SNAKEFILE

INTERFACES = {
    "command": ("-m", "evalcore", "run", "study.yaml"),
    "snakemake": (
        *("-m", "snakemake", "--snakefile", str(SNAKEFILE), "--workflow-profile", str(PROFILE)),
        *("--cores", "all", "--config", "study=study.yaml", "output=direct"),
    ),
    "python": (
        "-c",
        "import evalcore, pandas; evalcore.evaluate(pandas.read_csv('scores.csv'), 'study.yaml')",
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[500, 50_000, 1_000_000])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--command-only", action="store_true")
    options = parser.parse_args()
    others = [] if options.command_only else list(INTERFACES)[1:]
    print("| Shape | Rows | Command, s | Peak GiB |" + "".join(f" {n} / command |" for n in others))
    print("|---|--:|--:|--:|" + "--:|" * len(others))
    for shape in options.shapes:
        for rows in options.rows:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                write(folder, *study(rows, shape))
                seconds, memory = timed(folder, *INTERFACES["command"])
                ratios = [timed(folder, *INTERFACES[each])[0] / seconds for each in others]
            cells = [shape, f"{rows:,}", f"{seconds:.1f}", *(f"{x:.2f}" for x in (memory, *ratios))]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
