"""What the author adds to a report: text, a logo and templates."""

import base64
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalcore import resources
from evalcore.errors import InputError, suggestion
from evalcore.study.files import decode
from evalcore.study.schema import Report

_FONT_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf", b"wOFF", b"wOF2")


def data_uri(content: bytes, kind: str = "image/svg+xml") -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


@dataclass(frozen=True)
class Authored:
    #: Markup by section.
    text: dict[str, str]
    logo: str | None
    templates: dict[str, str]
    fonts: list[bytes]
    findings: list[dict[str, Any]]
    #: The company's reference document for Word, as `prepare_reference` leaves it.
    word: bytes | None = None

    @classmethod
    def of(cls, report: Report, files: dict[str, dict[str, bytes]]) -> "Authored":
        """Check and prepare the author's files, which come by kind and then by role."""
        text, logo, templates = files["text"], files["logo"], files["template"]
        known = sorted(template_files(resources.TEMPLATES))
        for name in templates.keys() - known:
            choice = suggestion(name, known)
            raise InputError(f"report.templates: {name} replaces nothing. {choice}")
        for name, font in zip(report.fonts, files["font"].values(), strict=True):
            if not font.startswith(_FONT_SIGNATURES):
                raise InputError(f"report.fonts: {name} is not a font. Name a TTF or OTF file.")
        return cls(
            {
                section: _markup(
                    decode(text[section], given) if section in text else given, section
                )
                for section, given in report.text.items()
            },
            _logo(logo["logo"]) if logo else None,
            {name: decode(content, name) for name, content in templates.items()},
            list(files["font"].values()),
            [
                row
                for name, content in files["findings"].items()
                for row in _findings(content, name)
            ],
            next(iter(files.get("word", {}).values()), None),
        )


def _findings(content: bytes, name: str) -> list[dict[str, Any]]:
    from evalcore.analyses.audit.report.findings import read_findings

    return read_findings(content, name)


def template_files(root: Path) -> dict[str, Path]:
    """The templates in a folder, by the names that Jinja knows them by."""
    found = sorted(path for path in root.rglob("*") if path.suffix in (".html", ".css"))
    return {path.relative_to(root).as_posix(): path for path in found}


def _markup(markdown: str, section: str) -> str:
    # A study without text need not load the parser.
    from evalcore.document.markdown import to_markup

    return to_markup(markdown, section)


def _logo(content: bytes) -> str:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as image:
            # PDF/A allows neither CMYK beside its sRGB profile nor a damaged image.
            out = io.BytesIO()
            image.thumbnail((900, 240))
            image.convert("RGBA").save(out, "PNG")
    except (OSError, Image.DecompressionBombError):
        raise InputError("report.logo is not a PNG or JPEG image. Save it as one.") from None
    return data_uri(out.getvalue(), "image/png")
