"""Plots as pictures at print resolution. No font of the machine's has a part in them."""

import io
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import resvg_py

from evalcore.writers.docx.elements import printable
from evalcore.writers.docx.fonts import dejavu_sans, liberation_sans

DPI = 300

_CLIP = re.compile(
    r'<clipPath id="(\w+)">\s*<rect x="([^"]+)" y="([^"]+)" width="([^"]+)" height="([^"]+)"/>'
)
_CLIPPED_PATH = re.compile(r'(<path d="([MLCQz\d\s.-]*)") clip-path="url\(#(\w+)\)"')


def rasterised(svgs: Sequence[str], fonts: Sequence[bytes]) -> list[bytes]:
    """A PNG of each. A character comes from the first font that has it, as in the PDF."""
    files = [liberation_sans(bold=False), liberation_sans(bold=True), dejavu_sans(bold=False)]
    if not fonts:
        return [_png(svg, files) for svg in svgs]
    # resvg takes fonts only as files.
    with tempfile.TemporaryDirectory() as folder:
        for number, font in enumerate(fonts):
            files.append(Path(folder, f"{number}.ttf"))
            files[-1].write_bytes(_without_woff(font))
        return [_png(svg, files) for svg in svgs]


def _without_woff(font: bytes) -> bytes:
    if not font.startswith(b"wOF"):
        return font
    from fontTools.ttLib import TTFont

    out, plain = io.BytesIO(), TTFont(io.BytesIO(font))
    plain.flavor = None
    plain.save(out)
    return out.getvalue()


def _png(svg: str, fonts: Sequence[Path]) -> bytes:
    return resvg_py.svg_to_bytes(
        svg_string=_without_idle_clips(printable(svg)),
        dpi=DPI,
        background="white",
        skip_system_fonts=True,
        font_files=[str(each) for each in fonts],
        font_family="Liberation Sans",
        sans_serif_family="Liberation Sans",
    )


def _without_idle_clips(svg: str) -> str:
    """Matplotlib clips every grid line to its axes, and each clip costs resvg a whole layer.

    A path that stays inside loses its clip. At most half a line's width then shows beyond the axes.
    """
    boxes = {name: [*map(float, box)] for name, *box in _CLIP.findall(svg)}

    def path(found: re.Match[str]) -> str:
        if found[3] not in boxes:
            return found[0]
        left, top, width, height = boxes[found[3]]
        numbers = [*map(float, re.findall(r"-?[\d.]+", found[2]))]
        inside = all(
            start - 0.01 <= each <= start + length + 0.01
            for start, length, along in ((left, width, numbers[::2]), (top, height, numbers[1::2]))
            for each in along
        )
        return found[1] if inside else found[0]

    return _CLIPPED_PATH.sub(path, svg)
