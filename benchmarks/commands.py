"""Time the other commands, and reading each format, beside a run of the same simulated study.

Run on an idle machine: python benchmarks/commands.py [ROWS ...]
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from simulated import study, timed, write

FORMATS = {
    "csv.gz": ("to_csv", {"index": False}),
    "parquet": ("to_parquet", {}),
    "jsonl": ("to_json", {"orient": "records", "lines": True}),
    "xlsx": ("to_excel", {"index": False}),
}


def shares(folder: Path, rows: int) -> Iterator[tuple[str, str]]:
    def evalcore(arguments: str) -> float:
        return timed(folder, "-m", "evalcore", *arguments.split())[0]

    frame, plan = study(rows)
    write(folder, frame, plan)
    whole = evalcore("run study.yaml -o out")
    yield "`run`, in seconds", f"{whole:.1f}"

    def share(arguments: str) -> str:
        return f"{evalcore(arguments) / whole:.2f}"

    yield "`run`, unchanged", share("run study.yaml -o out")
    frame.assign(id=frame.id + rows).to_csv(folder / "new.csv", index=False)
    yield "`run --locked-from`", share("run study.yaml -o new --data new.csv --locked-from out")
    yield "`diff`", share("diff out new")
    yield "`init`", share("init scores.csv --truth y -o proposed.yaml")
    yield "`check`, CSV", share("check study.yaml")
    text = (folder / "study.yaml").read_text()
    for suffix, (method, options) in FORMATS.items():
        getattr(frame, method)(folder / f"scores.{suffix}", **options)
        (folder / "other.yaml").write_text(text.replace("scores.csv", f"scores.{suffix}"))
        yield f"`check`, {suffix}", share("check other.yaml")
    yield "`seal --with-data`", share("seal out --with-data")
    yield "`verify --data`", share("verify out --data scores.csv")


def main() -> None:
    columns = {}
    for rows in map(int, sys.argv[1:] or (500, 50_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as name:
            columns[f"{rows:,} rows"] = dict(shares(Path(name), rows))
    print(f"| Command | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for command in next(iter(columns.values())):
        print(f"| {command} | {' | '.join(each[command] for each in columns.values())} |")


if __name__ == "__main__":
    main()
