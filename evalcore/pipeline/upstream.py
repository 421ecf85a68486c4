"""Which of a study's files the other rules of a user's workflow make."""

import glob
import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from evalcore.errors import InputError
from evalcore.store.folder import MANIFEST, is_output

_WILDCARD = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")
_GLOB = re.compile(r"\*+|\?|\[[^]]*\]")


class Upstream:
    """Snakemake links rules by the text of a path, so each file is spelt as its rule spells it."""

    def __init__(self, outputs: Iterable[Any]) -> None:
        """`outputs` are those of the other rules, as Snakemake holds them."""
        self._fixed: dict[Path, Any] = {}
        self._patterns: list[Any] = []
        for output in outputs:
            if output.contains_wildcard():
                self._patterns.append(output)
            else:
                self._fixed[Path(output).resolve()] = output

    def made_as(self, path: Path) -> str | None:
        """The output that is this file, or the `directory()` that holds it, if a rule has one."""
        own = (spelling for spelling, _ in self._outputs_at(path))
        return next(own, None) or self._directory_of(path)

    def _directory_of(self, path: Path) -> str | None:
        above = (found for place in path.parents for found in self._outputs_at(place))
        return next((spelling for spelling, output in above if output.is_directory), None)

    def _outputs_at(self, path: Path) -> Iterator[tuple[str, Any]]:
        if self._fixed and (output := self._fixed.get(path.resolve())):
            yield str(output), output
        for spelling in _spellings(path) if self._patterns else ():
            yield from ((spelling, each) for each in self._patterns if each.match(spelling))

    def inputs(self, paths: Iterable[Path]) -> list[str]:
        """These files as a rule's inputs.

        One that is missing, and that no rule makes, is left for the plan to report.
        """
        spelt = (self.made_as(path) or _if_usable(path) for path in paths)
        return list(dict.fromkeys(filter(None, spelt)))

    def files(self, name: str, folder: Path) -> list[Path]:
        """What a plan's path, folder or glob stands for: files that exist or that a rule names."""
        path = folder / name
        is_glob = _is_glob(name, folder)
        if path.is_file() or (self._directory_of(path) if is_glob else self.made_as(path)):
            return [path]
        if (path / MANIFEST).resolve() in self._fixed:  # An earlier result, from another module.
            return [path / MANIFEST]
        pattern = name if is_glob else f"{glob.escape(name)}/**"
        matches = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
        existing = [folder / each for each in sorted(matches)]
        wanted = _absolute_pattern(pattern, folder)
        coming = [each for each in self._fixed if _matches(each.parts, wanted.parts)]
        return [*(p for p in existing if p.is_file() and not is_output(p)), *coming]

    def refuse_open_glob(self, name: str, folder: Path) -> None:
        """A glob cannot say which files a rule with wildcards has yet to make."""
        if not _is_glob(name, folder) or self._directory_of(folder / name):
            return
        wanted = _absolute_pattern(name, folder)
        examples = _spellings(folder / _GLOB.sub("0", name))
        for pattern in self._patterns:
            example = Path(_WILDCARD.sub("0", str(pattern))).resolve()
            if _matches(example.parts, wanted.parts) or any(map(pattern.match, examples)):
                raise InputError(
                    f"{name!r} may match files that a rule has yet to make as {str(pattern)!r}. "
                    "List them under `inputs` in the module's config."
                )


def _is_glob(name: str, folder: Path) -> bool:
    return glob.has_magic(name) and not (folder / name).exists()


def _absolute_pattern(pattern: str, folder: Path) -> Path:
    return (Path(glob.escape(str(folder.resolve()))) / pattern).resolve()


def _matches(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    """As `glob` would, had the file existed: `**` is any folders; a wildcard skips dot files."""
    if not parts or not pattern:
        return not parts and not pattern
    if parts[0].startswith(".") and not pattern[0].startswith("."):
        return pattern[0] == "**" and _matches(parts, pattern[1:])
    if pattern[0] == "**":
        rests = (parts, pattern[1:]), (parts[1:], pattern), (parts[1:], pattern[1:])
        return any(_matches(*rest) for rest in rests)
    return fnmatchcase(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:])


def _spellings(path: Path) -> list[str]:
    """Relative and absolute, each with links kept and followed. The plainest is first."""
    real, tidy = path.resolve(), Path(os.path.normpath(path.absolute()))
    places = [tidy, real] if tidy.resolve() == real else [real]
    here = Path.cwd()
    relative = [Path(os.path.relpath(each)) for each in places if each.drive == here.drive]
    return list(dict.fromkeys(each.as_posix() for each in (*relative, *places)))


def _if_usable(path: Path) -> str | None:
    """Snakemake takes braces for wildcards, and fails a job whose input is dated in the future."""
    spelling = _spellings(path)[0]
    usable = path.is_file() and path.stat().st_mtime <= time.time()
    return spelling if usable and not {"{", "}"} & set(spelling) else None
