"""The runs of a frozen study: a line in its freeze record for each set of data that gave figures.

A line holds counts and digests of whole columns. The digests of single cases, from which a later
run counts what has changed, are kept in the ledger's private folder.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from evalcore.errors import InputError
from evalcore.history import journal
from evalcore.history.freeze import binding, freezes, record_of
from evalcore.history.journal import Line
from evalcore.history.ledger import Ledger
from evalcore.history.neighbours import neighbouring_runs, runs_among
from evalcore.store.cache import Entry

#: What the hygiene step of a frozen study leaves for the record.
SUMMARY, TRACE = "trace.json", "trace.parquet"
_PUBLISHED = ("run", "criteria_met", "splits", "open_period")


def earlier_runs(study_file: Path, inputs: str, holds: Callable[[str], bool]) -> list[Line]:
    """The runs on other `inputs`, as a manifest keeps them. A `trace` that is not held is null.

    A run never finds its own line here, so recording it changes no cache key.
    """
    return [
        {"number": number, **{key: line[key] for key in _PUBLISHED}}
        | {"trace": _if_held(line["trace"], holds)}
        for number, line in enumerate(runs_among(journal.read(record_of(study_file))), 1)
        if line["inputs"] != inputs
    ]


def other_runs(study_file: Path, inputs: str, holds: Callable[[str], bool]) -> list[Line]:
    """The runs of the folder's other frozen plans, as a manifest keeps them.

    Once this plan has been run on these `inputs`, they are those that its line names. So what
    other plans do afterwards changes nothing in its result.
    """
    path = record_of(study_file)
    lines = journal.read(path)
    if own := [line for line in runs_among(lines) if line["inputs"] == inputs]:
        found = own[0].get("other_runs", [])
    else:
        frozen = binding(freezes(study_file)) if lines else {}
        found = [
            {key: line[key] for key in (*_PUBLISHED, "trace")}
            | {"roles": line.get("roles", {}), "files": line.get("files", [])}
            | {"before_freeze": line["digest"] in frozen.get("runs_before", [])}
            for line in neighbouring_runs(path)
        ]
    return [each | {"trace": _if_held(each["trace"], holds)} for each in found]


def _if_held(trace: str | None, holds: Callable[[str], bool]) -> str | None:
    return trace if trace and holds(trace) else None


def record_run(study_file: Path, ledger: Ledger, hygiene: Entry, facts: Line) -> None:
    """Add a line with these `facts`, unless the record has one for the same data."""
    if SUMMARY not in hygiene.digests():
        return
    path, trace = record_of(study_file), hygiene.digests()[TRACE]
    line = {"event": "run", **facts, **hygiene.json(SUMMARY), "trace": trace}

    def same(lines: list[Line]) -> list[Line]:
        return [each for each in runs_among(lines) if each["splits"] == line["splits"]]

    if recorded := same(journal.read(path)):
        # A fresh checkout has the line, and lacks what is private.
        if recorded[0]["trace"] == trace and not ledger.holds(trace):
            with suppress(OSError):
                ledger.store(hygiene.read(TRACE))
        return
    try:
        with journal.held(path) as lines:
            if not same(lines):
                ledger.store(hygiene.read(TRACE))
                journal.append(path, lines, line)
    except OSError as error:
        raise InputError(
            f"{path}: this run's data cannot be recorded ({error.strerror}: {error.filename}), so "
            "a later change to them would go unseen. Run the frozen study where its record and "
            f"{ledger.folder.name}/ can be written."
        ) from None
