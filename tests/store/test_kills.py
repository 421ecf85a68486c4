"""Publishing is cut short at each of its changes to the disk in turn."""

import os
import shutil
from contextlib import suppress
from itertools import count

import pytest

from evalcore.history import journal
from evalcore.pipeline.publishing import with_manifest
from evalcore.store.disk import partial_of
from evalcore.store.folder import Folder
from tests.support.commands import published


class Killed(BaseException):
    pass


def result(run):
    names = "report.html", "results.json", "tables/a.csv", "tables/b.csv", "private/rows.csv"
    files = {name: f"{name} of {run}".encode() for name in names}
    return with_manifest(files, {"run": run, "software": {"versions": {"evalcore": "1"}}})


def publish(path, run):
    folder = Folder(path)
    with folder.locked():
        folder.retire_unless(run)
        folder.publish(result(run))


def killed_at(moment, path, run):
    """Whether the run was cut short. As after a real kill, nothing is tidied up."""
    changes = count()

    def mortal(change):
        def changed(*arguments, **keys):
            if next(changes) >= moment:
                raise Killed
            return change(*arguments, **keys)

        return changed

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        for name in ("rename", "replace", "unlink", "rmdir", "mkdir"):
            patch.setattr(os, name, mortal(getattr(os, name)))
        publish(path, run)
    return next(changes) > moment


def results_in(path):
    """By folder, newest first, the files of a result that it holds."""
    earlier = sorted((path / "previous").glob("earlier/*"), reverse=True)
    return [
        {name: content for name, content in published(place).items() if name[0] != "."
         and not name.startswith("earlier/")}
        for place in (path, path / "previous", *earlier)
    ]  # fmt: skip


@pytest.mark.parametrize("cache", ["kept", "deleted"])
def test_no_kill_splits_a_result(tmp_path, cache):
    for run in "ab":
        publish(tmp_path / "start", run)
    for moment in count():
        out = shutil.copytree(tmp_path / "start", tmp_path / str(moment))
        if not killed_at(moment, out, "c"):
            break
        left = results_in(out)
        assert result("a") in left and result("b") in left
        assert all(each in map(result, "abc") for each in left if "manifest.json" in each)
        if cache == "deleted":
            shutil.rmtree(out / ".cache")
        publish(out, "c")
        found = results_in(out)
        if cache == "deleted":  # What had been published of the killed run is then kept too.
            found = [each for each in found if not each.items() < result("c").items()]
        assert found == [result(run) for run in "cba"]
        assert not [*out.rglob("*.partial"), *out.glob(".evalcore*")]
    assert moment > 30


def test_a_journal_clears_what_a_killed_writer_left(tmp_path):
    path = tmp_path / "study.freeze"
    partial_of(path).write_text("half")
    with journal.held(path):
        assert not partial_of(path).exists()
