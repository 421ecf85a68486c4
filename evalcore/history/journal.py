"""A file of JSON lines that only grows. Each line holds the digest of the one before it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from evalcore.errors import EvalcoreError, InputError
from evalcore.store.disk import content_digest, partial_of, write_through
from evalcore.study.files import decode, read_bytes

FORMAT = 1
MOST_BYTES = 50_000_000
Line = dict[str, Any]


def read(path: Path) -> list[Line]:
    """Every line, or an error if one was edited or taken out. No file is an empty journal."""
    if not path.exists():
        return []
    lines: list[Line] = []
    text = decode(read_bytes(path, most=MOST_BYTES), path.name)
    for number, raw in enumerate(text.split("\n"), 1):
        if not raw.strip():
            continue
        try:
            line = json.loads(raw)
            if line["format"] > FORMAT:
                raise InputError(f"{path} was written by a newer evalcore. Install that one.")
            sound = line == _chained(line, lines)
        except (json.JSONDecodeError, RecursionError, LookupError, TypeError):
            sound = False
        if not sound:
            raise InputError(
                f"{path}, line {number}: it has been edited, or a line before it removed. Restore "
                "the file from version control or a backup."
            )
        lines.append(line)
    if not lines:
        raise InputError(f"{path} is empty, so its records are lost. Restore it from a backup.")
    return lines


def _chained(line: Line, earlier: list[Line]) -> Line:
    body = {key: value for key, value in line.items() if key != "digest"}
    body["previous"] = earlier[-1]["digest"] if earlier else None
    return body | {"digest": content_digest(body)}


@contextmanager
def held(path: Path) -> Iterator[list[Line]]:
    """The journal's lines, while no other process can add to them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=60)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise EvalcoreError(f"Another command is writing to {path}. Wait for it.") from None
    try:
        partial_of(path).unlink(missing_ok=True)
        yield read(path)
    finally:
        lock.release()


def append(path: Path, earlier: list[Line], line: Line) -> Line:
    """Add to the lines that `held` gave."""
    added = _chained({"format": FORMAT, **line}, earlier)
    text = "".join(json.dumps(each) + "\n" for each in (*earlier, added))
    write_through(partial_of(path), path, text.encode())
    return added
