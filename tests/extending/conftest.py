"""Registers the two features here, as docs/development.md says to register any."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evalcore import registry, resources
from evalcore.pipeline.plan import Plan


def forget_features():
    """The registry is fixed in a real process, so what is made from it is kept."""
    for name in (
        *("registry", "inference.catalogue", "results.format1", "results.assembly"),
        *("pipeline.catalogue", "archive.extension", "archive.comparing.agreement"),
    ):
        module = sys.modules.get(f"evalcore.{name}")
        for each in vars(module).values() if module else ():
            if hasattr(each, "cache_clear"):
                each.cache_clear()
    Plan.model_rebuild(force=True)


@pytest.fixture
def _registered(tmp_path_factory):
    templates = tmp_path_factory.mktemp("templates")
    for source in (resources.TEMPLATES, Path(__file__).parent / "templates"):
        shutil.copytree(source, templates, dirs_exist_ok=True)
    added = "tests.extending.grades", "tests.extending.grey_zone"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resources, "TEMPLATES", templates)
        patch.setattr(registry, "FEATURES", (*registry.FEATURES, *added))
        forget_features()
        yield
    forget_features()


@pytest.fixture
def frame():
    """Of 120 cases, the grades take turns, `call` is wrong on each fourth, and `s` is 0 to 9."""
    rows, grades = np.arange(120), np.array(["none", "mild", "severe"])
    return pd.DataFrame(
        {
            "id": [f"c{row:03}" for row in rows],
            "sex": ["f"] * 60 + ["m"] * 60,
            "grade": grades[rows % 3],
            "call": grades[(rows + (rows % 4 == 0)) % 3],
            "y": (rows % 10 + rows % 7 > 7).astype(int),
            "s": rows % 10,
        }
    )
