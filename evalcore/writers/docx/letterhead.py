"""A company's header or footer, without its authors, times, links and embedded objects."""

import io
import re
import struct
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field

from docx.opc.part import Part
from PIL import Image as Bitmap
from PIL import UnidentifiedImageError

from evalcore.writers.docx.elements import (
    Element,
    W,
    field_end,
    field_start,
    name_of,
    parse,
    remove,
    select,
    value,
    w,
    words,
)
from evalcore.writers.docx.template import Edge, Image, Story

_DROPPED = (
    *("del", "moveFrom", "commentReference", "commentRangeStart", "commentRangeEnd", "altChunk"),
    *("footnoteReference", "endnoteReference", "bookmarkStart", "bookmarkEnd", "proofErr"),
    *("permStart", "permEnd", "moveFromRangeEnd", "moveToRangeEnd", "subDoc", "contentPart"),
    *("control", "ffData", "fldData", "sdtPr", "sdtEndPr", "smartTagPr", "customXmlPr", "sectPr"),
    *("OLEObject", "objectEmbed", "objectLink", "hlinkClick", "hlinkHover", "extLst"),
)
_UNWRAPPED = ("ins", "moveTo", "hyperlink", "sdt", "sdtContent", "smartTag", "customXml")
#: Ids of editing sessions, a shape's packed copy, and what may name a file or an address.
_PRIVATE = re.compile(
    r"rsid\w*|paraId|textId|anchorId|editId|gfxdata|(alt)?href|src|title|alt|link"
)
#: Fields that count pages stay. Those that give a person, a time or a file go, with their result.
_PAGE_FIELDS = {"PAGE": "PAGE", "NUMPAGES": "NUMPAGES", "SECTIONPAGES": "NUMPAGES"}
_TITLE_FIELD = re.compile(r'(?i)\s*(TITLE|(STYLEREF|DOCPROPERTY)\s+"?Title"?)(\s|$)')
_PRIVATE_FIELD = re.compile(
    r"(?i)\s*(DOCPROPERTY\s+\"?|INFO\s+)?"
    r"(AUTHOR|LASTSAVED|USER|MANAGER|\w*DATE\b|\w*TIME\b|FILENAME|TEMPLATE|COMMENTS|STYLEREF)"
)
#: The attributes by which it refers to other parts.
_IDS = ".//@r:* | .//@*[local-name() = 'relid']"
_PNG, _EMF, _WMF = b"\x89PNG\r\n\x1a\n", b" EMF", b"\xd7\xcd\xc6\x9a"
_PNG_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"gAMA", b"sRGB", b"IDAT", b"IEND")
#: A4 at 300 dpi is within this many pixels each way.
_LARGEST_PICTURE = 3600


def reduced_margin(part: Part, edge: Edge, styles: Element) -> Story | None:
    """None if it shows nothing."""
    root = parse(part.blob)
    if root.tag != W + {"header": "hdr", "footer": "ftr"}[edge]:
        raise ValueError("it is damaged")
    # A report can be the next one's reference, but must not hand on its run.
    runs = select(styles, "w:style[w:name/@w:val='Report Run']/@w:styleId")
    for paragraph in select(root, "w:p"):
        if value(paragraph, "w:pPr/w:pStyle") in runs:
            root.remove(paragraph)
    _bind_title(root)
    _strip(root)
    _reduce_fields(root)
    story = Story(root)
    _take_pictures(story, part)
    if not select(root, ".//w:t | .//w:drawing | .//w:pict | .//w:pBdr | .//w:tbl"):
        return None
    if root[-1].tag != W + "p":
        root.append(w("p"))
    return story


def _bind_title(root: Element) -> None:
    """A content control that shows the document's title becomes the field that does."""
    for control in select(root, ".//w:sdt[contains(w:sdtPr/w:dataBinding/@w:xpath, ':')]"):
        bound = value(control, "w:sdtPr/w:dataBinding", "xpath") or ""
        runs = select(control, "w:sdtContent//w:r")
        if runs and re.search(r"coreProperties.*:title\b", bound):
            runs[0].addprevious(w("fldSimple", deepcopy(runs[0]), instr="TITLE"))
        elif not re.search(r":(creator|lastModifiedBy|Manager|PublishDate)\b", bound):
            continue
        for run in runs:
            run.getparent().remove(run)


def _strip(root: Element) -> None:
    for element in list(root.iterdescendants()):
        name, parent = name_of(element), element.getparent()
        if name in _UNWRAPPED and element.tag.startswith(W):
            for each in list(element):
                element.addprevious(each)
            parent.remove(element)
        elif name in _DROPPED or element.get(W + "author") is not None:
            parent.remove(element)
        elif element.tag == W + "object":
            # What is left of an embedded object is its picture.
            element.tag = W + "pict"
            element.attrib.clear()
    for element in root.iter():
        for name in [n for n in element.attrib if _PRIVATE.fullmatch(n.rpartition("}")[2])]:
            del element.attrib[name]
        element.attrib.pop("{urn:schemas-microsoft-com:office:office}ole", None)
        if name_of(element) in ("docPr", "cNvPr"):
            element.set("name", "Letterhead")
            # Word puts the picture's path here unless it is given a description.
            if re.search(r"[/\\]", element.get("descr", "")):
                del element.attrib["descr"]


@dataclass
class _Field:
    instruction: str = ""
    #: Every run of it, and those of them that show its result.
    runs: list[Element] = field(default_factory=list)
    result: list[Element] = field(default_factory=list)
    is_separated: bool = False


def _reduce_fields(root: Element) -> None:
    """Any other field becomes the text that it last showed."""
    for simple in select(root, ".//w:fldSimple"):
        for run in [*field_start(simple.get(W + "instr", "")), *simple, field_end()]:
            simple.addprevious(run)
        simple.getparent().remove(simple)
    for run in select(root, ".//w:r[w:fldChar or w:instrText][count(*[not(self::w:rPr)]) > 1]"):
        for content in select(run, "*[not(self::w:rPr)]"):
            run.addprevious(w("r", deepcopy(run.find(W + "rPr")), content))
        run.getparent().remove(run)
    # A text box has fields of its own, and may itself be in a field's result.
    for story in reversed([root, *select(root, ".//w:txbxContent")]):
        boxes = len(select(story, "ancestor-or-self::w:txbxContent"))
        for found in _fields(select(story, f".//w:r[count(ancestor::w:txbxContent) = {boxes}]")):
            for run in list(_replacement(found)):
                found.runs[0].addprevious(run)
            for run in found.runs:
                run.getparent().remove(run)


def _fields(runs: list[Element]) -> Iterator[_Field]:
    """The outermost fields. One that never ends, or never began, has no instruction."""
    depth, found = 0, _Field()
    for run in runs:
        mark, code = value(run, "w:fldChar", "fldCharType"), run.findtext(W + "instrText")
        if not depth and mark is None and code is None:
            continue
        depth += mark == "begin"
        found.runs.append(run)
        if mark == "separate" and depth == 1:
            found.is_separated = True
        elif code is not None and depth == 1:
            found.instruction += code
        elif found.is_separated and mark is None and code is None:
            found.result.append(run)
        depth = max(depth - (mark == "end"), 0)
        if not depth:
            yield found
            found = _Field()
    if found.runs:
        yield _Field("", found.runs, found.result)


def _replacement(found: _Field) -> Iterator[Element]:
    name = "".join(found.instruction.upper().split()[:1])
    code = "TITLE" if _TITLE_FIELD.match(found.instruction) else _PAGE_FIELDS.get(name)
    if code:
        look = [*found.result, *found.runs][0].find(W + "rPr")
        shown = w("r", words("Title" if code == "TITLE" else "1"))
        for run in [*field_start(code), shown, field_end()]:
            yield w("r", deepcopy(look), run[0])
    elif not _PRIVATE_FIELD.match(found.instruction):
        yield from map(deepcopy, found.result)


def _take_pictures(story: Story, part: Part) -> None:
    """A drawing that needs anything but a picture in the file, such as a chart, is dropped."""
    root, related = story.root, part.related_parts
    images = {n: _picture(related[n].blob) for n in {*select(root, _IDS)} if n in related}
    for known_as in select(root, _IDS):
        if not images.get(known_as):
            user = known_as.getparent()
            whole = [*select(user, "ancestor::w:r[1]"), user][0]
            if whole is root:
                raise ValueError("it is damaged")
            if whole.getparent() is not None:
                whole.getparent().remove(whole)
    remove(root, ".//w:r[w:drawing//a:blip[not(@r:embed)]]")
    for known_as in select(root, _IDS):
        if image := images[known_as]:
            known_as.getparent().set(known_as.attrname, story.refer(image))


def _picture(content: bytes) -> Image | None:
    """Without what a camera or an editor wrote into it. A metafile stays as it is."""
    if content[40:44] == _EMF:
        return Image(content, "emf")
    if content.startswith(_WMF):
        return Image(content, "wmf")
    try:
        with Bitmap.open(
            io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "BMP", "TIFF"]
        ) as image:
            image.load()
            if image.format != "PNG":
                out = io.BytesIO()
                image.thumbnail((_LARGEST_PICTURE, _LARGEST_PICTURE))
                image.convert("RGBA").save(out, "PNG")
                content = out.getvalue()
    except UnidentifiedImageError:
        return None
    except (OSError, SyntaxError, Bitmap.DecompressionBombError):
        raise ValueError("a picture in its header or footer is damaged or too large") from None
    return Image(_PNG + b"".join(_drawn_chunks(content)))


def _drawn_chunks(png: bytes) -> Iterator[bytes]:
    start, kind = len(_PNG), b""
    while kind != b"IEND" and start + 8 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        if kind in _PNG_CHUNKS:
            yield png[start : start + length + 12]
        start += length + 12
