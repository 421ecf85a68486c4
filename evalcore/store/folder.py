"""The output folder: its lock, publishing to the stable names, and keeping what is superseded."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from evalcore.errors import EvalcoreError, InputError
from evalcore.store.disk import PARTIAL, digest, file_digest, write
from evalcore.writers.formats import FORMATS

MANIFEST = "manifest.json"
LEDGER = "evalcore-ledger"
#: Files in the cache by which the command and the jobs, perhaps on other machines, communicate.
PLAN_FILE, FAILURE = "plan.json", "failure.json"
#: In the cache: where the published result came from, and which entries it used.
ORIGIN = "origin.json"
#: The manifest is first to go and last to come, so a folder that has one is complete.
PUBLISHED = (
    MANIFEST,
    "report.html",
    "report.pdf",
    "report.docx",
    "results.json",
    *(each.file for each in FORMATS),
    "tables",
    "figures",
    "author",
    "private",
)


def default_folder(study_file: Path) -> Path:
    # Snakemake would read braces as wildcards.
    return Path("results") / re.sub(r"[{}]", "_", study_file.stem)


def is_output(path: Path) -> bool:
    """Whether a file is one that evalcore publishes, has superseded or keeps as a record."""
    if LEDGER in path.parts or path.suffix == ".freeze":
        return True
    places = (each for each in (path, *path.parents) if each.name in (*PUBLISHED, "previous"))
    return any(Folder(place.parent).ours for place in places)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.cache = path / ".cache"
        self.previous = path / "previous"
        self.log = self.cache / "snakemake.log"
        #: Whether published files have been moved to previous/ since this object was made.
        self.retired = False
        self._held = False
        self._lock_file = self.cache / "evalcore.lock"
        #: Says whose folder this is. The lock file cannot: filelock may delete it on release.
        self._marker = self.cache / "evalcore.folder"
        self._earlier = self.previous / "earlier"
        self._staged = self.cache / "staged"
        #: Says where a result is being moved to. It is not in the cache, which may be deleted.
        self._moving = path / ".evalcore-move"

    @property
    def ours(self) -> bool:
        """Whether evalcore has written here. The cache may since have been deleted."""
        if self._marker.exists() or self._moving.exists():
            return True
        return any(map(_run_of, (self.path, self.previous))) or self._left_unmarked()

    def _left_unmarked(self) -> bool:
        """Whether a release before 0.5.0, which wrote no marker, failed here."""
        planned = (self.cache / PLAN_FILE).exists() and self.log.exists()
        return planned or self._lock_file.exists()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder. The system frees the lock when the process ends, however it ends."""
        if self._held:
            yield
            return
        if self.path.exists() and not self.ours and not self._empty():
            raise InputError(
                f"{self.path} already holds something that evalcore did not write. Choose a new "
                "or empty output folder."
            )
        self.cache.mkdir(parents=True, exist_ok=True)
        self._marker.touch()
        import filelock  # Only now: it loads asyncio, and commands that read take no lock.

        lock = filelock.FileLock(self._lock_file, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise EvalcoreError(
                f"Another run is writing to {self.path}. Wait for it, or choose another folder."
            ) from None
        try:
            for partial in self.cache.glob(f"*{PARTIAL}"):
                _remove(partial)
            if self._moving.exists():
                self._end_move()
            _remove(self._staged)
            # The cache holds every row of the data, so it must not be committed by accident.
            write(self.cache / ".gitignore", b"*\n", self.cache)
            self._held = True
            yield
        finally:
            self._held = False
            lock.release()

    def _empty(self) -> bool:
        if not self.path.is_dir():
            return False
        entries = [
            each for each in self.path.iterdir() if each.name not in (".DS_Store", ".gitkeep")
        ]
        return not entries or (entries == [self.cache] and not any(self.cache.iterdir()))

    def foreign(self, notes: Iterable[str]) -> list[str]:
        """The visible files and folders here, other than the result and these notes beside it."""
        names = {each.name for each in self.path.iterdir() if not each.name.startswith(".")}
        return sorted(names - {*PUBLISHED, self.previous.name, *notes})

    def would_move(self, path: Path) -> bool:
        places = (self.path.resolve() / name for name in (*PUBLISHED, "previous"))
        return any(map(path.resolve().is_relative_to, places))

    def retire_unless(self, run: str | None) -> None:
        """Retire the published files, unless they are those of this run."""
        if run is None or _run_of(self.path) != run:
            self._retire()

    def _retire(self) -> None:
        """Move the published files to previous/, and those there to previous/earlier/N/."""
        if not _present(self.path):
            return
        if _present(self.previous):
            self._move(next(str(n) for n in count(1) if not (self._earlier / str(n)).exists()))
        self._move("previous")
        self.retired = True

    def publish(self, files: dict[str, bytes]) -> None:
        """Make these the published files. Their content decides what is current, never a time."""
        found = {name: file_digest(self.path / name) for name in files}
        altered = any(found[name] not in (None, digest(content)) for name, content in files.items())
        tops = {name.partition("/")[0] for name in files}
        superseded = altered or found[MANIFEST] is None or not tops.issuperset(_present(self.path))
        if not superseded:
            for name in files:
                if found[name] is None:
                    write(self.path / name, files[name], self.cache)
            return
        self._retire()
        for name, content in files.items():
            write(self._staged / name, content, self.cache)
        self._move("current")

    def _move(self, to: str) -> None:
        """Move a result to `current`, `previous` or a number. If cut short, the next run does."""
        write(self._moving, to.encode(), self.cache)
        self._end_move()

    def _end_move(self) -> None:
        """No one rename moves a result, so all of it is copied before any is removed."""
        to = self._moving.read_text("utf-8")
        if to == "current":
            source, target = self._staged, self.path
        elif to == "previous":
            source, target = self.path, self.previous
        else:
            source, target = self.previous, self._earlier / str(int(to))
        names, scratch = _present(source), self.cache / f"move{PARTIAL}"
        target.mkdir(parents=True, exist_ok=True)
        for name in reversed(names):
            if not (target / name).exists():
                _copy(source / name, scratch)
                scratch.rename(target / name)
        for name in names:
            (source / name).rename(scratch)
            _remove(scratch)
        self._moving.unlink()


def _present(folder: Path) -> list[str]:
    return [name for name in PUBLISHED if (folder / name).exists()]


def _copy(source: Path, target: Path) -> None:
    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, target, symlinks=True)
    else:
        shutil.copy2(source, target, follow_symlinks=False)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _run_of(folder: Path) -> str | None:
    """The run that a folder's manifest describes, if it has a manifest of evalcore's."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return manifest["run"] if "evalcore" in manifest["software"]["versions"] else None
    except (OSError, ValueError, LookupError, TypeError):
        return None
