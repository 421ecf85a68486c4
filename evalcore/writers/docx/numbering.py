"""Word's own numbers for sections, appendices and lists, which follow when a writer edits."""

import re

from evalcore.writers.docx.catalogue import LIST_INDENT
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
        self._root = root
        used = select(root, "*/@w:abstractNumId | */@w:numId")
        self._last = max(map(twips, used), default=0)
        #: Whether subheadings can keep the company's numbers, since sections have them too.
        self.is_companys = self._counts_plainly(value(styles.find("heading 1", "w:pPr//w:numId")))
        if not self.is_companys:
            level = _level(0, "decimal", "%1", _HEADING_INDENT, styles.id("heading 1"))
            self._give(styles.element("heading 1"), self._series(self._shape([level])))
        self._give(styles.element("TOC Heading"), UNNUMBERED)
        self.appendices = self._series(
            self._shape([_level(0, "upperLetter", "%1", _HEADING_INDENT)])
        )
        bullets = [_level(n, "bullet", "•–"[n % 2], LIST_STEP) for n in range(LEVELS)]
        self.bullets = self._series(self._shape(bullets))
        self._counted = self._shape(
            [_level(n, "decimal", f"%{n + 1}.", LIST_STEP) for n in range(LEVELS)]
        )
        for name, series in ("List Bullet", self.bullets), ("List Number", self.counting(1, 0)):
            if styles.find(name, "w:pPr/w:numPr") is None:
                self._give(styles.element(name), series)

    def counting(self, start: int, level: int) -> int:
        """A new list."""
        restart = w("lvlOverride", w("startOverride", val=start), ilvl=level)
        return self._series(self._counted, restart)

    def _counts_plainly(self, series: str | None) -> bool:
        """Whether a list gives 1, 2, 3, as the text does when it mentions a section."""
        first = [e for e in levels_of(self._root, series) if value(e, ".", "ilvl") == "0"]
        return (
            len(first) == 1
            and not select(self._root, f"w:num[@w:numId={twips(series)}]/w:lvlOverride")
            and (value(first[0], "w:numFmt"), value(first[0], "w:start")) == ("decimal", "1")
            and bool(re.fullmatch(r"%1\.?", value(first[0], "w:lvlText") or ""))
        )

    def _give(self, style: Element, series: int) -> None:
        put(child(style, "pPr"), numbered(series))

    def _shape(self, levels: list[Element]) -> int:
        self._last += 1
        kind = w("multiLevelType", val="multilevel" if levels[1:] else "singleLevel")
        put(self._root, w("abstractNum", kind, *levels, abstractNumId=self._last), replace=False)
        return self._last

    def _series(self, shape: int, override: Element | None = None) -> int:
        self._last += 1
        self._root.append(w("num", w("abstractNumId", val=shape), override, numId=self._last))
        return self._last


def _level(level: int, form: str, text: str, step: int, style: str | None = None) -> Element:
    return w(
        "lvl",
        w("start", val=1),
        w("numFmt", val=form),
        w("pStyle", val=style) if style else None,
        w("lvlText", val=text),
        w("lvlJc", val="left"),
        w("pPr", w("ind", left=step * (level + 1), hanging=step)),
        ilvl=level,
    )
