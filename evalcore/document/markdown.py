"""The author's Markdown as the markup that a document is read from. No word of it is dropped."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from evalcore.errors import InputError


def to_markup(markdown: str, section: str) -> str:
    """Raw HTML stays text, headings rank below the section's own, and a footnote is at its mark."""
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
    parser.enable(["table", "smartquotes"])
    # An inline note, ^[so], would swallow the brackets of an exponent.
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    lines = re.split(r"\r\n?|\n", markdown.replace("\0", "\ufffd"))
    # Each of these can bring to light what another must keep, such as a mark in a further cell.
    before: list[str] = []
    while lines != before:
        before = list(lines)
        _keep_further_cells(lines, parser)
        _keep_link_definitions(lines, parser)
        _keep_stray_footnotes(lines, parser)
    tokens = parser.parse("\n".join(lines))
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
        if any(child.type == "image" for child in token.children or ()):
            raise InputError(
                f"report.text.{section}: the text holds an image, which a report that is one "
                "offline file cannot load. Remove it."
            )
    return _rendered(tokens, parser)


def _rendered(tokens: Sequence[Token], parser: MarkdownIt) -> str:
    text, notes = _text_and_notes(tokens)
    for note in notes.values():
        # Word has no footnote within a footnote.
        for mark in _marks(note):
            mark.type, mark.content = "text", f"[^{mark.meta['label']}]"
    for mark in _marks(text):
        content = parser.renderer.render(notes[mark.meta["label"]], parser.options, {})
        mark.type, mark.content = "html_inline", f"<footnote>{content.strip()}</footnote>"
    return parser.renderer.render(text, parser.options, {})


def _text_and_notes(tokens: Sequence[Token]) -> tuple[list[Token], dict[str, list[Token]]]:
    """The tokens of the running text, and those of each footnote by its label."""
    notes: dict[str, list[Token]] = {}
    within: list[list[Token]] = [[]]
    for token in tokens:
        if token.type == "footnote_reference_open":
            within.append(notes.setdefault(token.meta["label"], []))
        elif token.type == "footnote_reference_close":
            within.pop()
        else:
            within[-1].append(token)
    return within[0], notes


def _marks(tokens: Sequence[Token]) -> Iterator[Token]:
    children = (child for token in tokens for child in token.children or ())
    return (child for child in children if child.type == "footnote_ref")


def _keep_stray_footnotes(lines: list[str], parser: MarkdownIt) -> None:
    """A footnote that the running text never marks, or that reuses a label, stays as text."""
    tokens = parser.parse("\n".join(lines))
    awaited = {mark.meta["label"] for mark in _marks(_text_and_notes(tokens)[0])}
    for token in tokens:
        if token.type != "footnote_reference_open" or not token.map:
            continue
        label, number = token.meta["label"], token.map[0]
        if label not in awaited:
            start, found, rest = lines[number].partition(f"[^{label}]:")
            # Without a blank line it would run on in the footnote above it.
            gap = "" if start.strip() else "\n"
            if found:
                lines[number] = f"{gap}{start}&#91;^{label}]:{rest}"
        awaited.discard(label)
    lines[:] = "\n".join(lines).split("\n")


def _keep_link_definitions(lines: list[str], parser: MarkdownIt) -> None:
    """Markdown takes a line such as `[Note]: word` for an address, and does not print it."""
    found: dict[str, Any] = {}
    tokens = parser.parse("\n".join(lines), found)
    linked = {child.attrGet("href") for token in tokens for child in token.children or ()}
    unprinted = list(found.get("duplicate_refs", ()))
    for label, each in found.get("references", {}).items():
        address = re.match(r"[a-zA-Z][a-zA-Z+.-]*:|#", each["href"])
        if label.startswith("^") or not (address and each["href"] in linked):
            unprinted.append(each)
    for each in unprinted:
        number = each["map"][0]
        # The line may begin a footnote too.
        lines[number] = re.sub(r"\[(?!\^[^ \]]+\]:)", "&#91;", lines[number], count=1)


def _keep_further_cells(lines: list[str], parser: MarkdownIt) -> None:
    """Markdown does not print cells beyond a table's header."""
    columns = 0
    for token in parser.parse("\n".join(lines)):
        if token.type == "table_open":
            columns = 0
        elif token.type == "th_open":
            columns += 1
        elif token.type == "tr_open" and token.map and columns:
            lines[token.map[0]] = _with_cells(lines[token.map[0]], columns)


def _with_cells(row: str, columns: int) -> str:
    """The row with any further cells as text in its last."""
    cells = re.split(r"(?<!\\)\|", row.rstrip(" \t|"))
    last = columns if not cells[0].strip(" \t>") else columns - 1
    if len(cells) <= last + 1:
        return row
    return "|".join([*cells[:last], "\\|".join(cells[last:])])
