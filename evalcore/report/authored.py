"""What the author adds to a report: text, a logo and templates."""

import base64
import io
from dataclasses import dataclass

from evalcore.errors import InputError
from evalcore.study.files import decode
from evalcore.study.schema import Report


def data_uri(content: bytes, kind: str = "image/svg+xml") -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


@dataclass(frozen=True)
class Authored:
    #: HTML by section.
    text: dict[str, str]
    logo: str | None
    templates: dict[str, str]

    @classmethod
    def of(
        cls,
        report: Report,
        text: dict[str, bytes],
        logo: dict[str, bytes],
        templates: dict[str, bytes],
    ) -> "Authored":
        return cls(
            {
                section: _html(decode(text[section], given) if section in text else given, section)
                for section, given in report.text.items()
            },
            _logo(logo["logo"]) if logo else None,
            {name: decode(content, name) for name, content in templates.items()},
        )


def _html(markdown: str, section: str) -> str:
    """Raw HTML stays text, and headings rank below the section's own."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
    parser.enable(["table", "smartquotes"])
    tokens = parser.parse(markdown)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
        if any(child.type == "image" for child in token.children or ()):
            raise InputError(
                f"report.text.{section}: the text holds an image, which a report that is one "
                "offline file cannot load. Remove it."
            )
    return parser.renderer.render(tokens, parser.options, {})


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
