"""`evalcore prune`: freeing the cache of an output folder."""

import json
import shutil
from contextlib import suppress

from evalcore.errors import InputError
from evalcore.store.folder import ORIGIN, Folder

_ENTRIES = "[!.]*/*" + "[0-9a-f]" * 32


def prune(folder: Folder, *, everything: bool) -> tuple[int, int]:
    """Remove the entries that the published result did not use. Gives their number and bytes."""
    if not folder.ours:
        raise InputError(f"{folder.path} is not an output folder of evalcore. Name one.")
    with folder.locked():
        used: list[str] = []
        with suppress(OSError, ValueError, LookupError):
            used = [] if everything else json.loads((folder.cache / ORIGIN).read_bytes())["entries"]
        entries = {path for path in folder.cache.glob(_ENTRIES) if path.is_dir()}
        unused = [path for path in entries if f"{path.parent.name}/{path.name}" not in used]
        size = sum(
            file.stat().st_size for path in unused for file in path.rglob("*") if file.is_file()
        )
        for path in unused:
            shutil.rmtree(path)
    return len(unused), size
