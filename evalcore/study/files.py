"""Finding and reading the files that a user names."""

import glob
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer

from evalcore.errors import InputError, listed

MOST_DATA_BYTES = 4_000_000_000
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


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    """Text in the stated encoding, or else in UTF-8, UTF-16 or Windows-1252."""
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{name}: {error}. Correct read.encoding.") from None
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
    return str(match)


def find_data(patterns: Sequence[str], folder: Path, skip: Callable[[Path], bool]) -> list[Path]:
    """The files of the `data` key, in its order.

    A name that exists is never taken as a glob. A glob leaves out the files to `skip`.
    """
    paths = []
    for pattern in patterns:
        path = folder / pattern
        if path.exists() or not glob.has_magic(pattern):
            paths.append(path)
            continue
        names = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
        matches = [folder / name for name in names if not skip(folder / name)]
        if not matches:
            raise InputError(f"data: no file in {folder} matches {pattern!r}. Correct the pattern.")
        paths += matches
    resolved = [path.resolve() for path in paths]
    if len(set(resolved)) < len(resolved):
        twice = {path.name for path in resolved if resolved.count(path) > 1}
        raise InputError(f"data: {listed(sorted(twice))} would be read twice. Name each file once.")
    return paths
