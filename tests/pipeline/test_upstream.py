"""Matching a study's paths with the outputs of other rules."""

import os
from pathlib import Path

import pytest
from snakemake.io import IOFile, directory

from evalcore.errors import InputError
from evalcore.pipeline.upstream import Upstream


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    (tmp_path / "config").mkdir()
    monkeypatch.chdir(tmp_path)


def inputs(name, *outputs):
    upstream = Upstream(map(IOFile, outputs))
    upstream.refuse_open_glob(name, Path("config"))
    return upstream.inputs(upstream.files(name, Path("config")))


@pytest.mark.parametrize(
    ("name", "outputs", "expected"),
    [
        ("../made/a.csv", ["made/a.csv"], ["made/a.csv"]),
        ("../made/a.csv", ["made/{site}.csv"], ["made/a.csv"]),
        ("../made/a.csv", ["other/a.csv"], []),
        ("../made/*.csv", ["made/a.csv", "made/b.txt", "made/in/c.csv"], ["made/a.csv"]),
        ("../made/**/*.csv", ["made/in/c.csv", "made/.cache/d.csv"], ["made/in/c.csv"]),
        ("../made/*.csv", [directory("made")], ["made"]),
        ("../made/in/a.csv", [directory("made")], ["made"]),
        ("../earlier", ["earlier/results.json"], ["earlier/results.json"]),
        ("../earlier", ["earlier/manifest.json", "earlier/report.docx"], ["earlier/manifest.json"]),
    ],
)
def test_a_path_is_spelt_as_its_rule_spells_it(name, outputs, expected):
    assert inputs(name, *outputs) == expected


def test_absolute_outputs_and_links_are_followed(tmp_path):
    made = tmp_path.resolve() / "made" / "a.csv"
    Path("config/link.csv").symlink_to(made)
    assert inputs("link.csv", str(made)) == [str(made)]
    assert inputs("link.csv", "made/{site}.csv") == ["made/a.csv"]


@pytest.mark.parametrize("output", ["made/{site}.csv", "made/site_{n,[a-z]{2}}.csv", "{a}/{b}"])
def test_a_glob_over_a_rule_with_wildcards_is_refused(output):
    with pytest.raises(InputError, match="inputs"):
        inputs("../made/*.csv", output)


def test_files_that_snakemake_would_stumble_on_are_left_to_the_keys():
    for name in ("a.csv", "{b}.csv", "future.csv"):
        Path("config", name).touch()
    os.utime("config/future.csv", (2**32, 2**32))
    assert inputs("*.csv") == ["config/a.csv"]
