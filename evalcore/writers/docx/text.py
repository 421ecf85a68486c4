"""A paragraph's text as runs, with its links, fields and the marks of its footnotes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from evalcore.document.blocks import (
    Badge,
    Document,
    Footnote,
    Heading,
    Inline,
    ItemList,
    LineBreak,
    Link,
    Reference,
    Span,
    SpanStyle,
    Table,
    Text,
    Tone,
    plain,
    walk,
)
from evalcore.writers.docx.elements import (
    Element,
    R,
    field_end,
    field_start,
    properties,
    w,
    words,
)
from evalcore.writers.docx.styles import Styles
from evalcore.writers.docx.template import Story

_SPANS: dict[SpanStyle, str] = {
    "strong": "Strong",
    "emphasis": "Emphasis",
    "code": "Report Inline Code",
    "superscript": "Report Mark",
    "value": "Report Value",
    "absent": "Report Detail",
    "detail": "Report Detail",
    "digest": "Report Digest",
    "tag": "Report Detail",
    "order": "Report Detail",
    "wanting": "Report Wanting",
}
_BADGES: dict[Tone, str] = {
    "pass": "Good",
    "green": "Good",
    "fail": "Bad",
    "red": "Bad",
    "warn": "Warning",
    "waived": "Warning",
    "amber": "Amber",
    "not_checked": "Grey",
    "grey": "Grey",
}


class Bookmarks:
    """Word's names are short and plain, so each place that can be linked to gets a number."""

    def __init__(self, document: Document) -> None:
        self.sections = {section.id: section.number for section in document.sections}
        places = ["summary", "contents", *self.sections]
        for node in walk(document.blocks):
            if isinstance(node, Heading):
                places.append(node.id)
            elif isinstance(node, ItemList):
                places += [item.id for item in node.items]
            elif isinstance(node, Table) and node.caption:
                places.append(f"table {node.id}")
        self._numbers = {p: n for n, p in enumerate(dict.fromkeys(filter(None, places)), 1)}
        self._placed: set[str] = set()

    def name(self, place: str) -> str | None:
        return f"_Ref{self._numbers[place]:09}" if place in self._numbers else None

    def around(self, place: str, runs: Sequence[Element]) -> list[Element]:
        if place not in self._numbers or place in self._placed:
            return list(runs)
        self._placed.add(place)
        number = self._numbers[place]
        start = w("bookmarkStart", id=number, name=self.name(place))
        return [start, *runs, w("bookmarkEnd", id=number)]


@dataclass(frozen=True)
class Look:
    """Where a piece of text stands: its paragraph's style, and its spans' from the outermost."""

    paragraph: str
    spans: tuple[str, ...] = ()
    unbroken: bool = False
    #: Whether a detail stands beside its estimate, and not under it.
    inline: bool = False

    def within(self, style: str) -> "Look":
        return replace(self, spans=(*self.spans, style))


@dataclass(frozen=True)
class Runs:
    """Writes text for one story. Users' text only ever goes into `w:t`, so none can be a field."""

    styles: Styles
    bookmarks: Bookmarks
    story: Story
    #: Writes a footnote and gives its id. None where Word allows no footnote.
    add_footnote: Callable[[Footnote], int] | None = None

    def paragraph(self, style: str, runs: Sequence[Element], *own: Element | None) -> Element:
        return w("p", properties("pPr", w("pStyle", val=self.styles.id(style)), *own), *runs)

    def of(self, text: Sequence[Inline], look: Look) -> list[Element]:
        return [run for inline in _laid_out(text, look) for run in self._inline(inline, look)]

    def run(self, content: Element, look: Look) -> Element:
        """A run has one style, the innermost. Of the others it keeps the bold and the italic."""
        own = [w("rStyle", val=self.styles.id(name)) for name in look.spans[-1:]]
        for switch in "bi" if look.spans else "":
            *outer, inner = (self.styles.has(name, switch) for name in look.spans)
            in_paragraph = self.styles.has(look.paragraph, switch)
            if look.spans[-1] == "Report Detail" and switch == "b":
                own += [w(switch, val=0)] if in_paragraph else []
            # In Word, a bold style within a bold paragraph is not bold.
            elif in_paragraph if inner else any(outer):
                own.append(w(switch))
        return w("r", properties("rPr", *own), content)

    def field(self, instruction: str, result: str, look: Look) -> list[Element]:
        """With its result filled in, and in its look, which the result keeps when it is updated."""
        runs = [*field_start(instruction), self.run(words(result), look), field_end()]
        return [self.run(run[-1], look) for run in runs]

    def _inline(self, inline: Inline, look: Look) -> Iterator[Element]:
        match inline:
            case "\t":
                yield w("r", w("tab"))
            case str():
                text = inline.replace(" ", "\u00a0") if look.unbroken else inline
                yield self.run(words(text), look)
            case Span(style="nowrap"):
                yield from self.of(inline.content, replace(look, unbroken=True))
            case Span():
                yield from self.of(inline.content, look.within(_SPANS[inline.style]))
            case Badge():
                badge = look.within(f"Report Badge {_BADGES[inline.tone]}")
                # Word leaves no room between a run and its border.
                yield self.run(words(f" {inline.text} ".replace(" ", "\u00a0")), badge)
            case LineBreak():
                yield w("r", w("br"))
            case Link():
                yield from self._link(inline, look)
            case Reference() if name := self.bookmarks.name(f"table {inline.table}"):
                yield from self.field(rf"REF {name} \h \* MERGEFORMAT", str(inline.number), look)
            case Reference():
                yield self.run(words(str(inline.number)), look)
            case Footnote() if self.add_footnote:
                mark = w("footnoteReference", id=self.add_footnote(inline))
                yield self.run(mark, look.within("footnote reference"))
            case Footnote():
                said = " ".join(each for each in walk(inline.blocks) if isinstance(each, str))
                yield self.run(words(f" [{said}]"), look)

    def _link(self, link: Link, look: Look) -> Iterator[Element]:
        place = link.target.removeprefix("#")
        if re.match(
            r"(?i)https?://[\w.-]+(:\d{1,4})?([/?#]|$)|mailto:[\w.+-]+@[\w.-]+$", link.target
        ):
            element = w("hyperlink", *self.of(link.content, look.within("Hyperlink")))
            # Word calls a file corrupt if an address in it is malformed.
            element.set(R + "id", self.story.refer(quote(link.target, safe="%/:?#@!$&'()*+,;=")))
            yield element
        elif place != link.target and (name := self.bookmarks.name(place)):
            yield w("hyperlink", *self._mention(link, place, name, look), anchor=name)
        else:
            yield from self.of(link.content, look)

    def _mention(self, link: Link, place: str, name: str, look: Look) -> list[Element]:
        """The number in "section 5" is a field, which follows when a writer adds a section."""
        number, found = self.bookmarks.sections.get(place), None
        if number and all(isinstance(each, str) for each in link.content):
            found = re.search(rf"(?<!\S){re.escape(number)}(?!\S)", plain(link.content))
        if not found:
            return self.of(link.content, look)
        return [
            *self.of([found.string[: found.start()]], look),
            *self.field(rf"REF {name} \r \h", found[0], look),
            *self.of([found.string[found.end() :]], look),
        ]


def _laid_out(text: Sequence[Inline], look: Look) -> Text:
    """White space is one space, as in HTML. A detail gets its line, and an order its tab."""

    def has_own_line(inline: Inline) -> bool:
        styles = ("digest",) if look.inline else ("digest", "detail")
        return isinstance(inline, Span) and inline.style in styles

    laid: Text = []
    for inline in text:
        last = laid[-1] if laid else None
        if isinstance(inline, str):
            inline = re.sub(r"[ \t\r\n]+", " ", inline)
            if last and (has_own_line(last) or last in (LineBreak(), "\t")):
                inline = inline.lstrip(" ")
            if not inline:
                continue
        if last and LineBreak() not in (last, inline) and any(map(has_own_line, (last, inline))):
            if isinstance(last, str):
                laid[-1] = last.rstrip(" ")
            laid.append(LineBreak())
        laid.append(inline)
        is_order = isinstance(inline, Span) and inline.style == "order"
        if is_order or (isinstance(inline, Badge) and look.paragraph == "Report Finding"):
            laid.append("\t")
    return [each for each in laid if each]
