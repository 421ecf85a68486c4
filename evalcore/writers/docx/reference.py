"""Reading a company's reference document. Only what a report uses is taken from it."""

import io
from typing import get_args

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.package import OpcPackage
from docx.opc.part import Part

from evalcore.errors import InputError
from evalcore.writers.docx.elements import (
    NAMESPACES,
    Element,
    R,
    W,
    is_on,
    parse,
    remove,
    select,
    twips,
    value,
    w,
)
from evalcore.writers.docx.letterhead import reduced_margin
from evalcore.writers.docx.template import PAPERS, Edge, Pages, PageSetup, Template
from evalcore.writers.docx.zipped import packed, unpacked

_MAIN_TYPES = (
    CONTENT_TYPE.WML_DOCUMENT_MAIN,
    CONTENT_TYPE.WML_DOCUMENT_MAIN.replace("document.main", "template.main"),
)
#: Old Word files and encrypted new ones are both compound files.
_COMPOUND_FILE, _ENCRYPTED = b"\xd0\xcf\x11\xe0", "EncryptedPackage".encode("utf-16-le")
#: Parsed, XML takes many times its size in memory.
_MOST_XML_BYTES = 30_000_000
#: In twips: 100 mm of text each way, and Word's own limit of 22 inches for paper.
_LEAST_TEXT, _MOST_PAPER = 5669, 31680
_SAVE = "Open it in Word and save it as a Word Document (.docx)."


def read_reference(content: bytes, name: str = "the reference document") -> Template:
    def refusal(cause: str, remedy: str = _SAVE) -> InputError:
        return InputError(f"{name} cannot give report.docx its styles: {cause}. {remedy}")

    if content.startswith(_COMPOUND_FILE):
        if _ENCRYPTED in content:
            raise refusal("it is encrypted", "Save a copy with no password or protecting label.")
        raise refusal("it is in the old format of Word 97 to 2003")
    try:
        template = _template(_main_part(content))
    except ValueError as error:
        raise refusal(str(error)) from None
    page = template.page
    if min(page.text_width, page.text_height) < _LEAST_TEXT:
        raise refusal("its page leaves under 100 mm for the text", "Reduce its margins.")
    if max(page.width, page.height) > _MOST_PAPER or min(page.left, page.right, page.gutter) < 0:
        raise refusal("its page is not one that Word allows", "Correct its size and margins.")
    return template


def _main_part(content: bytes) -> Part:
    parts = unpacked(content)
    if sum(len(part) for name, part in parts.items() if name.endswith((".xml", ".rels"))) > (
        _MOST_XML_BYTES
    ):
        raise ValueError(f"it unpacks to more than {_MOST_XML_BYTES:,} bytes of text")
    types = parts.get("[Content_Types].xml", b"")
    if b"macroEnabled" in types or any("vbaproject" in name.lower() for name in parts):
        raise ValueError("it is of the kind that holds macros")
    if b"purl.oclc.org/ooxml" in parts.get("_rels/.rels", b""):
        raise ValueError("it is a Strict Open XML document")
    try:
        main = OpcPackage.open(io.BytesIO(packed(parts, compress=False))).main_document_part
    except (KeyError, SyntaxError, AttributeError, TypeError, ValueError, RecursionError):
        raise ValueError("it is damaged, or is another kind of file") from None
    if main.content_type not in _MAIN_TYPES:
        raise ValueError("it is not a Word document")
    return main


def _related(main: Part, kind: str, tag: str) -> Element | None:
    found = [each for each in main.rels.values() if each.reltype == kind and not each.is_external]
    root = parse(found[0].target_part.blob) if found else None
    if root is not None and root.tag != tag:
        raise ValueError("it is damaged")
    return root


def _template(main: Part) -> Template:
    sections = select(parse(main.blob), "w:body//w:sectPr[not(parent::w:sectPrChange)]")
    sections = sections or [w("sectPr")]
    # A cover comes before the text's section, and a landscape one is for wide tables.
    upright = [n for n, each in enumerate(sections) if _page(each).width <= _page(each).height]
    sections = sections[: upright[-1] + 1] if upright else sections
    settings = _related(main, RELATIONSHIP_TYPE.SETTINGS, W + "settings")
    shown = {
        "default": True,
        "first": is_on(sections[-1].find(W + "titlePg")),
        "even": settings is not None and is_on(settings.find(W + "evenAndOddHeaders")),
    }
    template = Template(_page(sections[-1]), pages=tuple(p for p in get_args(Pages) if shown[p]))
    if (styles := _related(main, RELATIONSHIP_TYPE.STYLES, W + "styles")) is not None:
        template.styles = _reduced_styles(styles)
    for edge in get_args(Edge):
        for pages in template.pages:
            # A section without a header of its own has that of the one before it.
            path = f"w:{edge}Reference[@w:type='{pages}']"
            ids = [each.get(R + "id") for section in sections for each in select(section, path)]
            part = main.related_parts.get(ids[-1]) if ids else None
            if part is not None and (story := reduced_margin(part, edge, template.styles)):
                template.margins[edge, pages] = story
    if (numbering := _related(main, RELATIONSHIP_TYPE.NUMBERING, W + "numbering")) is not None:
        users = [template.styles, *(story.root for story in template.margins.values())]
        template.numbering = _reduced_numbering(numbering, users)
    theme = _related(main, RELATIONSHIP_TYPE.THEME, f"{{{NAMESPACES['a']}}}theme")
    template.theme = None if theme is None else _reduced_theme(theme)
    return template


def _page(section: Element) -> PageSetup:
    usual = PAPERS["a4"]
    margins = {
        side: twips(value(section, "w:pgMar", side), getattr(usual, side))
        for side in ("top", "bottom", "left", "right", "header", "footer", "gutter")
    }
    width, height = (value(section, "w:pgSz", side) for side in "wh")
    return PageSetup(twips(width, usual.width), twips(height, usual.height), **margins)


def _standard(root: Element, tag: str) -> Element:
    """Without Word's later extensions, such as glowing text, and without the record of edits."""
    for choice in select(root, ".//mc:AlternateContent"):
        for each in select(choice, "mc:Fallback/*"):
            choice.addprevious(each)
    remove(root, ".//*[not(self::w:*)] | .//w:rsid | .//w:*[@w:author] | .//w:*[@r:*]")

    def copied(element: Element) -> Element:
        own = {n.removeprefix(W): text for n, text in element.items() if n.startswith(W)}
        return w(element.tag.removeprefix(W), *map(copied, element), **own)

    return w(tag, *map(copied, root))


def _reduced_styles(root: Element) -> Element:
    """Of two with one id or one name, or of a property given twice, the last is Word's choice."""
    styles = _standard(root, "styles")
    remove(styles, "w:style[not(@w:styleId and w:name/@w:val)]")
    remove(styles, "*[not(self::w:style or self::w:docDefaults or self::w:latentStyles)]")
    seen: set[tuple[str, str | None]] = set()
    for style in reversed(select(styles, "w:style")):
        keys = {("id", value(style, ".", "styleId")), ("name", str(value(style, "w:name")).lower())}
        if keys & seen:
            styles.remove(style)
        seen |= keys
    for parent in select(
        styles, ". | w:style | w:docDefaults | w:docDefaults/* | .//w:pPr | .//w:rPr"
    ):
        last = {each.tag: each for each in parent}
        repeatable = (W + "style", W + "tblStylePr")
        parent[:] = [each for each in parent if each.tag in repeatable or last[each.tag] is each]
    return styles


def _reduced_numbering(root: Element, users: list[Element]) -> Element:
    """Only the lists that a style or a header uses, with plain bullets for pictures."""
    numbering = _standard(root, "numbering")
    remove(numbering, ".//w:lvlPicBulletId")
    used = {each for user in users for each in select(user, ".//w:numId/@w:val")}
    lists = [each for each in select(numbering, "w:num") if each.get(W + "numId") in used]
    shapes = {value(each, "w:abstractNumId") for each in lists}
    kept = [e for e in select(numbering, "w:abstractNum") if e.get(W + "abstractNumId") in shapes]
    return w("numbering", *kept, *lists)


def _reduced_theme(theme: Element) -> Element:
    """Its colours, fonts and plain fills."""
    remove(theme, "*[not(self::a:themeElements)] | .//a:extLst")
    for picture in select(theme, ".//a:blipFill"):
        picture.clear()
        picture.tag = f"{{{NAMESPACES['a']}}}noFill"
    for named in select(theme, "descendant-or-self::*[@name]"):
        named.set("name", "Reference")
    return theme
