"""What the author adds to a report: text, a logo, templates, fonts, findings and Word's styles."""

import io
from collections.abc import Mapping
from dataclasses import dataclass

from evalcore.document.images import data_uri
from evalcore.errors import InputError
from evalcore.report.findings import KeptFinding, read_findings
from evalcore.study.files import decode
from evalcore.study.keys import Report
from evalcore.writers.docx import prepare_reference

_FONT_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf", b"wOFF", b"wOF2")


@dataclass(frozen=True)
class Authored:
    #: Markup by section.
    text: dict[str, str]
    logo: str | None
    templates: dict[str, str]
    fonts: list[bytes]
    findings: list[KeptFinding]
    #: The company's reference document, as `prepare_reference` leaves it.
    word: bytes | None

    @classmethod
    def of(cls, report: Report, files: Mapping[str, Mapping[str, bytes]]) -> "Authored":
        """Check and prepare the author's files, which come by kind and then by role."""
        text, logo, fonts, findings, word = (
            files.get(kind, {}) for kind in ("text", "logo", "font", "findings", "word")
        )
        for name, font in zip(report.fonts, fonts.values(), strict=False):
            if not font.startswith(_FONT_SIGNATURES):
                raise InputError(f"report.fonts: {name} is not a font. Name a TTF or OTF file.")
        return cls(
            text={
                section: _markup(
                    decode(text[section], given) if section in text else given, section
                )
                for section, given in report.text.items()
            },
            logo=_logo(logo["logo"]) if logo else None,
            templates=_templates(files.get("template", {})),
            fonts=list(fonts.values()),
            findings=[row for name, own in findings.items() for row in read_findings(own, name)],
            word=prepare_reference(word["word"], str(report.word)) if word else None,
        )


# Each of these loads its library only for a study that needs it.


def _markup(markdown: str, section: str) -> str:
    from evalcore.document.markdown import to_markup

    return to_markup(markdown, section)


def _templates(files: Mapping[str, bytes]) -> dict[str, str]:
    if not files:
        return {}
    from evalcore.document.templates import check_overrides

    overrides = {name: decode(content, name) for name, content in files.items()}
    check_overrides(overrides)
    return overrides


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
