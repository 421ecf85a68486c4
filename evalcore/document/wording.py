"""From templates of wording, and the exhibits that they place, to blocks."""

from collections.abc import Callable, Mapping
from typing import Any

from markupsafe import Markup

from evalcore.document.blocks import Block, Figure, Paragraph, Text
from evalcore.document.markup import MarkupError, read_blocks, read_text
from evalcore.document.templates import environment

Caller = Callable[[], str]


class Wording:
    """For one document. A template is given values that are ready to print, and selects nothing.

    It places an exhibit with `{% call exhibit(it) %}`, around a `<caption>` and a `<note>`.
    Where there is no such exhibit, that prints nothing.
    """

    def __init__(self, overrides: Mapping[str, str] | None = None) -> None:
        self.environment = environment(overrides or {})
        self.environment.globals |= {"exhibit": self._exhibit, "table_number": _table_number}
        self._placed: list[Block] = []

    def _exhibit(self, block: Block | None, caller: Caller = str) -> Markup:
        if block is None or (isinstance(block, Figure) and not block.pictures):
            return Markup()
        words = Markup(caller())
        self._placed.append(block)
        return Markup('<exhibit number="{}">{}</exhibit>').format(len(self._placed) - 1, words)

    def markup(self, template: str, values: Mapping[str, Any]) -> Markup:
        return Markup(self.environment.get_template(template).render(values).strip())

    def blocks(self, template: str, values: Mapping[str, Any]) -> list[Block]:
        try:
            return read_blocks(self.markup(template, values), self._placed)
        except MarkupError as error:
            raise MarkupError(f"in {template} or what it includes, {error}") from None

    def text(self, template: str, values: Mapping[str, Any]) -> Text:
        """For a cell."""
        return read_text(self.markup(template, values))

    def paragraphs(self, template: str, values: Mapping[str, Any]) -> list[Text]:
        """For a cell, which can hold no other kind of block."""
        found = self.blocks(template, values)
        texts = [each.content for each in found if isinstance(each, Paragraph)]
        if len(texts) < len(found):
            raise MarkupError(f"{template} is for a cell, and may hold only paragraphs")
        return texts


def _table_number(table: str) -> Markup:
    return Markup('<table-number of="{}"></table-number>').format(table)
