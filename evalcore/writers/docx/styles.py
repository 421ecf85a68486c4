"""A document's styles: the reference's own, and ours for those that it lacks."""

from collections.abc import Iterator
from dataclasses import replace

from evalcore.writers.docx import colours
from evalcore.writers.docx.catalogue import ACCENT, AUTHORS_RULE, INK, MONO, STYLES, Border, Style
from evalcore.writers.docx.elements import (
    NAMESPACES,
    TWIPS_PER_POINT,
    Element,
    W,
    child,
    is_on,
    properties,
    put,
    remove,
    select,
    twips,
    value,
    w,
)
from evalcore.writers.docx.package import LANGUAGE
from evalcore.writers.docx.template import Template

#: At each side of a cell's text, in twips.
CELL_MARGIN = 80
#: In points. Word puts no border further from its text.
_FURTHEST_BORDER = 31
_SIDES = ("top", "left", "bottom", "right", "insideH", "bdr")
_DEFAULTS = ("Normal", "Default Paragraph Font", "Normal Table")


class Styles:
    """A style is found by its name, which is English in every language's Word. Its id is not."""

    def __init__(self, template: Template) -> None:
        self._root, self.theme = template.styles, template.theme
        self._by_id = {value(each, ".", "styleId"): each for each in select(self._root, "w:style")}
        self._by_name = {(value(e, "w:name") or "").lower(): e for e in self._by_id.values()}
        self._switches: dict[tuple[str, str], bool] = {}
        self._is_company = bool(self._by_id)
        self._accent = self._company_accent() if self._is_company else ACCENT
        for style in STYLES:
            found = self._by_name.get(style.name.lower())
            if found is not None and found.get(W + "type", "paragraph") != style.kind:
                put(found, w("name", val=f"{style.name} (reference)"))
                found = None
            if found is None:
                self._add(self._adapted(self._with_rule_aligned(style)))
        self._set_language()
        self._show_title()

    def element(self, name: str) -> Element:
        return self._by_name[name.lower()]

    def id(self, name: str) -> str:
        return self.element(name).get(W + "styleId")

    def chain(self, name: str) -> list[Element]:
        """The style, those that it is based on, and for a paragraph the document's defaults."""
        chain = [self.element(name)]
        while (base := self._by_id.get(value(chain[-1], "w:basedOn"))) not in (None, *chain):
            chain.append(base)
        is_paragraph = chain[0].get(W + "type", "paragraph") == "paragraph"
        return chain + select(self._root, "w:docDefaults/*") if is_paragraph else chain

    def find(self, name: str, path: str) -> Element | None:
        """A property that the style has or inherits."""
        found = (each.find(path, NAMESPACES) for each in self.chain(name))
        return next((each for each in found if each is not None), None)

    def has(self, name: str, switch: str) -> bool:
        if (name, switch) not in self._switches:
            self._switches[name, switch] = is_on(self.find(name, f"w:rPr/w:{switch}"))
        return self._switches[name, switch]

    def size(self, name: str, default: float = 10) -> float:
        """In points."""
        return twips(value(self.find(name, "w:rPr/w:sz"))) / 2 or default

    def space_before(self, name: str) -> int:
        return twips(value(self.find(name, "w:pPr/w:spacing[@w:before]"), ".", "before"))

    def font(self, name: str) -> str:
        for each in self.chain(name):
            if role := value(each, "w:rPr/w:rFonts", "asciiTheme"):
                return self.theme_font(role)
            if font := value(each, "w:rPr/w:rFonts", "ascii"):
                return font
        return ""

    def theme_font(self, role: str) -> str:
        path = f"//a:{'major' if role.startswith('major') else 'minor'}Font/a:latin"
        found = [] if self.theme is None else select(self.theme, path)
        return found[0].get("typeface", "") if found else ""

    def ink(self, name: str) -> str | None:
        return colours.ink(self.find(name, "w:rPr/w:color"), self.theme)

    def paper(self, name: str) -> str | None:
        found = (self.find(name, f"w:{level}/w:shd") for level in ("rPr", "pPr", "tcPr", "tblPr"))
        return next(filter(None, (colours.paper(each, self.theme) for each in found)), None)

    def _company_accent(self) -> str:
        """The colour of its headings, if that is dark enough for small text."""
        colour = self.ink("heading 1") if "heading 1" in self._by_name else None
        return colour if colour and colours.lightness(colour) < 0.25 else INK

    def _with_rule_aligned(self, style: Style) -> Style:
        """A border follows a paragraph's indent, but the author's rule should run straight."""
        if style.borders != (AUTHORS_RULE,) or not style.base:
            return style
        indent = self.find(style.base, "w:pPr/w:ind")
        start = twips(value(indent, ".", "left")) - twips(value(indent, ".", "hanging"))
        space = min(AUTHORS_RULE.space + max(start, 0) // TWIPS_PER_POINT, _FURTHEST_BORDER)
        return replace(style, borders=(replace(AUTHORS_RULE, space=space),))

    def _adapted(self, style: Style) -> Style:
        """Beside a company's styles, ours take its typeface, its colour and its body's spacing."""
        if not self._is_company:
            return style
        if style.name == "Normal":
            return Style("Normal", None)
        if style.name == "Report Label":
            return replace(style, colour=None)
        spacing = self.find("Normal", "w:pPr/w:spacing[@w:after]")
        if style.name == "Body Text" and twips(value(spacing, ".", "after")):
            return replace(style, space=None)
        return replace(
            style,
            font=MONO if style.font == MONO else None,
            colour=self._accent if style.colour == ACCENT else style.colour,
            borders=tuple(
                replace(each, colour=self._accent) if each.colour == ACCENT else each
                for each in style.borders
            ),
        )

    def _add(self, style: Style) -> None:
        known_as = style.name.title().replace(" ", "").replace("Toc", "TOC")
        while known_as.lower() in {str(each).lower() for each in self._by_id}:
            known_as += "0"
        has_default = select(self._root, f"w:style[@w:type='{style.kind}'][@w:default]")
        element = w(
            "style",
            w("name", val=style.name),
            w("basedOn", val=self.id(style.base)) if style.base else None,
            w("next", val=self.id(style.followed_by)) if style.followed_by else None,
            w("qFormat") if style.kind == "paragraph" else None,
            *(_of_table(style) if style.kind == "table" else _of_text(style)),
            type=style.kind,
            default=1 if style.name in _DEFAULTS and not has_default else None,
            customStyle=1 if style.name.startswith("Report ") else None,
            styleId=known_as,
        )
        self._root.append(element)
        self._by_id[known_as] = self._by_name[style.name.lower()] = element

    def _set_language(self) -> None:
        """The text is English, whatever the reference's was."""
        own = value(self.find("Normal", "w:rPr/w:lang[@w:val]")) or ""
        remove(self._root, ".//w:lang")
        defaults = child(child(self._root, "docDefaults"), "rPrDefault")
        if not len(defaults):
            defaults.append(w("rPr"))
        put(defaults[0], w("lang", val=own if own.startswith("en-") else LANGUAGE))

    def _show_title(self) -> None:
        """A white title was meant for the picture on a cover, which a report does not take."""
        if not colours.is_legible(self.ink("Title"), self.paper("Title")):
            put(child(self.element("Title"), "rPr"), w("color", val="auto"))


def _length(points: float) -> int:
    return round(points * TWIPS_PER_POINT)


def _borders(borders: tuple[Border, ...]) -> list[Element]:
    by_side = {side: each for each in borders for side in each.sides.split()}
    return [
        w(side, val="single", sz=round(each.width * 8), space=each.space, color=each.colour)
        for side in _SIDES
        if (each := by_side.get(side))
    ]


def shading(fill: str | None) -> Element | None:
    return w("shd", val="clear", color="auto", fill=fill) if fill else None


def _of_text(style: Style) -> Iterator[Element | None]:
    font, is_paragraph = style.font, style.kind == "paragraph"
    if is_paragraph:
        yield properties("pPr", *_of_paragraph(style))
    yield properties(
        "rPr",
        w("rFonts", ascii=font, hAnsi=font, cs=font) if font else None,
        w("b") if style.bold else None,
        w("i") if style.italic else None,
        w("color", val=style.colour) if style.colour else None,
        w("sz", val=round(style.size * 2)) if style.size else None,
        w("vertAlign", val="superscript") if style.raised else None,
        *([] if is_paragraph else [*_borders(style.borders), shading(style.fill)]),
    )


def _of_paragraph(style: Style) -> Iterator[Element | None]:
    if style.keep_with_next:
        yield w("keepNext")
    if style.keep_lines:
        yield w("keepLines")
    if style.base is None:
        yield w("widowControl")
    if style.borders:
        yield w("pBdr", *_borders(style.borders))
    yield shading(style.fill)
    spacing: dict[str, object] = {}
    if style.space:
        spacing |= {"before": _length(style.space[0]), "after": _length(style.space[1])}
    if style.line:
        spacing |= {"line": round(style.line * 240), "lineRule": "auto"}
    if spacing:
        yield w("spacing", **spacing)
    if style.indent:
        left, hanging, right = map(_length, style.indent)
        first = {"hanging": hanging} if hanging else {"firstLine": 0}
        yield w("ind", left=left, right=right, **first)
    if style.align:
        yield w("jc", val=style.align)
    if style.outline is not None:
        yield w("outlineLvl", val=style.outline)


def _of_table(style: Style) -> Iterator[Element]:
    above, below = map(_length, style.space or (0, 0))
    side = CELL_MARGIN * 2 if style.fill else CELL_MARGIN
    margins = zip(_SIDES, (above, side, below, side), strict=False)
    yield w(
        "tblPr",
        w("tblBorders", *_borders(style.borders)) if style.borders else None,
        w("tblCellMar", *(w(name, w=width, type="dxa") for name, width in margins)),
    )
    if style.fill:
        yield w("tcPr", shading(style.fill))
    if style.borders:
        rule = w("tcBorders", *_borders((replace(style.borders[0], sides="bottom"),)))
        yield w("tblStylePr", w("tcPr", rule, w("vAlign", val="bottom")), type="firstRow")
