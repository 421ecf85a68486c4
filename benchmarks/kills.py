"""Kill a run at random moments, and check what it leaves and what the next run gives.

Run: python benchmarks/kills.py [TIMES]
Each kill interrupts a run on changed data in a folder that holds an earlier result.
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from simulated import study, timed, write

from evalcore.store.folder import MANIFEST, PUBLISHED
from evalcore.store.stored_result import open_result

RUN = ("-m", "evalcore", "run", "study.yaml", "-o")


def published(folder: Path) -> dict[Path, bytes]:
    found = (each for name in PUBLISHED for each in (folder / name, *(folder / name).rglob("*")))
    return {path.relative_to(folder): path.read_bytes() for path in found if path.is_file()}


def main() -> None:
    chance, times = random.Random(1), int(sys.argv[1]) if sys.argv[1:] else 50
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        write(home, *study(400, classifiers=1))
        timed(home, *RUN, "old")
        write(home, *study(500, classifiers=1))
        seconds = timed(home, *RUN, "clean")[0]
        old, clean = published(home / "old"), published(home / "clean")
        for number in range(times):
            out = shutil.copytree(home / "old", home / f"run{number}")
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with subprocess.Popen([sys.executable, *RUN, out], cwd=home, **quiet) as process:
                time.sleep(chance.uniform(0, seconds))
                process.kill()
            left = published(out)
            if any(
                content not in (old.get(path), clean.get(path)) for path, content in left.items()
            ):
                sys.exit(f"Kill {number} left a half-written file.")
            if (out / MANIFEST).exists():
                with open_result(out):
                    pass  # A folder that has a manifest must be whole.
            timed(home, *RUN, str(out))
            kept = {path.read_bytes() for path in (out / "previous").rglob("*") if path.is_file()}
            if published(out) != clean or not kept.issuperset(old.values()):
                sys.exit(f"After kill {number}, the next run differed or an earlier file was lost.")
            shutil.rmtree(out)
    print(f"{times} kills: nothing half-written or lost, and each next run gave the clean bytes.")


if __name__ == "__main__":
    main()
