"""WordprocessingML elements, with their children in the order that Word demands."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "v": "urn:schemas-microsoft-com:vml",
}
W, R = (f"{{{NAMESPACES[prefix]}}}" for prefix in "wr")
#: Word measures in twentieths of a point, called twips, and pictures in English metric units.
TWIPS_PER_POINT, EMU_PER_TWIP = 20, 635

_ORDERS = {
    "pPr": "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr "
    "suppressLineNumbers pBdr shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct "
    "topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind "
    "contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment "
    "textboxTightWrap outlineLvl divId cnfStyle rPr sectPr",
    "rPr": "rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint "
    "noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect "
    "bdr shd fitText vertAlign rtl cs em lang eastAsianLayout specVanish oMath",
    "style": "name aliases basedOn next link autoRedefine hidden uiPriority semiHidden "
    "unhideWhenUsed qFormat locked personal personalCompose personalReply rsid pPr rPr tblPr trPr "
    "tcPr tblStylePr",
    "styles": "docDefaults latentStyles style",
    "docDefaults": "rPrDefault pPrDefault",
    "numbering": "abstractNum num",
    "p": "pPr",
}
_RANKS = {
    W + parent: {W + name: rank for rank, name in enumerate(names.split())}
    for parent, names in _ORDERS.items()
}
_DECLARED = {prefix: NAMESPACES[prefix] for prefix in "wr"}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TWIPS_PER_UNIT = {"": 1, "pt": 20, "pc": 240, "pi": 240, "in": 1440, "cm": 566.9, "mm": 56.69}


def w(tag: str, /, *children: Element | None, **attributes: object) -> Element:
    """A child or an attribute that is None is left out."""
    given = {W + name: str(value) for name, value in attributes.items() if value is not None}
    element = etree.Element(W + tag, given, nsmap=_DECLARED)
    element.extend(child for child in children if child is not None)
    return element


def properties(tag: str, /, *children: Element | None) -> Element | None:
    """The children in their due order, or nothing if there are none."""
    ranks = _RANKS[W + tag]
    given = sorted((each for each in children if each is not None), key=lambda e: ranks[e.tag])
    return w(tag, *given) if given else None


def put(parent: Element, child: Element, *, replace: bool = True) -> Element:
    """Add a child at its due place, instead of any others with its tag."""
    ranks = _RANKS[parent.tag]
    for other in parent.findall(child.tag) if replace else ():
        parent.remove(other)
    later = (n for n, e in enumerate(parent) if ranks.get(e.tag, len(ranks)) > ranks[child.tag])
    parent.insert(next(later, len(parent)), child)
    return child


def child(parent: Element, tag: str) -> Element:
    """The child with this tag, which is added if there is none."""
    found = parent.find(W + tag)
    return put(parent, w(tag)) if found is None else found


def select(element: Element, path: str) -> list[Element]:
    return etree.XPath(path, namespaces=NAMESPACES)(element)


def value(element: Element | None, path: str = ".", attribute: str = "val") -> str | None:
    found = None if element is None else element.find(path, NAMESPACES)
    return None if found is None else found.get(W + attribute)


def is_on(element: Element | None) -> bool:
    """Whether a switch, such as bold, is there and is on."""
    return element is not None and element.get(W + "val") not in ("0", "false", "off")


def twips(length: str | None, default: int = 0) -> int:
    """A length is in twips unless it has a unit."""
    found = re.fullmatch(r"(-?\d{0,9}\.?\d{1,20})([a-z]*)", length or "")
    if not found or found[2] not in _TWIPS_PER_UNIT:
        return default
    return round(float(found[1]) * _TWIPS_PER_UNIT[found[2]])


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def remove(element: Element, path: str) -> None:
    for each in select(element, path):
        each.getparent().remove(each)


def printable(text: str) -> str:
    """Code points in place of the characters that XML cannot hold."""
    return _NOT_XML.sub(lambda found: f"[U+{ord(found[0]):04X}]", text)


def words(text: str, tag: str = "t") -> Element:
    element = w(tag)
    element.text = printable(text)
    if text != text.strip():
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return element


def field_start(instruction: str) -> Iterator[Element]:
    yield w("r", w("fldChar", fldCharType="begin"))
    yield w("r", words(f" {instruction} ", "instrText"))
    yield w("r", w("fldChar", fldCharType="separate"))


def field_end() -> Element:
    return w("r", w("fldChar", fldCharType="end"))


def parse(content: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError:
        raise ValueError("a part of it is not XML") from None
    if root.getroottree().docinfo.doctype:
        raise ValueError("a part of it declares a document type")
    return root


def serialised(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", standalone=True)
