"""The markup in which wording is written, read into blocks.

It is a small, closed part of HTML, so that every format can show all of it. Templates are written
in it, and the author's Markdown is turned into it. docs/templates.md lists it for users.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from typing import Any, cast, get_args

from evalcore.document import blocks
from evalcore.document.blocks import Block, Inline, Text

_VOID = ("br", "hr")
_SPANS: dict[str, blocks.SpanStyle] = {
    "b": "strong",
    "strong": "strong",
    "i": "emphasis",
    "em": "emphasis",
    "code": "code",
    "sup": "superscript",
}
_INLINE = (*_SPANS, "span", "a", "br", "footnote", "table-number")
_GROUPS = ("authored", "signatures")


class MarkupError(ValueError):
    """Markup that is not in the closed set."""


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: "list[_Element | str]" = field(default_factory=list)

    @property
    def style(self) -> str:
        return self.attributes.get("class", "").strip()

    def elements(self, *tags: str) -> "list[_Element]":
        """Its children, which must all have one of these tags."""
        found = [each for each in self.children if isinstance(each, _Element) or each.strip()]
        if not all(isinstance(each, _Element) and each.tag in tags for each in found):
            raise MarkupError(f"<{self.tag}> may hold only <{'>, <'.join(tags)}>")
        return cast(list[_Element], found)

    def choice(self, styles: Sequence[str], default: str = "") -> Any:
        if (style := self.style or default) not in styles:
            raise MarkupError(f'<{self.tag} class="{self.style}"> is not in the report’s markup')
        return style

    @property
    def words(self) -> str:
        return "".join(each if isinstance(each, str) else each.words for each in self.children)


class _Tree(HTMLParser):
    def __init__(self, markup: str) -> None:
        super().__init__()
        self._open = [_Element("template")]
        self.feed(markup)
        self.close()
        if self._open[1:]:
            raise MarkupError(f"<{self._open[-1].tag}> is not closed")
        self.root = self._open[0]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = _Element(tag, {name: value or "" for name, value in attrs})
        self._open[-1].children.append(element)
        if tag not in _VOID:
            self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _VOID and (not self._open[1:] or self._open.pop().tag != tag):
            raise MarkupError(f"</{tag}> closes another element than the last one opened")

    def handle_data(self, data: str) -> None:
        self._open[-1].children.append(data)


def read_blocks(markup: str, placed: Sequence[Block] = ()) -> list[Block]:
    """`<exhibit number="N">` stands for the Nth of the blocks that were `placed`."""
    return _Reader(placed).blocks(_Tree(markup).root.children)


def read_text(markup: str) -> Text:
    return _Reader(()).text(_Tree(markup).root.children)


@dataclass
class _Reader:
    placed: Sequence[Block]

    def blocks(self, children: Sequence[_Element | str]) -> list[Block]:
        """Text that stands between blocks is a paragraph. An empty paragraph is left out."""
        found: list[Block] = []
        loose: list[_Element | str] = []
        for child in (*children, _Element("p")):
            if isinstance(child, str) or child.tag in _INLINE:
                loose.append(child)
            else:
                found += [blocks.Paragraph(self.text(loose)), self._block(child)]
                loose = []
        return [each for each in found if not isinstance(each, blocks.Paragraph) or each.content]

    def _block(self, element: _Element) -> Block:
        children, name = element.children, element.attributes.get("id", "")
        match element.tag:
            case "p":
                style = element.choice(get_args(blocks.ParagraphStyle), "plain")
                return blocks.Paragraph(self.text(children), style)
            case "h2" | "h3" | "h4" | "h5" | "h6":
                return blocks.Heading(int(element.tag[1]), self.text(children), name)
            case "ul" | "ol":
                return self._list(element)
            case "dl":
                texts = [self.text(each.children) for each in element.elements("dt", "dd")]
                return blocks.Definitions(list(zip(texts[::2], texts[1::2], strict=True)))
            case "pre":
                return blocks.Preformatted(element.words)
            case "hr":
                return blocks.Divider()
            case "blockquote":
                return blocks.Group("quotation", self.blocks(children))
            case "div":
                return blocks.Group(element.choice(_GROUPS), self.blocks(children))
            case "table":
                return self._table(element)
            case "exhibit":
                return self._exhibit(element)
        raise MarkupError(f"<{element.tag}> is not in the report’s markup")

    def _list(self, element: _Element) -> Block:
        items = [
            blocks.Item(self.blocks(each.children), each.attributes.get("id", ""))
            for each in element.elements("li")
        ]
        start = int(element.attributes.get("start", 1)) if element.tag == "ol" else None
        return blocks.ItemList(
            items, start, element.choice(("plain", "findings", "papers"), "plain")
        )

    def _table(self, element: _Element) -> Block:
        def cell(each: _Element) -> blocks.Cell:
            aligned = re.search(
                r"text-align: ?(left|center|right)", each.attributes.get("style", "")
            )
            align: Any = aligned and aligned[1]
            return blocks.Cell(self.text(each.children), is_heading=each.tag == "th", align=align)

        table = blocks.Table("", [], [])
        for part in element.elements("thead", "tbody"):
            rows = [blocks.Row([*map(cell, tr.elements("th", "td"))]) for tr in part.elements("tr")]
            if part.tag == "thead":
                table.head += rows
            else:
                table.body.append(blocks.RowGroup(rows))
        return table

    def _exhibit(self, element: _Element) -> Block:
        block = self.placed[int(element.attributes["number"])]
        if not isinstance(block, blocks.Table | blocks.Figure):
            return block
        texts = {each.tag: self.text(each.children) for each in element.elements("caption", "note")}
        caption, note = texts.get("caption", []), texts.get("note", [])
        if isinstance(block, blocks.Figure):
            return replace(block, title=caption, caption=note)
        return replace(block, caption=caption, notes=_tidied([*note, " ", *block.notes]))

    def text(self, children: Sequence[_Element | str]) -> Text:
        return _tidied([*map(self._inline, children)])

    def _inline(self, node: _Element | str) -> Inline:
        if isinstance(node, str):
            return re.sub(r"[ \t\r\n\f]+", " ", node)
        match node.tag, node.style.split():
            case "br", _:
                return blocks.LineBreak()
            case "footnote", _:
                return blocks.Footnote(self.blocks(node.children))
            case "table-number", _:
                return blocks.Reference(node.attributes["of"])
            case "span", ["status", tone] if tone in get_args(blocks.Tone):
                return blocks.Badge(cast(blocks.Tone, tone), node.words)
        content = [*map(self._inline, node.children)]
        if node.tag == "a":
            return blocks.Link(node.attributes.get("href", ""), content)
        if node.tag == "span":
            return blocks.Span(node.choice(get_args(blocks.SpanStyle)), content)
        if node.tag in _SPANS:
            digest = node.tag == "code" and node.style == "detail"
            return blocks.Span("digest" if digest else _SPANS[node.tag], content)
        raise MarkupError(f"<{node.tag}> cannot stand within a line of text")


def _tidied(text: Text) -> Text:
    """Without space at either end."""
    text = list(text)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while text and isinstance(words := text[end], str):
            text[end] = strip(words, " ")
            if text[end]:
                break
            del text[end]
    return text
