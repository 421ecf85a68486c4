"""A stored result, as an output folder or a sealed zip. Nothing in it is trusted.

Nothing is unpacked under a name that the result chose, and no link is followed out of a folder.
"""

import hashlib
import json
import lzma
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from evalcore.errors import EvalcoreError, InputError
from evalcore.store.disk import as_json, key_of
from evalcore.store.folder import MANIFEST, PUBLISHED, Folder
from evalcore.study.files import UNPACKED_BYTES, UNPACKED_TIMES

SEAL, RESULTS = "seal.json", "results.json"
PLAN, REQUIREMENTS = "plan.yaml", "requirements.txt"
#: The newest format of the manifest, the results and the seal that this release reads.
FORMAT = 1
MOST_FILES, MOST_READ_BYTES = 20_000, 500_000_000
#: A sealed zip's comment: this mark, and the SHA-256 of every byte before it.
MARK = b"evalcore-seal sha256="
TRAILER_BYTES = len(MARK) + 64
UNREADABLE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class Damaged(EvalcoreError):
    """A stored result is not as it was written. Each fault names its file."""

    def __init__(self, path: Path, faults: list[str]) -> None:
        super().__init__("\n  ".join([f"{path} is not as it was written:", *faults]))
        self.faults = faults


def trailer(path: Path) -> bytes:
    """What a sealed zip must end with."""
    left, sha = path.stat().st_size - TRAILER_BYTES, hashlib.sha256()
    with path.open("rb") as file:
        while left > 0 and (block := file.read(min(left, 1 << 20))):
            sha.update(block)
            left -= len(block)
    return MARK + sha.hexdigest().encode()


@contextmanager
def open_result(path: Path) -> Iterator["Stored"]:
    """The result, with every hash checked. Raises `Damaged`, or `InputError` if it is no result."""
    with ExitStack() as stack:
        archive, faults = None, list[str]()
        if not path.is_dir():
            archive, faults = _open_zip(path)
            stack.enter_context(archive)
        yield Stored(path, archive, faults)


def _open_zip(path: Path) -> tuple[zipfile.ZipFile, list[str]]:
    if not path.is_file():
        raise InputError(f"{path} does not exist. Name an output folder or a sealed zip.")
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(2)
        file.seek(max(size - TRAILER_BYTES, 0))
        end = file.read()
    try:
        archive = zipfile.ZipFile(path)
    except UNREADABLE:
        if start == b"PK" or end.startswith(MARK):
            raise Damaged(path, [f"{path.name}: the zip's index cannot be read"]) from None
        raise InputError(f"{path} is not a zip. Name an output folder or a sealed zip.") from None
    # A zip that was packed again has no comment, and is judged by its files alone.
    altered = (archive.comment or end.startswith(MARK)) and end != trailer(path)
    faults = [f"{path.name}: the zip's bytes are not those that were sealed"] if altered else []
    members, most = archive.infolist(), max(UNPACKED_BYTES, UNPACKED_TIMES * size)
    if len(members) > MOST_FILES or sum(each.file_size for each in members) > most:
        archive.close()
        if faults:
            raise Damaged(path, faults)
        raise InputError(
            f"{path} unpacks to more than {most:,} bytes or {MOST_FILES:,} files, which no sealed "
            "result does. Ask for the original."
        )
    return archive, faults


class Stored:
    """`manifest` and `results` are parsed, and `files` has each checked file's digest."""

    def __init__(self, path: Path, archive: zipfile.ZipFile | None, faults: list[str]) -> None:
        self.path, self._archive = path, archive
        self.files: dict[str, str] = {}
        present = self._present()
        if not faults and not {MANIFEST, SEAL, RESULTS} & set(present):
            raise InputError(f"{path} has no {MANIFEST}. Name an output folder or a sealed zip.")
        self.sealed = archive is not None or SEAL in present
        self.manifest = self._index(MANIFEST, faults)
        indexes = [self.manifest, *([self._index(SEAL, faults)] if self.sealed else [])]
        if all(indexes) and indexes[0]["run"] != indexes[-1]["run"]:
            faults.append(f"{SEAL}: it is the seal of another run")
        for name, expected in dict.fromkeys(p for i in indexes for p in i.get("files", {}).items()):
            self.files[name] = expected
            if fault := self._fault(name, expected):
                faults.append(f"{name}: {fault}")
        if all(indexes):
            unlisted = set(present) - {*self.files, MANIFEST, SEAL}
            faults += [f"{name}: it is not among the listed files" for name in sorted(unlisted)]
        faults += [f"{name}: it is there twice" for name, n in Counter(present).items() if n > 1]
        if faults:
            raise Damaged(path, faults)
        try:
            self.results: dict[str, Any] = json.loads(self.read(RESULTS))
            newer = self.results["format"] > FORMAT
        except MALFORMED:
            raise Damaged(path, [f"{RESULTS}: it does not hold results"]) from None
        if newer:
            raise InputError(f"{path} was written by a newer evalcore. Install that one.")

    def foreign(self, notes: Iterable[str]) -> list[str]:
        """What else a folder holds, such as a signed copy of the report."""
        own = {SEAL, *(name.partition("/")[0] for name in self.files)}
        others = [] if self._archive else Folder(self.path).foreign(notes)
        return [name for name in others if name not in own]

    def read(self, name: str) -> bytes:
        """A listed file's bytes, checked again as they are read."""
        content = self._bytes(name)
        if hashlib.sha256(content).hexdigest() != self.files[name]:
            raise Damaged(self.path, [f"{name}: it changed while it was being read"])
        return content

    def open(self, name: str) -> IO[bytes]:
        parts = PureWindowsPath(name)
        if parts.anchor or ".." in parts.parts:
            raise ValueError("its path leads outside the result")
        if self._archive:
            # Only these are unpacked in bounded pieces.
            if self._archive.getinfo(name).compress_type not in (
                zipfile.ZIP_STORED,
                zipfile.ZIP_DEFLATED,
            ):
                raise ValueError("it is packed by a method other than store or deflate")
            return self._archive.open(name)
        file = (self.path / name).resolve()
        if not file.is_relative_to(self.path.resolve()):
            raise ValueError("it is a link that leads outside the result")
        if not file.is_file():
            raise KeyError(name)
        return file.open("rb")

    def _bytes(self, name: str) -> bytes:
        with self.open(name) as file:
            content = file.read(MOST_READ_BYTES + 1)
        if len(content) > MOST_READ_BYTES:
            raise InputError(f"{name} is over the limit of {MOST_READ_BYTES:,} bytes.")
        return content

    def _present(self) -> list[str]:
        """The files that could be taken for part of the result."""
        if self._archive:
            return [name for name in self._archive.namelist() if not name.endswith("/")]
        sealed = (SEAL, PLAN, REQUIREMENTS, "data") if (self.path / SEAL).exists() else ()
        tops = [self.path / name for name in (*PUBLISHED, *sealed) if name != "private"]
        found = (each for top in tops for each in (top, *top.rglob("*")) if each.is_file())
        return [p.relative_to(self.path).as_posix() for p in found if p.name != ".DS_Store"]

    def _fault(self, name: str, expected: str) -> str | None:
        try:
            with self.open(name) as file:
                found = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        except KeyError:
            return "it is missing"
        except UNREADABLE as error:
            return f"it cannot be read: {error}"
        return None if found == expected else "its SHA-256 is not the one recorded"

    def _index(self, name: str, faults: list[str]) -> dict[str, Any]:
        """The manifest or the seal, or nothing if it is not exactly as evalcore writes one."""
        with suppress(*UNREADABLE, *MALFORMED):
            content = self._bytes(name)
            index = json.loads(content)
            if index["format"] != FORMAT:
                faults.append(f"{name}: its format is not {FORMAT}. A newer evalcore may read it")
                return {}
            facts = {k: v for k, v in index.items() if k not in ("format", "run", "files")}
            sound = (
                key_of(facts) == index["run"] if name == MANIFEST else MANIFEST in index["files"]
            )
            digests = all(
                isinstance(each, str) for each in (index["run"], *index["files"].values())
            )
            if sound and digests and as_json(index) == content:
                return index
        faults.append(f"{name}: it is missing or has been changed")
        return {}
