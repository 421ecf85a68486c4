"""Numbers for tables, figures, footnotes, notes and citations."""

import string
from collections import Counter

from evalcore.document.blocks import Document, Figure, Footnote, Reference, Table, walk
from evalcore.document.markup import MarkupError


class Mentions:
    """Numbers things in the order of their first mention."""

    def __init__(self) -> None:
        self.items: list[str] = []

    def number(self, item: str) -> int:
        if item not in self.items:
            self.items.append(item)
        return self.items.index(item) + 1

    def letter(self, item: str) -> str:
        rounds, position = divmod(self.number(item) - 1, 26)
        return f"{string.ascii_lowercase[position]}{rounds or ''}"


def numbered(document: Document) -> Document:
    """The same document, with its tables, figures and footnotes numbered as they come."""
    nodes, counts, tables = list(walk(document.blocks)), Counter[str](), {}
    for node in nodes:
        if isinstance(node, Figure | Footnote) or (isinstance(node, Table) and node.caption):
            counts[node.kind] += 1
            node.number = counts[node.kind]
            if isinstance(node, Table):
                tables[node.id] = node.number
    for node in nodes:
        if isinstance(node, Reference):
            if node.table not in tables:
                raise MarkupError(f"the text mentions the table {node.table!r}, which has no place")
            node.number = tables[node.table]
    return document
