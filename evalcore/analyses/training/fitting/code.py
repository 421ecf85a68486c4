"""What a trainer's results depend on: its source, and what that imports. Nothing here runs it."""

import ast
import glob
import importlib.util
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from evalcore.errors import InputError
from evalcore.study.files import read_bytes

MOST_BYTES, MOST_FILES = 10_000_000, 2000
INSTALLED = {"site-packages", "dist-packages"}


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
            if INSTALLED & set(places[0].parts) and name in _libraries():
                versions |= {each: metadata.version(each) for each in _libraries()[name]}
            else:
                found = (p for at in places for p in (at, *sorted(at.rglob("*.py"))) if p.is_file())
                files += [path for path in found if path not in files]
            if len(files) > MOST_FILES:
                raise InputError(f"{key}: it imports over {MOST_FILES:,} files. Install {name!r}.")
    return files, dict(sorted(versions.items()))


def declared(depends_on: Iterable[str], folder: Path) -> list[Path]:
    """The files of `depends_on`, where a folder or a glob stands for those that it holds now."""
    files = []
    for name in depends_on:
        places = [folder / name]
        if is_pattern(name, folder):
            matches = sorted(glob.glob(name, root_dir=folder, recursive=True))  # noqa: PTH207
            places = [folder / each for each in matches] or places
        for place in places:
            if folder.resolve().is_relative_to(place.resolve()):
                raise InputError(
                    f"depends_on: {name!r} holds the study itself, and so its outputs. Name the "
                    "files, or a folder of their own."
                )
            files += _within(place) if place.is_dir() else [place]
    return list(dict.fromkeys(files))


def is_pattern(name: str, folder: Path) -> bool:
    return glob.has_magic(name) and not (folder / name).exists()


def _within(folder: Path) -> list[Path]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in found if path.name != ".DS_Store" and path.suffix != ".pyc"]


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
