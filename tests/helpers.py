import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

import evalcore

ROOT = Path(__file__).resolve().parent.parent
ORACLES = ROOT / "tests" / "oracles"
SIMULATED_PLAN = {
    "truth": "truth",
    "columns": {"case": "id"},
    "classifiers": {
        "fine": {"score": "fine", "threshold": 0.5},
        "rating": {"score": "rating", "threshold": [3, 4]},
        "inverse": {"score": "inverse", "direction": "lower", "threshold": -0.3},
    },
}


def simulated():
    return pd.read_csv(ORACLES / "simulated.csv")


def scored(positives, negatives, **columns):
    """A table of `y` and `s` from the scores of each class."""
    y = [1] * len(positives) + [0] * len(negatives)
    return pd.DataFrame({"y": y, "s": [*positives, *negatives], **columns})


def plan(classifier=None, **keys):
    return {"truth": "y", "classifiers": {"s": {"score": "s", **(classifier or {})}}, **keys}


def evaluate(frame, classifier=None, **keys):
    return evalcore.evaluate(frame, plan(classifier, **keys))


def find(results, metric, classifier="s", **fields):
    """The one record that matches; the primary one unless a method is named."""
    wanted = {"metric": metric, "classifier": classifier, "versus": None, "level": None} | fields
    if "method" not in fields:
        wanted["primary"] = True
    [record] = [r for r in results["estimates"] if all(r[k] == v for k, v in wanted.items())]
    return record


def limits(record):
    return [record["lower"], record["upper"]]


def check(results, name):
    [found] = [each for each in results["checks"] if each["id"] == name]
    return found


def write_study(folder, data, keys, name="study.yaml"):
    """`data` is a table, or the exact text or bytes of a file."""
    folder.mkdir(parents=True, exist_ok=True)
    keys = {"data": "scores.csv", **keys}
    if isinstance(data, pd.DataFrame):
        data = data.to_csv(index=False)
    if data is not None:
        (folder / keys["data"]).write_bytes(data.encode() if isinstance(data, str) else data)
    (folder / name).write_text(yaml.safe_dump(keys, sort_keys=False), "utf-8")
    return folder / name


def command(*args, expect=0, module="evalcore", **options):
    argv = [sys.executable, "-m", module, *map(str, args)]
    done = subprocess.run(argv, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == expect, done.stdout + done.stderr
    if module == "evalcore":
        assert "Traceback" not in done.stderr
    return done


def run(study, *args, out=None, pdf=False, expect=0):
    """Run the command, and return its results."""
    out = out or study.parent / "out"
    command("run", study, "-o", out, *([] if pdf else ["--no-pdf"]), *args, expect=expect)
    return json.loads((out / "results.json").read_bytes())


def published(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    names = (path.relative_to(folder) for path in files)
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if name.parts[0] not in (".cache", "previous")
    }
