"""A fit is never kept after a change to something that its trainer read."""

import json
import sqlite3
import textwrap
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from evalcore.errors import InputError
from evalcore.history.freeze import freeze
from evalcore.pipeline.plan import Plan
from tests.support.direct import run_directly
from tests.support.results import find
from tests.support.studies import write_study

# The feature separates the classes, so the AUC is 1 or 0 by the sign that the trainer gives it.
FRAME = pd.DataFrame({"y": [0, 1] * 8, "split": ["train"] * 8 + ["test"] * 8})
FRAME = FRAME.assign(x=FRAME.y * 100 + np.arange(16))
SOURCE = """
import glob, json, os, sqlite3, subprocess, tempfile
from pathlib import Path
import numpy as np, pandas as pd
HERE = Path(__file__).parent
sign = 1
{load}
class Model:
    def fit(self, x, y):
        self.sign = sign
{fit}
    def predict(self, x):
{predict}
        return self.sign * x["x"]
"""


def study_with(home, load="", fit="", predict="", **keys):
    own = {"trainer": "model.py:Model", "features": ["x"], **keys}
    plan = {"truth": "y", "columns": {"split": "split"}, "classifiers": {"s": own}}
    study = write_study(home, FRAME, plan | {"intervals": {"replicates": 100}})
    inner = {"fit": fit, "predict": predict}
    inner = {key: textwrap.indent(textwrap.dedent(text), " " * 8) for key, text in inner.items()}
    (home / "model.py").write_text(SOURCE.format(load=textwrap.dedent(load), **inner))
    return study


def area(study):
    return find(run_directly(study, pages=False).results, "auc")["estimate"]


def test_every_way_of_reading_a_file_is_seen(tmp_path):
    home, table = tmp_path / "study", pd.DataFrame({"a": [1]})
    (home / "parts").mkdir(parents=True)
    for name in ("import.json", "predict.txt", "arrow.csv", "../outside.txt", "cat.txt", "exec.py"):
        (home / name).write_text("1\n2\n" if name == "arrow.csv" else "1")
    for name in ("1.parquet", "parts/0.parquet"):
        table.to_parquet(home / name)
    with closing(sqlite3.connect(home / "table.db")) as database:
        table.to_sql("a", database)
    np.save(home / "globbed.npy", [1])
    code = {
        "load": "json.load(open('import.json'))\nimport pyarrow.csv, pyarrow.parquet as pq",
        "fit": """
            pq.read_table(f"{2 - 1}.parquet"), pd.read_parquet("parts")
            pyarrow.csv.read_csv("arrow.csv")
            sqlite3.connect("file:table.db?mode=ro", uri=True).execute("select * from a")
            [np.load(name, mmap_mode="r") for name in glob.glob("*.npy")]
            (HERE.parent / "outside.txt").read_text()
            subprocess.run("cat cat.txt", shell=True), exec(open("exec.py").read())
        """,
        "predict": "np.loadtxt(HERE / 'predict.txt')",
    }
    names = ["../outside.txt", "1.parquet", "arrow.csv", "cat.txt", "exec.py", "globbed.npy"]
    names += ["import.json", "parts/0.parquet", "predict.txt", "table.db"]
    for listed, unlisted in ((names[:5], names[5:]), (names[5:], names[:5])):
        with pytest.raises(InputError, match="depends_on") as error:
            area(study_with(home, **code, depends_on=listed))
        assert [name for name in names if f"'{name}'" in str(error.value)] == unlisted


def test_what_libraries_read_and_what_the_trainer_writes_is_no_dependency(tmp_path):
    (tmp_path / "x").write_text("a file that is named like a column")
    study = study_with(
        tmp_path,
        load="""
            import importlib.metadata, logging, zoneinfo, joblib, pyarrow.parquet as pq
            from sklearn.datasets import load_iris
            logging.basicConfig(filename="fit.log", level="INFO")
            load_iris(), importlib.metadata.version("numpy"), zoneinfo.available_timezones()
            if __name__ == "__main__":
                pd.read_csv("scores.csv")
        """,
        fit="""
            logging.info("fitting"), open(os.devnull).read()
            x.to_parquet("kept.parquet"), pq.read_table("kept.parquet")
            joblib.Memory("memory", verbose=0).cache(np.square)(2)
            with tempfile.TemporaryDirectory() as scratch:
                np.save(f"{scratch}/a.npy", y), np.load(f"{scratch}/a.npy")
        """,
    )
    assert area(study) == 1
    assert run_directly(study, pages=False).made == []
    assert "fit:1" in run_directly(study, tmp_path / "fresh", pages=False).made


def test_a_folder_in_depends_on_is_followed_and_frozen(tmp_path):
    load = "sign = np.prod([json.loads(p.read_text()) for p in Path('signs').glob('*.json')])"
    study = study_with(tmp_path, load, depends_on="signs")
    (tmp_path / "signs").mkdir()
    (tmp_path / "signs" / "a.json").write_text("1")
    freeze(study)
    assert (area(study), Plan.of(study).freeze["changes"]) == (1, [])
    (tmp_path / "signs" / "b.json").write_text("-1")
    assert (area(study), Plan.of(study).freeze["exploratory"]["classifiers"]) == (0, ["s"])
    globbed = Plan.of(study_with(tmp_path, load, depends_on="signs/*.json")).code.files
    assert [file.name for file in globbed] == ["model.py", "signs/a.json", "signs/b.json"]


@pytest.mark.parametrize(
    "load",
    [
        "for name in glob.glob('signs/*.json'): sign *= json.load(open(name))",
        "if os.path.exists('signs/b.json'): sign = json.load(open('signs/b.json'))",
        "try: sign = json.load(open('signs/b.json'))\nexcept OSError: pass",
    ],
)
def test_a_file_that_appears_where_the_trainer_looked_is_noticed(tmp_path, load):
    study = study_with(tmp_path, load, depends_on="signs/a.json")
    (tmp_path / "signs").mkdir()
    (tmp_path / "signs" / "a.json").write_text("1")
    assert area(study) == 1
    (tmp_path / "signs" / "b.json").write_text(json.dumps(-1))
    with pytest.raises(InputError, match=r"it read 'signs/b\.json'"):
        area(study)


def test_a_file_whose_presence_alone_matters_refits(tmp_path):
    study = study_with(tmp_path, "sign = -1 if (HERE / 'flip').exists() else 1")
    assert area(study) == 1
    (tmp_path / "flip").touch()
    assert area(study) == 0
