"""What a reader sees in a Word file, read back as text."""

import re
from collections.abc import Iterator

from evalcore.writers.docx.elements import Element, W, name_of, parse
from evalcore.writers.docx.zipped import unpacked


def texts(content: bytes) -> list[str]:
    """The body, and then the footers, footnotes and headers."""
    parts = unpacked(content)
    if "word/document.xml" not in parts:
        raise ValueError("it is no Word document")
    names = [n for n in parts if re.fullmatch(r"word/(document|foot\w+|header\w*)\.xml", n)]
    return [text for name in sorted(names) for text in paragraphs(parse(parts[name])) if text]


def paragraphs(element: Element) -> Iterator[str]:
    """A cell counts as one paragraph, and a picture as its description."""
    for each in element:
        if each.tag in (W + "p", W + "tc"):
            yield " ".join("".join(map(_shown, each.iter())).split())
        else:
            yield from paragraphs(each)


def _shown(element: Element) -> str:
    match name_of(element):
        case "t":
            return element.text or ""
        case "docPr":
            return f" {element.get('descr', '')} "
        case "p" | "br" | "cr" | "tab" | "ptab":
            return " "
    return ""
