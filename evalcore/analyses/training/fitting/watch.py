"""Seeing which files a trainer reads, in the process that fits it.

Python reports each file that it opens. Compiled readers such as pyarrow's report nothing, so a path
that the trainer's code hands to a library counts as read too.
"""

import filecmp
import os
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path, PurePath
from types import FrameType
from typing import Any
from urllib.parse import unquote, urlsplit

from evalcore.analyses.training.fitting.code import INSTALLED
from evalcore.pipeline.path_state import state_of
from evalcore.resources import PACKAGE

#: Folders that hold no study's files: any of these names, and what lies under these places.
_LIBRARIES = {*INSTALLED, "__pycache__", "joblib"}
_SYSTEM = ("/dev", "/proc", "/sys", "/System", "/var/cache")
_UNDER_PREFIX = (
    "bin",
    "conda-meta",
    "DLLs",
    "etc",
    "Lib",
    "lib",
    "lib64",
    "Library",
    "share",
    "ssl",
)
_SETTINGS = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR", "NUMBA_CACHE_DIR")
#: What these read, they read to find or to start a library.
_IMPORTERS = {"importlib._bootstrap", "importlib.metadata"}
_PROBES = {"exists", "is_file", "isfile", "is_dir", "isdir"}
#: The parameters under which a library takes a folder to read, and not one to write to.
_SOURCES = ("source", "path", "pretrained_model_name_or_path")
_MOST_ITEMS = 1000


class Watch:
    """It starts when it is made, and lasts as long as the process."""

    def __init__(self, folder: Path, module: str, known: Collection[Path], since: float) -> None:
        """`known` are the files of the trainer's `module` and `depends_on`, resolved."""
        self._folder, self._module = folder.resolve(), module.partition(".")[0]
        self._known, self._since = set(known), since
        self._read, self._looked, self._written = set[str](), set[str](), set[str]()
        self._sources = set[str]()
        self._is_known = cache(lambda file: bool(file) and Path(file).resolve() in self._known)
        self._settled = [place.resolve() for place in _settled()]
        self._modules = set(sys.modules)
        self._on = True
        sys.addaudithook(self._heard)

    @contextmanager
    def calls(self) -> Iterator[None]:
        """Follow the trainer's calls too. That slows Python, so it is done for one fit only."""
        threading.settrace(self._called)
        sys.settrace(self._called)
        try:
            yield
        finally:
            sys.settrace(None)
            threading.settrace(None)

    def finish(self) -> tuple[list[str], dict[str, str | None]]:
        """The files that it read and that are not known; and the state of what else it looked at.

        That is each folder that it listed and each file that it asked after, since a file that
        appears there could change the fit.
        """
        self._on = False
        loaded = (
            getattr(sys.modules[name], "__dict__", {}) for name in {*sys.modules} - self._modules
        )
        self._read |= {file for each in loaded if isinstance(file := each.get("__file__"), str)}
        for source in filter(Path.is_dir, self._own(self._sources)):
            self._read |= {str(file) for file in source.rglob("[!._]*") if file.is_file()}
            self._looked |= {str(each) for each in (source, *source.rglob("*")) if each.is_dir()}
        read = self._own(self._read)
        unknown = [path for path in read if path.is_file() and not self._is_copy(path)]
        looked = {*self._own(self._looked), *(path for path in read if not path.is_dir())}
        states = {self._name(path): state_of(path) for path in sorted(looked - {*unknown})}
        return [os.path.relpath(path, self._folder) for path in unknown], states

    def _name(self, path: Path) -> str:
        return str(path.relative_to(self._folder) if path.is_relative_to(self._folder) else path)

    def _is_copy(self, path: Path) -> bool:
        """`verify` gives a trainer copies of its files, and it may still read the originals."""
        alike = (each for each in self._known if each.name == path.name and each.is_file())
        return any(filecmp.cmp(each, path, shallow=False) for each in alike)

    def _own(self, names: set[str]) -> list[Path]:
        """Without the files that are known, a library's or the system's, or written by the fit."""
        found = set()
        for name in names - self._written:
            with suppress(OSError, ValueError):  # Not every text is a possible path.
                path = Path(name).resolve()
                fresh = path.is_file() and self._since < path.stat().st_mtime <= time.time()
                if not (fresh or self._is_settled(Path(name)) or self._is_settled(path)):
                    found.add(path)
        return sorted(found - self._known)

    def _is_settled(self, path: Path) -> bool:
        places = (place for place in self._settled if path.is_relative_to(place))
        if path.is_relative_to(self._folder):  # The study itself may lie in such a place.
            places = (place for place in places if not self._folder.is_relative_to(place))
            path = path.relative_to(self._folder)
        return bool(_LIBRARIES & set(path.parts)) or any(places)

    def _is_trainer(self, frame: FrameType) -> bool:
        return _package(frame) == self._module or self._is_known(frame.f_globals.get("__file__"))

    def _heard(self, event: str, arguments: tuple[Any, ...]) -> None:
        match event:
            case "open":
                flags = arguments[2]
                writes = flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
                self._note(self._written if writes else self._read, arguments[0])
            case "os.listdir" | "os.scandir":
                self._note(self._looked, arguments[0] or ".")
            case "sqlite3.connect":
                name = os.fsdecode(arguments[0])
                is_uri = name.startswith("file:")
                self._note(self._read, unquote(urlsplit(name).path) if is_uri else name)
            case "subprocess.Popen" | "os.system":
                command = arguments[0] if event == "os.system" else arguments[1]
                self._note(self._read, *_named_in(command))

    def _note(self, found: set[str], *names: Any) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and not self._is_trainer(frame):
            if frame.f_globals.get("__name__") in _IMPORTERS:
                return
            frame = frame.f_back
        for name in names if self._on else ():
            if isinstance(name, str | bytes | os.PathLike):
                found.add(os.path.abspath(os.path.expanduser(os.fsdecode(name))))  # noqa: PTH100, PTH111

    def _called(self, frame: FrameType, *_: Any) -> None:
        caller = frame.f_back
        if not (caller and self._is_trainer(caller)) or self._is_trainer(frame):
            return
        package, function = _package(frame), frame.f_code.co_name
        probes = package in sys.stdlib_module_names and function in _PROBES
        # Compiled code asks a Path for its name with __fspath__, and ctypes loads compiled code.
        hands_on = function == "__fspath__" or package == "ctypes"
        if package in sys.stdlib_module_names and not (probes or hands_on):
            return
        for parameter, value in list(frame.f_locals.items()):
            names = [each for each in _items(value) if isinstance(each, str | PurePath)]
            if probes:
                self._note(self._looked, *names)
            elif parameter in _SOURCES:
                self._note(self._read, *names)
                self._note(self._sources, *filter(str, names))
            elif paths := [each for each in names if {".", "/"} & {*str(each)}]:
                self._note(self._read, *paths)  # A bare word is more likely a column's name.


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _items(value: Any) -> list[Any]:
    """An argument or, where it holds several, the first of them."""
    several = value.values() if type(value) is dict else value
    return list(islice(several, _MOST_ITEMS)) if type(value) in (dict, list, tuple) else [value]


def _named_in(command: Any) -> set[str]:
    """The words of a command, without an installed program that it starts."""
    parts = [os.fsdecode(each) for each in _items(command)]
    words = [word.strip("'\"<") for part in parts for word in part.split()]
    return {*parts, *words} - {word for word in words[:1] if Path(word).is_absolute()}


def _settled() -> Iterator[Path]:
    for prefix in (sys.prefix, sys.base_prefix, "/", "/usr", "/usr/local"):
        yield from (Path(prefix, name) for name in _UNDER_PREFIX)
    yield from map(Path, (*_SYSTEM, *filter(None, map(os.environ.get, _SETTINGS))))
    home = Path(os.path.expanduser("~"))  # noqa: PTH111
    yield from (PACKAGE, home / "Library" / "Caches", *home.glob(".*"))
