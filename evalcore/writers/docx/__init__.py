"""report.docx. Each function loads its libraries when called, since most commands call none."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evalcore.document.blocks import Document


def write_docx(document: "Document", reference: bytes | None, fonts: Sequence[bytes]) -> bytes:
    """The document in the style of a company's reference document, or in our own.

    `fonts` are the author's, for characters in plots that the bundled fonts lack.
    """
    from evalcore.writers.docx.reference import read_reference
    from evalcore.writers.docx.writer import write

    return write(document, read_reference(reference) if reference else None, fonts)


def prepare_reference(content: bytes, name: str) -> bytes:
    """A .docx or .dotx with nothing left but its styles, page, headers and footers."""
    from evalcore.writers.docx.package import WordPackage
    from evalcore.writers.docx.reference import read_reference

    # Unpacked, its bytes are the same whichever zlib a machine has.
    return WordPackage(read_reference(content, name)).saved([], compress=False)


def reference_doubts(reference: bytes) -> list[str]:
    """How a reference document could hide or change a number or a verdict."""
    from evalcore.writers.docx.doubts import doubts
    from evalcore.writers.docx.reference import read_reference

    return list(dict.fromkeys(doubts(read_reference(reference))))


def reference_words(reference: bytes) -> list[str]:
    """What its headers and footers say."""
    from evalcore.writers.docx.reading import paragraphs
    from evalcore.writers.docx.reference import read_reference

    stories = read_reference(reference).margins.values()
    return list(dict.fromkeys(text for story in stories for text in paragraphs(story.root)))


def docx_text(content: bytes) -> list[str]:
    """Each paragraph and cell that is not empty. Raises ValueError for what is no Word file."""
    from evalcore.writers.docx.reading import texts

    return texts(content)
