"""The output folder: its lock, publishing to the stable names, and keeping what is superseded."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import filelock

from evalcore.errors import EvalcoreError, InputError
from evalcore.workflow.storage import PARTIAL, digest, file_digest, write

MANIFEST = "manifest.json"
LEDGER = "evalcore-ledger"
#: The manifest is first to go and last to come, so a folder that has one is complete.
PUBLISHED = (
    MANIFEST,
    "report.html",
    "report.pdf",
    "results.json",
    "tables.xlsx",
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
        self._lock_file = self.cache / "evalcore.lock"

    @property
    def ours(self) -> bool:
        """Whether evalcore has written here. The cache may since have been deleted."""
        return self._lock_file.exists() or any(map(_run_of, (self.path, self.previous)))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder. The system frees the lock when the process ends, however it ends."""
        if self.path.exists() and not self.ours and not self._empty():
            raise InputError(
                f"{self.path} already holds something that evalcore did not write. Choose a new "
                "or empty output folder."
            )
        self.cache.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self._lock_file, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise EvalcoreError(
                f"Another run is writing to {self.path}. Wait for it, or choose another folder."
            ) from None
        try:
            for partial in self.cache.glob(f"*{PARTIAL}"):
                partial.unlink()
            # The cache holds every row of the data, so it must not be committed by accident.
            write(self.cache / ".gitignore", b"*\n", self.cache)
            yield
        finally:
            lock.release()

    def _empty(self) -> bool:
        if not self.path.is_dir():
            return False
        entries = [
            each for each in self.path.iterdir() if each.name not in (".DS_Store", ".gitkeep")
        ]
        return not entries or (entries == [self.cache] and not any(self.cache.iterdir()))

    def foreign(self) -> list[str]:
        """The visible files and folders here that evalcore does not write."""
        names = {each.name for each in self.path.iterdir() if not each.name.startswith(".")}
        return sorted(names - {*PUBLISHED, self.previous.name})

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
        earlier = (self.previous / "earlier" / str(number) for number in count(1))
        _move(self.previous, next(folder for folder in earlier if not folder.exists()))
        _move(self.path, self.previous)
        self.retired = True

    def publish(self, files: dict[str, bytes]) -> None:
        """Make these the published files. Their content decides what is current, never a time."""
        found = {name: file_digest(self.path / name) for name in files}
        altered = any(found[name] not in (None, digest(content)) for name, content in files.items())
        tops = {name.partition("/")[0] for name in files}
        if altered or found[MANIFEST] is None or not tops.issuperset(_present(self.path)):
            self._retire()
        for name in sorted(files, key=lambda name: name == MANIFEST):
            if not (self.path / name).exists():
                write(self.path / name, files[name], self.cache)


def _present(folder: Path) -> list[str]:
    return [name for name in PUBLISHED if (folder / name).exists()]


def _move(source: Path, target: Path) -> None:
    for name in _present(source):
        target.mkdir(parents=True, exist_ok=True)
        (source / name).rename(target / name)


def _run_of(folder: Path) -> str | None:
    """The run that a folder's manifest describes, if it has a manifest of evalcore's."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return manifest["run"] if "evalcore" in manifest["software"]["versions"] else None
    except (OSError, ValueError, LookupError, TypeError):
        return None
