"""Word's own numbers for sections, appendices and lists, which follow when a writer edits."""

import re

from evalcore.writers.docx.catalogue import LIST_INDENT, STYLES
from evalcore.writers.docx.elements import (
    TWIPS_PER_POINT,
    Element,
    child,
    put,
    select,
    twips,
    value,
    w,
)
from evalcore.writers.docx.styles import Styles

#: Word has no more levels of list than this.
LEVELS = 9
LIST_STEP = LIST_INDENT * TWIPS_PER_POINT
#: The list that takes a paragraph out of its style's list.
UNNUMBERED = 0
_HEADING_INDENT = 480


def numbered(series: int, level: int = 0) -> Element:
    return w("numPr", w("ilvl", val=level), w("numId", val=series))


def levels_of(root: Element, series: str | None) -> list[Element]:
    """The levels of a list, with those that it overrides last."""
    found = select(root, f"w:num[@w:numId={twips(series)}]")
    shape = twips(value(found[0], "w:abstractNumId"), -1) if found else -1
    own = select(found[0], "w:lvlOverride/w:lvl") if found else []
    return select(root, f"w:abstractNum[@w:abstractNumId={shape}]/w:lvl") + own


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._root, self._styles = root, styles
        used = select(root, "*/@w:abstractNumId | */@w:numId")
        self._last = max(map(twips, used), default=0)
        #: Whether subheadings can keep the company's numbers, since sections have them too.
        self.is_companys = self._counts_plainly(*self._place("heading 1"))
        self._number_sections()
        self.appendices = self._add([_level(0, "upperLetter", "%1", _HEADING_INDENT)])
        self.bullets = self._add(
            [_level(n, "bullet", "•–"[n % 2], LIST_STEP) for n in range(LEVELS)]
        )
        if self._place("List Bullet")[0] is None:
            self._give("List Bullet", self.bullets)
        if self._place("List Number")[0] is None:
            self._give("List Number", self.counting(1, 0))

    def counting(self, start: int, level: int) -> int:
        """A new list. It shares no definition, since Word would then share the count too."""
        return self._add(
            [
                _level(n, "decimal", f"%{n + 1}.", LIST_STEP, start=start if n == level else 1)
                for n in range(LEVELS)
            ]
        )

    def _place(self, style: str) -> tuple[str | None, int]:
        """The list that a style's paragraphs are in, and their level in it."""
        series, level = (self._styles.find(style, f"w:pPr//w:{n}") for n in ("numId", "ilvl"))
        return value(series), twips(value(level))

    def _counts_plainly(self, series: str | None, level: int) -> bool:
        """Whether a list gives 1, 2, 3, as the text does when it mentions a section."""
        first = [e for e in levels_of(self._root, series) if value(e, ".", "ilvl") == "0"]
        return (
            (level, len(first)) == (0, 1)
            and not select(self._root, f"w:num[@w:numId={twips(series)}]/w:lvlOverride")
            and (value(first[0], "w:numFmt"), value(first[0], "w:start")) == ("decimal", "1")
            and bool(re.fullmatch(r"%1\.?", value(first[0], "w:lvlText") or ""))
        )

    def _number_sections(self) -> None:
        if not self.is_companys:
            heading = self._styles.id("heading 1")
            for link in select(self._root, ".//w:pStyle"):
                if value(link) == heading:
                    link.getparent().remove(link)
            level = _level(0, "decimal", "%1", _HEADING_INDENT, style=heading)
            self._give("heading 1", self._add([level]))
        # A style that is based on Heading 1, as a title may be, would count as a section.
        sections = self._place("heading 1")
        for style in STYLES:
            if style.name != "heading 1" and self._place(style.name) == sections:
                self._give(style.name, UNNUMBERED)

    def _give(self, style: str, series: int) -> None:
        put(child(self._styles.element(style), "pPr"), numbered(series))

    def _add(self, levels: list[Element]) -> int:
        self._last += 1
        kind = w("multiLevelType", val="multilevel" if levels[1:] else "singleLevel")
        put(self._root, w("abstractNum", kind, *levels, abstractNumId=self._last), replace=False)
        self._root.append(w("num", w("abstractNumId", val=self._last), numId=self._last))
        return self._last


def _level(
    level: int, form: str, text: str, step: int, *, start: int = 1, style: str | None = None
) -> Element:
    return w(
        "lvl",
        w("start", val=start),
        w("numFmt", val=form),
        w("pStyle", val=style) if style else None,
        w("lvlText", val=text),
        w("lvlJc", val="left"),
        w("pPr", w("ind", left=step * (level + 1), hanging=step)),
        ilvl=level,
    )
