"""The page of `evalcore diff`."""

from typing import NamedTuple

from evalcore.archive.diff.changes import ResultComparison, Topic
from evalcore.document.blocks import Table
from evalcore.document.tables import TableBuilder, heading, text_cell
from evalcore.report.standalone import StandalonePage

#: How the page begins, in every release. Only a file that begins so is ever replaced.
BEGINNING = (
    b'<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    b'<meta name="generator" content="evalcore diff">\n'
)
MOST_ROWS, MOST_CHARACTERS = 1000, 400
_PAGE = StandalonePage(
    command="diff",
    template="standalone/diff.html",
    style="standalone/diff.css",
    kind="Comparison of two results",
    title="What changed from A to B",
    short_title="What changed between two results",
)


class _ComparedSide(NamedTuple):
    letter: str
    title: str
    run: str


class _ShownTopic(NamedTuple):
    title: str
    summary: str
    table: Table | None
    is_cut: bool


def diff_page(found: ResultComparison) -> str:
    sides = [*map(_ComparedSide, "AB", found.titles, (run[:12] for run in found.runs))]
    topics = [
        _ShownTopic(each.title, each.summary, _table(each), len(each.changes) > MOST_ROWS)
        for each in found.topics
    ]
    values = {"sides": sides, "topics": topics, "most": MOST_ROWS}
    return _PAGE.html(values, found.software, found.runs[1])


def _table(topic: Topic) -> Table | None:
    if not topic.changes:
        return None
    table = TableBuilder(topic.title.lower(), "stack").head(["What", "A", "B"])
    for change in topic.changes[:MOST_ROWS]:
        table.row(heading(change.what), *map(text_cell, map(_cut, (change.before, change.after))))
    return table.done()


def _cut(text: str) -> str:
    if len(text) <= MOST_CHARACTERS:
        return text
    return text[: MOST_CHARACTERS - 3].rsplit(" ", 1)[0] + "..."
