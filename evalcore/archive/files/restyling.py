"""Whether an author's styles and templates leave all that a report says in plain sight.

Text that is read back from a page may still be white, covered or drawn as something else. So this
lists what is known to be harmless, and anything else is a doubt.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any

import tinycss2
from tinycss2.color3 import parse_color

from evalcore.archive.comparing.wording import figures_in
from evalcore.document.claims import CLAIM

#: The at-rules around a declaration and its selector; its property; its value.
Declaration = tuple[tuple[str, ...], str, str]

_ADDED_TAGS = {
    *("p", "div", "span", "b", "i", "em", "strong", "br", "hr", "h3", "h4", "ul", "ol", "li"),
    *("header", "footer", "img", "style"),
}
_ADDED_ATTRIBUTES = {"class", "src", "alt"}
#: What holds no result, and so may have any colours.
_HEADINGS = re.compile(r"(.* )?(h1|h2|thead|thead th|\.masthead|\.masthead span|nav|nav a)")
_BLOCK = re.compile(
    r"(h\d|p|div|section|main|body|table|t[dh]|[uo]l|pre|figure|figcaption|"
    r"\.(verdict|masthead|facts|lead|alert|aside|authored|caption|logo))(?![\w-])"
)
#: Red says that something failed, and a rule at its side that the author wrote a text.
_MEANINGFUL = re.compile(r"\.(verdict|missed|caution|met|alert|authored)(?![\w-])")
#: "Has not been met" is "not met".
_NEGATED = re.compile(
    r"\b(?:[Nn]o|[Nn]ot|[Nn]one|[Nn]either|never|\w+n[’']t)(?: [a-z]+){0,6}? (met|passed)\b"
)
_FUNCTION = r"(rgba?|hsla?|var)\("
_FREE = re.compile(
    r"font-(weight|style|variant-numeric)|text-align|text-transform|hyphens|orphans|widows|"
    r"(page-)?break-(before|after|inside)|border(-\w+)?-(color|style)|border-collapse|"
    r"list-style-position|--rule"
)
_SPACES = re.compile(r"(margin|padding|border)(-(top|right|bottom|left))?(-width)?|border-radius")
_INK, _PAPER = (
    ("color", "--ink", "--muted", "--accent"),
    ("background", "background-color", "--wash"),
)
_FAMILIES = ("font-family", "--sans", "--serif", "--mono")
_POINTS = {"pt": 1, "px": 0.75, "mm": 2.83, "cm": 28.3, "in": 72, "rem": 10, "em": 10, "%": 0.1}
#: Of relative luminance. Any such ink on any such paper has a contrast of over 2.
_LIGHTEST_INK, _DARKEST_PAPER = 0.3, 0.7


def doubts(page: str, stock: str) -> Iterator[str]:
    """What in `page` could change or hide what is shown by `stock`, the same without overrides."""
    own, usual = _Markup.of(page), _Markup.of(stock)
    yield from _of_markup(own.tokens, usual.tokens)
    styled, known = (list(_declarations(each.styles)) for each in (own, usual))
    for place, name, value in styled:
        if (place, name, value) not in known and not _is_harmless(place, name, value):
            yield f"the style `{' '.join(place)} {{{name}: {value}}}`"
    kept = {(place, name) for place, name, _ in styled}
    for place, name, _ in known:
        if name == "background" and _may_be_dark_badge(place[-1]) and (place, name) not in kept:
            yield f"the lack of a background for `{place[-1]}`"


@dataclass
class _Markup(HTMLParser):
    #: Each tag and text as written, and whether a template may add it.
    tokens: list[tuple[str, bool]] = field(default_factory=list)
    styles: str = ""

    def __post_init__(self) -> None:
        super().__init__()
        self._in = ""

    @classmethod
    def of(cls, html: str) -> "_Markup":
        markup = cls()
        markup.feed(html)
        markup.close()
        return markup

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        written, self._in = self.get_starttag_text() or "", tag
        plain = tag in _ADDED_TAGS and _ADDED_ATTRIBUTES.issuperset(dict(attrs))
        self.tokens.append((written, plain and "masthead" not in str(attrs)))

    def handle_endtag(self, tag: str) -> None:
        self._in = ""
        self.tokens.append((f"</{tag}>", tag in _ADDED_TAGS))

    def handle_data(self, data: str) -> None:
        if self._in == "style":
            self.styles += data
        elif text := " ".join(data.split()):
            self.tokens.append((text, _says_nothing(text)))

    def handle_comment(self, data: str) -> None:
        # Parsers differ on where such a comment ends.
        self.tokens.append((f"<!--{data}-->", ">" not in data))

    def handle_pi(self, data: str) -> None:
        self.tokens.append((data, False))

    def handle_decl(self, decl: str) -> None:
        self.handle_pi(decl)

    unknown_decl = handle_pi


def _says_nothing(text: str) -> bool:
    return not (figures_in(text) or re.search(rf"(?i)\d|\bnot\b|^\W$|{CLAIM}", text))


def added_words(page: str, stock: str) -> list[str]:
    """The texts of a page that the stock page lacks."""
    own, usual = ([text for text, _ in _Markup.of(each).tokens] for each in (page, stock))
    return [text for text in Counter(own) - Counter(usual) if not text.startswith("<")]


def _of_markup(own: list[tuple[str, bool]], usual: list[tuple[str, bool]]) -> Iterator[str]:
    """Templates may only add, and what they add may hold no number or verdict."""
    due = (text for text, _ in usual)
    awaited = next(due, None)
    for text, harmless in own:
        if text == awaited:
            awaited = next(due, None)
        elif not harmless:
            yield f"{text[:60]!r} where the standard page has {(awaited or '')[:60]!r}"
            return
    if awaited:
        yield f"the lack of {awaited[:60]!r}"


def _declarations(css: Any, place: tuple[str, ...] = ()) -> Iterator[Declaration]:
    for node in tinycss2.parse_blocks_contents(css, skip_comments=True, skip_whitespace=True):
        if node.type == "declaration":
            yield (
                place,
                node.lower_name,
                _written(node.value) + (" !important" if node.important else ""),
            )
        elif node.type == "qualified-rule":
            yield from _declarations(node.content, (*place, _written(node.prelude)))
        elif node.type == "at-rule":
            rule = f"@{node.lower_at_keyword} {_written(node.prelude)}".strip()
            if node.content is None:
                yield (*place, rule), "", ""
            else:
                yield from _declarations(node.content, (*place, rule))
        else:
            yield (*place, ""), "", node.message


def _written(tokens: list[Any]) -> str:
    return " ".join(tinycss2.serialize(t for t in tokens if t.type != "comment").split())


def _is_harmless(place: tuple[str, ...], name: str, value: str) -> bool:
    value = value.lower().removesuffix(" !important")
    rules = [each for each in place if each.startswith("@")]
    # What a pseudo-class holds can only narrow what is selected.
    selector = re.sub(r"\([^()]*\)", "", "".join(place[-1:]).lower())
    if (
        not all(re.match(r"@(media|page|top-|bottom-)", each) for each in rules)
        or re.search(r"[\\(\[|&]", selector)
        or re.search(r"[\\(]", re.sub(rf"\b{_FUNCTION}", "", value))
    ):
        return False
    selectors = [each.strip() for each in selector.split(",")]
    if _MEANINGFUL.search(selector) and re.match(r"color|background|border", name):
        return False
    if name in _INK or name in _PAPER:
        return _is_legible(selectors, name, value)
    if name in _FAMILIES:
        return not re.search("supplied|symbol|dings|dingbat|ornament|blank", value)
    if name == "content":  # In the margin of a printed page.
        return len(rules) == len(place) > 1 and "var(" not in value and _says_nothing(value)
    if name == "font-size":
        # Sizes in em or per cent multiply where they nest.
        nests = re.fullmatch(r"[\d.]+(em|%)", value) and not _are_headings(selectors)
        return _within(value, 8.5, 13) if nests else _within(value, 7, 36)
    if name == "line-height":
        return bool(re.fullmatch(r"[12](\.\d+)?", value))
    if name == "letter-spacing":
        return _within(value, 0, 2)
    if _SPACES.fullmatch(name):
        sizes = re.sub(r"#\w+|(rgb|hsl)a?\([^)]*\)|var\(--(ink|muted|accent|rule)\)", "", value)
        # Around words within a line, space and borders would cover the lines nearby.
        in_blocks = all(_BLOCK.match(_subject(each)) for each in selectors)
        most = 100 if rules == list(place) else 40 if in_blocks else 4
        return all(each.isalpha() or _within(each, 0, most) for each in sizes.split())
    return bool(_FREE.fullmatch(name))


def _subject(selector: str) -> str:
    """Its last part, which names the element that is styled."""
    return re.split(r"[\s>+~]+", selector)[-1]


def _are_headings(selectors: list[str]) -> bool:
    return all(map(_HEADINGS.fullmatch, selectors))


def _may_be_dark_badge(selector: str) -> bool:
    """Failures are white on red."""
    names = re.findall(r"^[a-z]\w*|[.#][\w-]+", _subject(selector))
    return selector[:1] != "@" and {"span", ".status", ".fail", ".red", ".light"}.issuperset(names)


def _within(length: str, least: float, most: float) -> bool:
    """In points."""
    found = re.fullmatch(rf"(\d*\.?\d+)({'|'.join(_POINTS)})", "0pt" if length == "0" else length)
    return bool(found and least <= float(found[1]) * _POINTS[found[2]] <= most)


def _is_legible(selectors: list[str], name: str, value: str) -> bool:
    if not name.startswith("--") and _are_headings(selectors):
        return True
    # Ink that is dark would vanish on the dark badges, as their white text would on light paper.
    if not name.startswith("--") and any(map(_may_be_dark_badge, selectors)):
        return False
    if value in [f"var({each})" for each in (_INK[1:] if name in _INK else _PAPER[2:])]:
        return not name.startswith("--")
    colour = parse_color(value)
    if not isinstance(colour, tuple) or colour[3] < 1:
        return False
    # WCAG 2, with the sRGB curve taken as a power.
    light = sum(
        w * max(c, 0) ** 2.2 for w, c in zip((0.2126, 0.7152, 0.0722), colour, strict=False)
    )
    return bool(light <= _LIGHTEST_INK if name in _INK else light >= _DARKEST_PAPER)


def contradiction(text: str, stock: str) -> str | None:
    """A good verdict that a page's text has more often than the stock's, with fewer bad ones."""
    own, usual = (
        [word.lower() for word in figures_in(_NEGATED.sub(r"not \1", each))]
        for each in (text, stock)
    )
    for good, bad in (
        ("met", ("not met", "not tested")),
        ("green", ("grey", "amber", "red")),
        ("passed", ("failed", "warning", "waived", "not checked")),
    ):
        lost = [word for word in bad if own.count(word) < usual.count(word)]
        if lost and own.count(good) > usual.count(good):
            return f"it shows {good!r} where the results give {lost[0]!r}"
    return None
