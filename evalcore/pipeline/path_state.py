"""What a job found at a path, by which a later run tells whether it would find the same."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path


def state_of(path: Path) -> str | None:
    """A digest of the names in a folder, or of a file's bytes. None where neither can be read."""
    with suppress(OSError, ValueError):
        if path.is_dir():
            names = sorted(os.fsencode(each.name) for each in path.iterdir())
            return hashlib.sha256(b"/".join(names)).hexdigest()
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None
