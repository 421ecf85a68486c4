"""Running without a writable home, as under `docker --user`."""

import atexit
import getpass
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path


@cache
def stand_in() -> Path | None:
    """Give Snakemake, numba, Matplotlib and fontconfig what they expect of a home.

    If their caches need a temporary folder, this returns it. It is private, has a random name and
    goes with the process, since numba runs whatever code it finds in its cache.
    """
    try:
        getpass.getuser()
    except (KeyError, OSError):  # Snakemake logs the name, and a container's user may have none.
        os.environ["LOGNAME"] = "unknown"
    try:
        Path.home()
    except RuntimeError:  # Snakemake fails without one. Docker, too, then gives the root.
        os.environ["HOME"] = os.sep
    caches, temporary = _folder("XDG_CACHE_HOME", ".cache"), None
    if not _writable(caches):
        caches = temporary = Path(tempfile.mkdtemp(prefix="evalcore-"))
        atexit.register(shutil.rmtree, temporary, ignore_errors=True)
        os.environ["XDG_CACHE_HOME"] = str(temporary)
    if not _writable(_folder("XDG_CONFIG_HOME", ".config")):
        os.environ.setdefault("MPLCONFIGDIR", str(caches / "matplotlib"))
    return temporary


def _folder(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual)


def _writable(folder: Path) -> bool:
    """Whether the folder can be written to, or can be made."""
    places = (folder, *folder.absolute().parents)
    nearest = next(each for each in places if os.access(each, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)
