"""What a trainer's results depend on: its source, and what that imports. Nothing here runs it."""

import ast
import importlib.util
import sys
import sysconfig
import time
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from evalcore.errors import InputError
from evalcore.resources import PACKAGE
from evalcore.study.files import read_bytes

MOST_BYTES, MOST_FILES = 10_000_000, 2000
_INSTALLED = {"site-packages", "dist-packages"}


def located(trainer: str, folder: Path) -> tuple[Path, str, str]:
    """The folder that imports start from, the module's name or file, and the function's name."""
    place, _, function = trainer.rpartition(":")
    path = folder / place
    return (
        (path.parent, path.name, function) if place.endswith(".py") else (folder, place, function)
    )


def dependencies(trainer: str, folder: Path, key: str) -> tuple[list[Path], dict[str, str]]:
    """The source files, the trainer's own first, and the versions of installed libraries."""
    home, module, _ = located(trainer, folder)
    files, names = ([home / module], []) if module.endswith(".py") else ([], [module.split(".")[0]])
    if names and not _find(names[0], home):
        raise InputError(f"{key}: there is no module {names[0]!r}. Install it, or name a .py file.")
    versions: dict[str, str] = {}
    seen, parsed = {*sys.stdlib_module_names, "evalcore"}, 0
    while names or parsed < len(files):
        if not names:
            names, parsed = sorted(_imports(files[parsed], key)), parsed + 1
        elif (name := names.pop()) not in seen and (spec := _find(name, home)):
            seen.add(name)
            places = [Path(each) for each in spec.submodule_search_locations or [spec.origin or ""]]
            if _INSTALLED & set(places[0].parts) and name in _libraries():
                versions |= {each: metadata.version(each) for each in _libraries()[name]}
            else:
                found = (p for at in places for p in (at, *sorted(at.rglob("*.py"))) if p.is_file())
                files += [path for path in found if path not in files]
            if len(files) > MOST_FILES:
                raise InputError(f"{key}: it imports over {MOST_FILES:,} files. Install {name!r}.")
    return files, dict(sorted(versions.items()))


def unknown_modules(names: Iterable[str], known: Iterable[Path], since: float) -> list[Path]:
    """The files of these loaded modules that are not known, installed or generated `since`."""
    loaded = (getattr(sys.modules[name], "__dict__", {}).get("__file__") for name in names)
    files = {Path(file).absolute() for file in loaded if isinstance(file, str)}
    settled = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")] + [PACKAGE]
    local = {
        path.resolve()
        for path in files
        if not (_INSTALLED & set(path.parts) or any(map(path.is_relative_to, settled)))
        and path.is_file()
        and not since < path.stat().st_mtime <= time.time()
    }
    return sorted(local - set(known))


_libraries = cache(metadata.packages_distributions)


def _find(name: str, home: Path) -> ModuleSpec | None:
    """As Python would: a folder without `__init__.py` gives way to an installed module."""
    beside = PathFinder.find_spec(name, [str(home)])
    if beside and beside.origin:
        return beside
    try:
        return importlib.util.find_spec(name) or beside
    except ValueError:
        return beside


def _imports(path: Path, key: str) -> Iterator[str]:
    if path.suffix != ".py":
        return
    try:
        tree = ast.parse(read_bytes(path, most=MOST_BYTES))
    except (SyntaxError, RecursionError) as error:
        raise InputError(f"{key}: {path.name} is not valid Python: {error}. Correct it.") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.split(".")[0]
