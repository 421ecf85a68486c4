"""Whether a reference document leaves all that a report says in plain sight.

Text that is read back from a file may still be white, covered or drawn as something else. So this
lists what is known to be harmless, and anything else is a doubt.
"""

import re
from collections.abc import Iterator

from evalcore.document.claims import CLAIM
from evalcore.writers.docx import colours
from evalcore.writers.docx.catalogue import STYLES, Style
from evalcore.writers.docx.elements import Element, W, is_on, name_of, select, twips, value
from evalcore.writers.docx.numbering import Numbering, levels_of
from evalcore.writers.docx.reading import paragraphs
from evalcore.writers.docx.shapes import covers_text
from evalcore.writers.docx.styles import Styles
from evalcore.writers.docx.template import Template

_FREE = {
    *("keepNext", "keepLines", "pageBreakBefore", "widowControl", "suppressLineNumbers", "tabs"),
    *("suppressAutoHyphens", "kinsoku", "wordWrap", "overflowPunct", "topLinePunct", "jc"),
    *("autoSpaceDE", "autoSpaceDN", "adjustRightInd", "snapToGrid", "contextualSpacing", "pBdr"),
    *("mirrorIndents", "suppressOverlap", "textAlignment", "textboxTightWrap", "outlineLvl"),
    *("b", "bCs", "i", "iCs", "caps", "smallCaps", "shadow", "noProof", "kern", "u", "bdr", "lang"),
    *("vertAlign", "szCs", "tblBorders", "tcBorders", "vAlign", "tblStyleRowBandSize", "cantSplit"),
    *("tblStyleColBandSize", "tblHeader", "noWrap"),
    # These are judged together with others.
    *("color", "shd", "numPr"),
}
_SYMBOL_FONT = re.compile(
    r"(?i)symbol$|dings|dingbat|ornament|blank|marlett|mt extra|barcode|redact"
)
#: What holds no result, and so may have any colours and numbers.
_DECORATIVE = ("Title", "heading 1", "TOC Heading", "header", "footer")
#: Those whose paragraphs are always given our own list, and those that may be numbered 3.1.
_NUMBERED = re.compile(r"(Report Author )?(List (Bullet|Number)|Bibliography|[Hh]eading \d)")
#: A name or an address may have a colour in it, such as Green Street; and a form, "Checked by".
_RESULT = re.compile(
    r"(?i:\b(met|passed|failed|waived|non-?inferior|not (tested|checked)|run [0-9a-f]{12})\b)|"
    r"\b(?i:pass|fail|superior|green|grey|amber|red)\b(?! [A-Z])|"
    rf"(?i:{CLAIM})|"
    r"\d\s?%|(?<![\w.])0\.\d{2,}\b|\b(?i:AUC|sensitivity|specificity)\W+\d"
)
_MEANINGFUL = re.compile(r"Report (Verdict|Alert|Badge|Author)")
#: In twips.
_INCH = 1440


def doubts(template: Template) -> Iterator[str]:
    styles = Styles(template)
    Numbering(template.numbering, styles)
    for style in STYLES:
        if style.name not in ("header", "footer"):
            yield from _of_style(style, styles, template)
    if select(template.styles, "w:style[@w:default][@w:type='character']/w:rPr/*"):
        yield "a default character style, which changes all text"
    for (edge, _), story in template.margins.items():
        drawn = select(story.root, ".//v:textpath/@string")
        for text in (*paragraphs(story.root), *drawn):
            if found := _RESULT.search(text):
                yield f"{found[0]!r} in its {edge}"
        if covers_text(story, edge, template.page):
            yield f"a shape in its {edge} that reaches over the text"
    if template.margins and min(template.page.top, template.page.bottom) < 0:
        yield "a margin that lets its header or footer run over the text"


def _of_style(style: Style, styles: Styles, template: Template) -> Iterator[str]:
    """A fault is named for the style that has it, and not for each that inherits it."""
    chain, overridden = styles.chain(style.name), set[tuple[str, str]]()
    for source in chain:
        name = value(source, "w:name")
        where = f"the style {name!r}" if name else "the default style"
        for each in select(source, "(. | w:tblStylePr)/*[contains(local-name(), 'Pr')]/*"):
            key = name_of(each.getparent()), name_of(each)
            if key[0] == "tblStylePr" or key in overridden:
                continue
            # A property with several attributes is inherited one attribute at a time.
            if each.keys() in ([], [W + "val"]) and not len(each) and style.kind != "table":
                overridden.add(key)
            if not _is_harmless(each, style, styles, template):
                yield f"`{name_of(each)}` in {where}"
    if style.name in _DECORATIVE:
        return
    if not _is_legible(style, styles):
        source = next(e for e in chain if select(e, ".//w:color | .//w:shd"))
        yield f"the colours of the style {value(source, 'w:name') or 'Normal'!r}"
    if not _keeps_its_meaning(style, styles):
        yield f"other colours or rules in the style {style.name!r}, where they mean something"
    series = value(styles.find(style.name, "w:pPr/w:numPr/w:numId"))
    labels = [value(level, "w:lvlText") or "" for level in levels_of(template.numbering, series)]
    if _NUMBERED.fullmatch(style.name):
        labels = [label for label in labels if _RESULT.search(re.sub(r"%\d", "", label))]
    if any(labels):
        yield f"a number or words before each paragraph in the style {style.name!r}"


def _keeps_its_meaning(style: Style, styles: Styles) -> bool:
    """Red says that something failed, and a rule at its side that the author wrote a text."""
    if style.kind == "table" or not _MEANINGFUL.match(style.name):
        return True

    def has_rule(side: str, colour: str) -> bool:
        drawn = styles.find(
            style.name, "w:rPr/w:bdr" if side == "bdr" else f"w:pPr/w:pBdr/w:{side}"
        )
        is_drawn = value(drawn) not in (None, "none", "nil")
        return is_drawn and str(value(drawn, ".", "color")).upper() == colour

    return (
        styles.paper(style.name) == (style.fill or (style.base and styles.paper(style.base)))
        and style.colour in (None, styles.ink(style.name))
        and all(has_rule(side, b.colour) for b in style.borders for side in b.sides.split())
    )


def _is_legible(style: Style, styles: Styles) -> bool:
    """Any text may stand on any paragraph's or table's shading, so that must be light."""
    ink, paper = styles.ink(style.name), styles.paper(style.name)
    if style.kind == "character":
        return colours.is_legible(ink or (styles.ink("Normal") if paper else None), paper)
    if style.kind == "table":
        body = "descendant::*[not(ancestor::w:tblStylePr[@w:type='firstRow'])]"
        found = [each for source in styles.chain(style.name) for each in select(source, body)]
        heads = [e for source in styles.chain(style.name) for e in select(source, ".//w:shd")]
        inks = [colours.ink(e, styles.theme) for e in found if e.tag == W + "color"]
        papers = [colours.paper(e, styles.theme) for e in found if e.tag == W + "shd"]
        heading = styles.ink("Report Table Heading")
        return (
            all(map(_is_light, papers))
            and all(colours.is_legible(each, None) for each in inks)
            and all(colours.is_legible(heading, colours.paper(e, styles.theme)) for e in heads)
        )
    is_heading = "heading" in style.name.lower()
    return colours.is_legible(ink, paper) and (is_heading or _is_light(paper))


def _is_light(paper: str | None) -> bool:
    return paper is None or colours.lightness(paper) >= 0.6


def _is_harmless(setting: Element, style: Style, styles: Styles, template: Template) -> bool:
    def within(attribute: str, least: float, most: float) -> bool:
        given = setting.get(W + attribute)
        return given is None or least <= twips(given.removesuffix("%"), -(10**9)) <= most

    name, page = name_of(setting), template.page
    match name:
        case "rFonts":
            fonts = [styles.theme_font(v) if "Theme" in n else v for n, v in setting.items()]
            latin = [f for f, n in zip(fonts, setting.keys(), strict=True) if _is_latin(n)]
            return not any(map(_SYMBOL_FONT.search, latin))
        case "sz":
            return within("val", 12, 144 if style.name in _DECORATIVE else 72)
        case "w":
            return within("val", 70, 150)
        case "position":
            return within("val", -12, 12)
        case "spacing" if name_of(setting.getparent()) == "rPr":
            return within("val", -20, 100)
        case "spacing":
            rule = setting.get(W + "lineRule", "auto")
            # Text is cut off by a line of a fixed height that is too low for it.
            least = {"auto": 190, "exact": styles.size(style.name) * 16}.get(rule, 0)
            return _is_overridden(setting, style, styles) or within("line", least, _INCH)
        case "ind" | "tblInd":
            sides = ("left", "start", "right", "end", "firstLine", "w")
            most = page.text_width / (2 if style.name in _DECORATIVE else 3)
            left = twips(setting.get(W + "left") or setting.get(W + "start"))
            return (
                all(within(side, -min(page.left, page.right), most) for side in sides)
                and within("hanging", 0, max(left, 0) + page.left)
                and not any(twips(v) > 400 for n, v in setting.items() if n.endswith("Chars"))
            )
        case "tblCellMar" | "tcMar":
            return all(0 <= twips(each.get(W + "w")) <= _INCH / 4 for each in setting)
        case "framePr":
            return style.name == "Title"
        case "highlight":
            return setting.get(W + "val") in ("none", "yellow", "cyan", "lightGray")
        case "textDirection" | "effect" | "em":
            return setting.get(W + "val") in ("lrTb", "none")
    return name in _FREE or not is_on(setting)


def _is_latin(attribute: str) -> bool:
    return attribute.removeprefix(W).removesuffix("Theme") in ("ascii", "hAnsi")


def _is_overridden(spacing: Element, style: Style, styles: Styles) -> bool:
    return styles.find(style.name, "w:pPr/w:spacing[@w:line]") is not spacing
