"""Whose an output folder is, whatever filelock does with its file."""

import pytest

from evalcore.errors import InputError
from evalcore.store.folder import Folder


def test_a_failed_run_keeps_its_folder_when_the_lock_file_goes(tmp_path):
    with Folder(tmp_path).locked():
        pass
    (tmp_path / ".cache" / "evalcore.lock").unlink(missing_ok=True)
    with Folder(tmp_path).locked():
        assert Folder(tmp_path).ours


def left_with(folder, names):
    (folder / ".cache").mkdir()
    for name in names:
        (folder / ".cache" / name).touch()
    return Folder(folder)


@pytest.mark.parametrize("names", [["evalcore.lock"], ["plan.json", "snakemake.log"]])
def test_a_failed_run_of_an_earlier_release_is_recognised(tmp_path, names):
    assert left_with(tmp_path, names).ours


def test_the_cache_of_another_program_is_not(tmp_path):
    folder = left_with(tmp_path, ["snakemake.log"])
    with pytest.raises(InputError, match="did not write"), folder.locked():
        pass
    assert not folder.ours
