"""Every style that a report uses. The names without "Report" are Word's own."""

from dataclasses import dataclass, replace
from typing import Literal

# Word embeds no fonts here, so these are on every machine, or have a twin of the same widths.
SANS, SERIF, MONO = "Arial", "Times New Roman", "Courier New"
INK, MUTED, ACCENT, RULE, WASH = "1F2937", "535B69", "17406B", "D3D8DF", "F2F5F8"
#: In points, how far a list's text is from its bullet.
LIST_INDENT = 20


@dataclass(frozen=True)
class Border:
    sides: str
    colour: str
    #: Its width, and its distance from the text, in points.
    width: float
    space: int = 0


@dataclass(frozen=True)
class Style:
    """Lengths are in points. What is None is inherited."""

    name: str
    base: str | None = "Normal"
    kind: Literal["paragraph", "character", "table"] = "paragraph"
    font: str | None = None
    size: float | None = None
    bold: bool = False
    italic: bool = False
    raised: bool = False
    colour: str | None = None
    fill: str | None = None
    borders: tuple[Border, ...] = ()
    #: Before and after a paragraph; in a table, above and below a cell's text.
    space: tuple[float, float] | None = None
    #: The distance between lines, as a multiple of the font's own.
    line: float | None = None
    #: Left, hanging and right.
    indent: tuple[float, float, float] | None = None
    align: str | None = None
    keep_with_next: bool = False
    keep_lines: bool = False
    outline: int | None = None
    followed_by: str | None = None


def _heading(level: int, size: float, before: float, after: float, *borders: Border) -> Style:
    return Style(
        f"heading {level}",
        font=SANS,
        size=size,
        bold=True,
        colour=ACCENT,
        borders=borders,
        space=(before, after),
        line=1,
        keep_with_next=True,
        keep_lines=True,
        outline=level - 1,
        followed_by="Body Text",
    )


def _panel(name: str, base: str, rule: str, fill: str) -> Style:
    """A box with a thick rule down its left. Borders in its own colour give it its padding."""
    borders = Border("left", rule, 3, 8), Border("top bottom right", fill, 0.5, 5)
    box = Style(name, base, fill=fill, borders=borders, keep_lines=True)
    return replace(box, space=(8, 8), indent=(11, 0, 5.5))


def _badge(name: str, colour: str, fill: str, rule: str) -> Style:
    badge = Style(f"Report Badge {name}", None, "character", bold=True, colour=colour, fill=fill)
    return replace(badge, borders=(Border("bdr", rule, 0.5),))


def _table(name: str, padding: float, *borders: Border, fill: str | None = None) -> Style:
    return Style(
        name, "Normal Table", "table", space=(padding, padding), borders=borders, fill=fill
    )


_SMALL, _CELL = "Report Small Text", "Report Table Text"
_RULED = Border("top bottom", ACCENT, 0.75), Border("insideH", RULE, 0.5)
AUTHORS_RULE = Border("left", "9DB2C9", 1.5, 8)
_HANGING = (LIST_INDENT, LIST_INDENT, 0)
#: Each style that an author's text can have. It has a twin with a rule beside it.
AUTHORED = (
    *("Body Text", "List Bullet", "List Number", "List Continue", "Quote", "Report Code"),
    *(f"heading {level}" for level in range(2, 6)),
)


def authored(name: str) -> str:
    return f"Report Author {name.removeprefix('Report ').title()}"


#: A style comes after the one that it is based on.
STYLES = (
    Style("Normal", None, font=SERIF, size=11, colour=INK, line=1.05),
    Style("Default Paragraph Font", None, "character"),
    Style("Normal Table", None, "table"),
    Style("Body Text", space=(0, 7)),
    Style("Title", size=23, bold=True, colour=ACCENT, space=(12, 12), line=1, keep_with_next=True),
    _heading(1, 14, 22, 8, Border("bottom", ACCENT, 0.75, 3)),
    _heading(2, 10.5, 12, 5),
    *(_heading(level, 10, 10, 4) for level in (3, 4, 5)),
    Style("TOC Heading", "heading 1", space=(0, 8), outline=9),
    Style("toc 1", font=SANS, size=10, space=(0, 6)),
    Style("List Bullet", space=(0, 4), indent=_HANGING),
    Style("List Number", space=(0, 4), indent=_HANGING),
    Style("List Continue", space=(0, 4), indent=(LIST_INDENT, 0, 0)),
    Style("Bibliography", size=10, space=(0, 3), align="left", keep_lines=True),
    Style("Quote", italic=True, space=(0, 7), indent=(LIST_INDENT, 0, LIST_INDENT)),
    Style("caption", font=SANS, size=9, space=(10, 5), keep_lines=True),
    Style("header", font=SANS, size=9, colour=MUTED),
    Style("footer", font=SANS, size=9, colour=MUTED),
    Style("footnote text", size=9, space=(0, 3), line=1),
    Style(_SMALL, font=SANS, size=9, space=(0, 5), line=1.1, indent=(0, 0, 0), align="left"),
    Style("Report Masthead", _SMALL, size=9.5, borders=(Border("top", ACCENT, 3.75, 7),)),
    Style("Report Logo", _SMALL, space=(0, 6), line=1, align="right"),
    Style("Report Run", _SMALL, colour=MUTED, space=(0, 0)),
    Style("Report Fact", _SMALL, size=14.5, bold=True, colour=ACCENT, space=(0, 0), line=1),
    Style("Report Fact Label", _SMALL, colour=MUTED, space=(0, 0)),
    Style("Report Aside", _SMALL, colour=MUTED, space=(0, 7)),
    Style("Report Finding", _SMALL, indent=(80, 80, 0), keep_lines=True),
    _panel("Report Verdict Met", _SMALL, "17603A", "EEF7F1"),
    _panel("Report Verdict Caution", _SMALL, "C58A1B", "FDF3DC"),
    _panel("Report Verdict Missed", _SMALL, "A4161A", "FBEEEE"),
    _panel("Report Alert", "Body Text", "A4161A", "FBEEEE"),
    Style(
        "Report Placeholder",
        _SMALL,
        colour="6F4400",
        borders=(Border("top left bottom right", "C58A1B", 0.5, 4),),
        space=(6, 8),
        indent=(4.5, 0, 4.5),
    ),
    Style(
        "Report Code",
        _SMALL,
        font=MONO,
        fill=WASH,
        borders=(Border("top left bottom right", WASH, 0.5, 4),),
        space=(4, 8),
        indent=(4.5, 0, 4.5),
    ),
    Style("Report Rule", _SMALL, size=7, borders=(Border("bottom", RULE, 0.75),), space=(0, 8)),
    Style("Report Figure", _SMALL, space=(6, 0), line=1, align="center"),
    Style("Report Figure Caption", "caption", space=(5, 12)),
    Style(_CELL, _SMALL, space=(0, 0)),
    Style("Report Table Number", _CELL, align="right"),
    Style("Report Table Indented", _CELL, indent=(10, 0, 0)),
    Style("Report Table Numbered", _CELL, indent=(15, 15, 0)),
    Style("Report Table Paragraph", _CELL, space=(4, 0)),
    Style("Report Table Group", _CELL, bold=True),
    Style("Report Table Heading", _CELL, bold=True, colour=ACCENT),
    Style("Report Table Number Heading", "Report Table Heading", align="right"),
    Style("Report Table Note", _SMALL, colour=MUTED, space=(5, 10), keep_lines=True),
    Style("Report Table End", _SMALL, size=7, space=(0, 0), line=1),
    *(Style(authored(name), name, borders=(AUTHORS_RULE,)) for name in AUTHORED),
    Style("Strong", None, "character", bold=True),
    Style("Emphasis", None, "character", italic=True),
    Style("Hyperlink", None, "character", colour=ACCENT),
    Style("footnote reference", None, "character", raised=True),
    Style("Report Label", None, "character", bold=True, colour=ACCENT),
    Style("Report Value", None, "character", bold=True),
    Style("Report Detail", None, "character", colour=MUTED),
    Style("Report Mark", None, "character", raised=True),
    Style("Report Inline Code", None, "character", font=MONO, size=9),
    Style("Report Digest", None, "character", font=MONO, size=9, colour=MUTED),
    Style("Report Wanting", None, "character", italic=True, colour="6F4400"),
    _badge("Good", "17603A", "EEF7F1", "A9CDB6"),
    _badge("Bad", "FFFFFF", "A4161A", "A4161A"),
    _badge("Warning", "6F4400", "FDF3DC", "C58A1B"),
    _badge("Amber", "4D2F00", "FBDC94", "C58A1B"),
    _badge("Grey", MUTED, "FFFFFF", "9AA2AE"),
    _table("Report Table", 3, *_RULED),
    _table("Report Tight Table", 1.5, *_RULED),
    _table("Report Author Table", 3, *_RULED, AUTHORS_RULE),
    _table("Report Definitions", 3),
    _table("Report Facts", 7, fill=WASH),
)
