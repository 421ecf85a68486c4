"""Refusing a user's rule that would read a result without waiting for the evaluation.

Snakemake links rules by the text of a path. To it, `out//report.html` is a file that no rule makes,
so a rule with that input would run on whatever report lies there, stale or failed.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from snakemake.rules import Rule

from evalcore.store.folder import PUBLISHED, Folder

_FOLDERS: dict[int, list[Folder]] = {}  # by the workflow's id: it cannot be hashed
_expand_input = Rule.expand_input


def guard(workflow: Any, folder: Folder) -> None:
    """Inputs may come from functions, and Snakemake has no hook for when they are known."""
    _FOLDERS.setdefault(id(workflow), []).append(folder)
    Rule.expand_input = _checked_input


def _checked_input(rule: Any, *arguments: Any, **options: Any) -> Any:
    expanded = _expand_input(rule, *arguments, **options)
    for folder in _FOLDERS.get(id(rule.workflow), ()):
        read = _read_from(folder, expanded[0])
        if read and not any(
            each.is_producer(path) for path in read for each in rule.workflow.rules
        ):
            report = (folder.path / "report.html").as_posix()
            # On an exception, Snakemake could drop the rule and go on.
            print(
                f"Error: the rule {rule.name} reads {str(read[0])!r}, and would not wait for the "
                f"evaluation or stop if it fails. Give it the input {report!r}, spelt just so.",
                file=sys.stderr,
            )
            sys.exit(1)
    return expanded


def _read_from(folder: Folder, inputs: Sequence[Any]) -> list[Any]:
    """Those that are the folder itself, or among what a run publishes there."""
    home = folder.path.resolve()

    def is_result(path: Path) -> bool:
        inside = path.relative_to(home).parts if path.is_relative_to(home) else None
        return inside is not None and (not inside or inside[0] in PUBLISHED)

    return [each for each in inputs if is_result(Path(each).resolve())]
