"""With no cache folder that can be written, as under `docker --user`."""

import os
import subprocess
import sys

import pytest

from evalcore import resources
from tests.support.commands import command, published
from tests.support.studies import plan, scored, write_study


@pytest.fixture
def homeless(tmp_path):
    """The home is a file, so that even root can make nothing in it."""
    (tmp_path / "home").touch()
    (tmp_path / "tmp").mkdir()
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "MPL", "NUMBA_"))}
    return kept | {
        "HOME": str(tmp_path / "home"),
        "TMPDIR": str(tmp_path / "tmp"),
        # As on a read-only installation, numba may not write beside the source.
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserWideCacheLocator",
    }


def test_the_command_and_snakemake_run_and_leave_no_cache_behind(tmp_path, homeless):
    study, options = write_study(tmp_path, scored([2, 4], [1, 3]), plan()), {"env": homeless}
    said = command("run", study, "-o", tmp_path / "out", **options).stderr
    assert "Matplotlib" not in said and "Fontconfig" not in said
    assert "report.pdf" in published(tmp_path / "out")
    alone = ["-s", resources.SNAKEFILE, "--cores", 1, "--config", f"study={study}", "output=out"]
    command(*alone, module="snakemake", cwd=tmp_path, **options)
    assert not list((tmp_path / "tmp").glob("evalcore-*"))


def test_the_library_compiles_without_a_cache(homeless):
    code = "import evalcore; print(evalcore.auc([0, 1, 0, 1], [1, 2, 3, 4]).estimate)"
    assert subprocess.check_output([sys.executable, "-c", code], env=homeless).strip() == b"0.75"
