"""The HTML report as a tagged PDF/A-2u, with bundled fonts and no access to files or network."""

import base64
import logging
import os
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import matplotlib

from evalcore import resources
from evalcore.document.images import data_uri
from evalcore.errors import EvalcoreError, InputError

_DEJAVU = Path(matplotlib.get_data_path(), "fonts", "ttf")
#: Family, weight, style and file.
_FONTS = (
    ("Liberation Sans", 400, "normal", resources.FONTS / "LiberationSans-Regular.ttf"),
    ("Liberation Sans", 700, "normal", resources.FONTS / "LiberationSans-Bold.ttf"),
    ("Source Serif 4", 400, "normal", resources.FONTS / "SourceSerif4-Regular.ttf"),
    ("Source Serif 4", 400, "italic", resources.FONTS / "SourceSerif4-It.ttf"),
    ("Source Serif 4", 600, "normal", resources.FONTS / "SourceSerif4-Semibold.ttf"),
    ("DejaVu Sans", 400, "normal", _DEJAVU / "DejaVuSans.ttf"),
    ("DejaVu Sans Mono", 400, "normal", _DEJAVU / "DejaVuSansMono.ttf"),
)
_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "in MSYS2: pacman -S mingw-w64-x86_64-pango",
    "linux": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 "
    "(Fedora: sudo dnf install pango)",
}


class PangoMissing(EvalcoreError):
    def __init__(self) -> None:
        line = _INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO["linux"])
        super().__init__(f"No PDF was written, because Pango is missing. Install it with: {line}")


class _MissingGlyphs(logging.Handler):
    """WeasyPrint only logs a character that no font has, and prints it blank."""

    def __init__(self) -> None:
        super().__init__()
        self.characters: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if found := re.search(r"^\.notdef glyph.*U\+([0-9A-F]+)", record.getMessage(), re.DOTALL):
            self.characters.add(chr(int(found[1], 16)))


def render_pdf(page: str, extra_fonts: Sequence[bytes]) -> tuple[bytes, str | None]:
    """The PDF, and a warning if some characters had to be replaced."""
    glyphs, log = _MissingGlyphs(), logging.getLogger("weasyprint")
    log.addHandler(glyphs)
    try:
        document = _write(page, extra_fonts)
        if not glyphs.characters:
            return document, None
        missing = sorted(glyphs.characters)
        document = _write(_without(page, missing), extra_fonts)
    finally:
        log.removeHandler(glyphs)
    shown = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:20])
    return document, (
        f"No font has {shown}, so the PDF shows their code points, and plots in Word may show "
        "boxes. Name a font file that has them in report.fonts, or install one."
    )


def _without(page: str, characters: list[str]) -> str:
    """Code points in place of these characters; in figures, which lack room, question marks."""

    def in_figure(found: re.Match[str]) -> str:
        svg = base64.b64decode(found[1]).decode()
        return data_uri(svg.translate({ord(character): "?" for character in characters}).encode())

    page = re.sub(r'(?<=src=")data:image/svg\+xml;base64,([^"]+)', in_figure, page)
    return page.translate({ord(character): f"[U+{ord(character):04X}]" for character in characters})


def _write(page: str, extra_fonts: Sequence[bytes]) -> bytes:
    try:
        with redirect_stdout(sys.stderr):
            from weasyprint import CSS, HTML
    except OSError:
        raise PangoMissing from None
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import FatalURLFetchingError, URLFetcher, URLFetcherResponse

    # Without HarfBuzz's subsetter, fontTools would stamp the time into each embedded font.
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
    faces = [(family, weight, style, path.read_bytes()) for family, weight, style, path in _FONTS]
    faces += [("Supplied", 400, "normal", font) for font in extra_fonts]

    class Fetcher(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url.startswith("font:"):
                return URLFetcherResponse(url, faces[int(url.removeprefix("font:"))][3])
            return super().fetch(url, headers)

    fetcher, fonts = Fetcher(allowed_protocols={"data"}, fail_on_errors=True), FontConfiguration()
    rules = "".join(
        f"@font-face {{font-family: '{family}'; font-weight: {weight}; font-style: {style}; "
        f"src: url(font:{number})}}"
        for number, (family, weight, style, _) in enumerate(faces)
    )
    try:
        return HTML(string=page, url_fetcher=fetcher).write_pdf(
            stylesheets=[CSS(string=rules, font_config=fonts, url_fetcher=fetcher)],
            font_config=fonts,
            pdf_variant="pdf/a-2u",
            pdf_tags=True,
        )
    except FatalURLFetchingError as error:
        raise InputError(
            f"report.templates: {error}. A report may load nothing; embed it as a data: URI."
        ) from None
    finally:
        # This removes its copies of the fonts, and the collector that would call it may never run.
        fonts.__del__()
