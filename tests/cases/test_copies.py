"""A file that is picked up twice never counts twice, and different files are stacked."""

import numpy as np
import pandas as pd
import pytest

from evalcore import InputError
from tests.support.saving import FORMATS, load, save
from tests.support.studies import plan, scored

ALL = plan(data="*.dat")
SAVED = FORMATS | {
    "float32": lambda frame: frame.astype({"s": "float32"}).to_parquet(),
    "six digits": lambda frame: frame.to_csv(float_format="%g"),
    "other labels": lambda frame: frame.assign(y=frame.y == 1)[["s", "y", "id"]].to_csv(),
}


def cases(rows, seed=0, decimals=17):
    random = np.random.default_rng(seed)
    scores = random.random(rows).round(decimals)
    ids = [f"c{seed}-{n}" for n in range(rows)]
    return pd.DataFrame({"id": ids, "y": np.arange(rows) % 2, "s": scores})


@pytest.mark.parametrize("columns", [{}, {"case": "id"}, {"subject": "id"}])
@pytest.mark.parametrize(("rows", "decimals"), [(4, 2), (60, 17), (60, 0)])
@pytest.mark.parametrize("form", SAVED)
def test_a_copy_in_any_format_and_order_is_refused(tmp_path, form, rows, decimals, columns):
    frame = cases(rows, decimals=decimals)
    files = {"a.dat": frame, "b.dat": cases(rows, 1), "c.dat": SAVED[form](frame[::-1])}
    with pytest.raises(InputError, match=f"'a.dat' and 'c.dat' hold the same {rows} rows"):
        load(tmp_path, files, ALL | {"columns": columns})


@pytest.mark.parametrize(
    "copy",
    [
        lambda frame: frame.round(3),
        lambda frame: frame.drop(columns="id"),
        lambda frame: frame.assign(id=range(len(frame))),
    ],
)
def test_a_copy_may_be_rounded_or_have_other_unused_columns(tmp_path, copy):
    with pytest.raises(InputError, match="hold the same 50 rows"):
        load(tmp_path, {"a.dat": cases(50), "b.dat": copy(cases(50))}, ALL)


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_a_link_is_a_copy(tmp_path, link):
    save(tmp_path, {"a.dat": "y,s\n1,1\n0,0\n"})
    getattr(tmp_path / "b.dat", link)(tmp_path / "a.dat")
    with pytest.raises(InputError, match="twice"):
        load(tmp_path, {"notes": ""}, ALL)


def test_a_merged_file_beside_its_parts_is_refused(tmp_path):
    first, second = cases(40), cases(300, 1)
    files = {"a.dat": first, "all.dat": pd.concat([first, second])}
    with pytest.raises(InputError, match=r"40 of the 40 rows of 'a.dat' are also in 'all.dat'"):
        load(tmp_path, files, ALL)


def test_a_test_file_that_is_the_training_file_is_refused_or_left_to_hygiene(tmp_path):
    files, keys = {"a": cases(30), "b": cases(30)}, plan(data={"train": "a", "test": "b"})
    with pytest.raises(InputError, match="hold the same 30 rows"):
        load(tmp_path, files, keys)
    data, _ = load(tmp_path, files, keys | {"columns": {"case": "id"}})
    assert data.cases["case"].duplicated().sum() == 30


@pytest.mark.parametrize(
    "files",
    [
        [scored([0.9, 0.8], [0.1]), scored([0.9, 0.8], [0.2])],
        [scored([1], [0]), scored([1], [0])[::-1], scored([1, 1], [0])],
        [scored([1, 1], [0, 0], site="north"), scored([1, 1], [0, 0], site="south")],
        [scored([0.5], [0], id=[1000001, 1000002]), scored([0.5], [0], id=[1000003, 1000004])],
        [scored([0.5], [0], day="2025-01-01"), scored([0.5], [0], day="2025-01-02")],
        [scored([0.42], []), scored([0.4213], []), scored([0.421301], [])],
    ],
)
def test_small_files_that_share_rows_are_stacked(tmp_path, files):
    data, _ = load(tmp_path, {f"{n}.dat": each for n, each in enumerate(files)}, ALL)
    assert len(data.cases) == sum(map(len, files))


@pytest.mark.parametrize("seed", range(24))
def test_shards_of_one_sample_are_never_taken_for_copies(tmp_path, seed):
    random = np.random.default_rng(seed)
    frame = cases(1200, seed, decimals=seed % 6)
    ends = [300, 600, 900] if seed % 4 else np.sort(random.choice(range(1, 1200), 3, False))
    parts = np.split(np.arange(1200), ends)
    data, _ = load(tmp_path, {f"{n}.dat": frame.iloc[rows] for n, rows in enumerate(parts)}, ALL)
    assert len(data.cases) == 1200


def test_readers_who_agree_on_every_case_are_not_copies(tmp_path):
    files = {f"{name}.dat": cases(30).assign(reader=name) for name in "AB"}
    data, _ = load(tmp_path, files, ALL | {"columns": {"case": "id", "reader": "reader"}})
    assert (len(data.cases), len(data.scores)) == (30, 60)
