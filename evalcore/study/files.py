"""Finding and reading the files that a user names."""

import glob
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from evalcore.errors import InputError, listed
from evalcore.study.fields import Files, Split

MOST_DATA_BYTES = 4_000_000_000
#: A compressed file may unpack to this many bytes, or to this many times its size if that is more.
UNPACKED_BYTES, UNPACKED_TIMES = 200_000_000, 100
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]


@contextmanager
def reading(path: Path, *, most: int = MOST_DATA_BYTES) -> Iterator[None]:
    """Refuse what is no file or is too large, and explain a failure to read it."""
    try:
        if not path.is_file():
            cause = "is a folder, not a file" if path.is_dir() else "does not exist"
            raise InputError(
                f"{path} {cause}. Correct the path; a study's paths start at its own folder."
            )
        if path.stat().st_size > most:
            raise InputError(f"{path} is over the limit of {most:,} bytes. Name a smaller file.")
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the file.") from None


def read_bytes(path: Path, *, most: int = MOST_DATA_BYTES) -> bytes:
    with reading(path, most=most):
        return path.read_bytes()


def check_unpacked(unpacked: int, packed: int, name: str) -> None:
    most = min(max(UNPACKED_BYTES, UNPACKED_TIMES * packed), MOST_DATA_BYTES)
    if unpacked > most:
        raise InputError(
            f"{name} unpacks to more than {most:,} bytes, the limit for a file of its size. Save "
            "the table as Parquet, or as CSV without compression."
        )


def decode(content: bytes, name: str, encoding: str | None = None, *, data: bool = False) -> str:
    """Text in the stated encoding, or else in UTF-8, UTF-16 or Windows-1252."""
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{name}: {error}. Correct read.encoding.") from None
    import charset_normalizer  # Only now: `diff` decodes nothing, and is over in a moment.

    matches = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    # The library ranks by how much the text looks like prose, which a table does not.
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 or, for a "
            "data file, name its encoding in read.encoding."
        )
    if data and match.encoding == "cp1252":
        _refuse_two_encodings(content, name)
    return str(match)


def _refuse_two_encodings(content: bytes, name: str) -> None:
    """In files that were pasted together, one name could be read as two and an overlap missed."""
    text = content.decode("utf-8", "surrogateescape")
    valid, invalid = re.search("[^\0-\x7f\udc80-\udcff]", text), re.search("[\udc80-\udcff]", text)
    if valid and invalid:
        first, second = (text.count("\n", 0, found.start()) + 1 for found in (valid, invalid))
        raise InputError(
            f"{name} mixes encodings: line {first} has {valid[0]!r} in UTF-8, and line {second} is "
            "not UTF-8. Save all of it as UTF-8 or, if it is in one encoding, name that in "
            "read.encoding."
        )


def find_data(
    key: str, files: Files, folder: Path, skip: Callable[[Path], bool]
) -> list[tuple[Path, Split | None]]:
    """The files under one key of the plan, in its order, each with its split if it has one."""
    groups: list[tuple[Split | None, list[str]]] = (
        [*files.items()] if isinstance(files, dict) else [(None, files)]
    )
    found = [
        (path, split)
        for split, patterns in groups
        for pattern in patterns
        for path in _matches(key, pattern, folder, skip)
    ]
    counts = Counter(path.resolve() for path, _ in found)
    if twice := sorted({path.name for path, count in counts.items() if count > 1}):
        raise InputError(f"{key}: {listed(twice)} would be read twice. Name each file once.")
    return found


def _matches(key: str, pattern: str, folder: Path, skip: Callable[[Path], bool]) -> list[Path]:
    """A name that exists is never taken as a glob. A glob leaves out the files to `skip`."""
    path = folder / pattern
    if path.exists() or not glob.has_magic(pattern):
        return [path]
    names = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
    # Excel keeps a lock file beside each workbook that is open.
    paths = [folder / name for name in names if not Path(name).name.startswith("~$")]
    if matches := [path for path in paths if not skip(path)]:
        return matches
    raise InputError(f"{key}: no file in {folder} matches {pattern!r}. Correct the pattern.")
