"""The manual's commands work as printed, and its links lead somewhere."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from evalcore.study import reference
from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def follow(text, folder):
    """Run each shell block, and save each other one under the name last given."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    name = None
    for saved, language, block in re.findall(
        r"[Ss]ave this as\s`(.+?)`|```(\w+)\n(.*?)```", text, re.S
    ):
        name = saved or name
        if language == "sh":
            environment = os.environ | {"PATH": path}
            subprocess.run(["sh", "-ec", block], cwd=folder, env=environment, check=True)
        elif language:
            (folder / name).write_text(block, "utf-8")


def test_the_tutorial_and_the_readme_can_be_followed(tmp_path):
    follow((ROOT / "docs" / "tutorial.md").read_text("utf-8"), tmp_path)
    follow(PAGES[0].read_text("utf-8").split("## Your own data")[1].split("\n## ")[0], tmp_path)
    found = {
        path.parent.name: json.loads(path.read_bytes())
        for path in tmp_path.glob("results/*/results.json")
    }
    assert found.keys() == {"first", "dossier", "audit", "study"}
    assert [each["met"] for each in found["dossier"]["criteria"]] == [True, True]
    assert len({each["period"] for each in found["audit"]["estimates"]} - {None}) == 4


def test_the_list_of_keys_is_current():
    assert (ROOT / "docs" / "study-keys.md").read_text("utf-8") == reference.page()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
