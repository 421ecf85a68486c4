"""`evalcore diff`: opening two results, and writing the page of what changed."""

from pathlib import Path

from evalcore.archive.diff.changes import ResultComparison, changes
from evalcore.archive.diff.page import BEGINNING, diff_page
from evalcore.errors import InputError
from evalcore.results.result import Result
from evalcore.store.disk import write
from evalcore.store.stored_result import open_result


def compare(first: Path, second: Path) -> ResultComparison:
    with open_result(first) as one, open_result(second) as other:
        return changes(*((each.manifest, Result(each.results)) for each in (one, other)))


def write_page(found: ResultComparison, path: Path | None) -> Path:
    """Only an earlier page of this kind is ever replaced."""
    path = path or Path(f"diff-{found.runs[0][:12]}-{found.runs[1][:12]}.html")
    if path.exists() and not (path.is_file() and path.read_bytes().startswith(BEGINNING)):
        raise InputError(f"{path} exists, and evalcore diff did not write it. Name another file.")
    write(path, diff_page(found).encode(), path.parent)
    return path
