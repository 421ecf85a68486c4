"""What the author adds to a report: text, a logo and templates."""

import base64
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evalcore import resources
from evalcore.errors import InputError, suggestion
from evalcore.study.files import decode
from evalcore.study.schema import Report

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FONT_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf", b"wOFF", b"wOF2")


def data_uri(content: bytes, kind: str = "image/svg+xml") -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


@dataclass(frozen=True)
class Authored:
    #: HTML by section.
    text: dict[str, str]
    logo: str | None
    templates: dict[str, str]
    fonts: list[bytes]
    findings: list[dict[str, Any]]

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
                section: _html(decode(text[section], given) if section in text else given, section)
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
        )


def _findings(content: bytes, name: str) -> list[dict[str, Any]]:
    from evalcore.analyses.audit.report.findings import read_findings

    return read_findings(content, name)


def template_files(root: Path) -> dict[str, Path]:
    """The templates in a folder, by the names that Jinja knows them by."""
    found = sorted(path for path in root.rglob("*") if path.suffix in (".html", ".css"))
    return {path.relative_to(root).as_posix(): path for path in found}


def _html(markdown: str, section: str) -> str:
    """Raw HTML stays text, and headings rank below the section's own."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
    parser.enable(["table", "smartquotes"])
    tokens = parser.parse(_with_nothing_dropped(markdown, parser))
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
        if any(child.type == "image" for child in token.children or ()):
            raise InputError(
                f"report.text.{section}: the text holds an image, which a report that is one "
                "offline file cannot load. Remove it."
            )
    return parser.renderer.render(tokens, parser.options, {})


def _with_nothing_dropped(markdown: str, parser: "MarkdownIt") -> str:
    """Markdown prints neither a line such as `[Note]: word` nor cells beyond a table's header."""
    lines, found = re.split(r"\r\n?|\n", markdown), dict[str, Any]()
    tokens = parser.parse(markdown, found)
    linked = {child.attrGet("href") for token in tokens for child in token.children or ()}
    unprinted = list(found.get("duplicate_refs", ()))
    for label, each in found.get("references", {}).items():
        address = re.match(r"[a-zA-Z][a-zA-Z+.-]*:|#", each["href"])
        if label.startswith("^") or not (address and each["href"] in linked):
            unprinted.append(each)
    for each in unprinted:
        lines[each["map"][0]] = lines[each["map"][0]].replace("[", "\\[", 1)
    columns = 0
    for token in tokens:
        if token.type == "table_open":
            columns = 0
        elif token.type == "th_open":
            columns += 1
        elif token.type == "tr_open" and token.map and columns:
            lines[token.map[0]] = _with_cells(lines[token.map[0]], columns)
    return "\n".join(lines)


def _with_cells(row: str, columns: int) -> str:
    """The row with any further cells as text in its last."""
    cells = re.split(r"(?<!\\)\|", row.rstrip(" \t|"))
    last = columns if not cells[0].strip(" \t>") else columns - 1
    if len(cells) <= last + 1:
        return row
    return "|".join([*cells[:last], "\\|".join(cells[last:])])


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
