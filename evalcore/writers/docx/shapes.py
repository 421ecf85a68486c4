"""Whether something that floats in a header or a footer reaches over the page's text.

Only Word knows exactly where it lands, so a little overlap is allowed, as is a pale watermark.
"""

import io
import math
import re
from dataclasses import dataclass

from PIL import Image as Bitmap

from evalcore.writers.docx import colours
from evalcore.writers.docx.elements import (
    EMU_PER_TWIP,
    NAMESPACES,
    Element,
    W,
    select,
    twips,
    value,
)
from evalcore.writers.docx.template import Edge, Image, PageSetup, Story

#: In twips: a line of a header, and the overlap that is allowed.
_LINE = 240
#: Of 255. Nothing in a picture behind the text may be darker.
_PALE = 190


@dataclass(frozen=True)
class _Extent:
    """Where a shape is along one side of the page, in twips."""

    size: float
    relative_to: str
    offset: float
    align: str | None

    def start(self, paper: int, text: tuple[int, int], line: int) -> float:
        """`line` is where the paragraph that holds the shape begins."""
        frame = self.relative_to.lower().replace("-", "").removesuffix("area")
        if frame == "page":
            first, last = 0, paper
        elif frame in ("leftmargin", "topmargin", "insidemargin", "innermargin"):
            first, last = 0, text[0]
        elif frame in ("rightmargin", "bottommargin", "outsidemargin", "outermargin"):
            first, last = text[1], paper
        else:
            first, last = text if frame == "margin" else (line, text[1])
        if self.align in (None, "absolute"):
            return first + self.offset
        share = {"center": 0.5, "right": 1, "bottom": 1, "outside": 1}.get(self.align or "", 0)
        return first + (last - first - self.size) * share


def covers_text(story: Story, edge: Edge, page: PageSetup) -> bool:
    floating = (
        ".//wp:anchor | .//w:framePr | .//w:tblpPr | "
        ".//w:pict[not(ancestor::mc:Fallback)]/v:*[contains(@style, 'absolute')]"
    )
    # A header of many lines pushes the text down.
    heights = {"header": 0, "footer": 0, edge: _LINE * len(select(story.root, "w:p | w:tbl/w:tr"))}
    across = page.left + page.gutter, page.width - page.right
    down = page.top, page.height - page.bottom
    top = max(down[0], page.header + heights["header"])
    bottom = min(down[1], page.height - page.footer - heights["footer"])
    for shape in select(story.root, floating):
        x, y, degrees = _placed(shape, page)
        line = page.header if edge == "header" else page.height - page.footer - heights["footer"]
        line += _LINE * len(
            select(shape, "ancestor::*[parent::*[not(parent::*)]]/preceding-sibling::*")
        )
        left, upper = x.start(page.width, across, across[0]), y.start(page.height, down, line)
        cos, sin = (abs(turn(math.radians(degrees))) for turn in (math.cos, math.sin))
        width, height = x.size * cos + y.size * sin, x.size * sin + y.size * cos
        left, upper = left + (x.size - width) / 2, upper + (y.size - height) / 2
        overlap = (
            max(left, across[0]) - left,
            max(upper, top) - upper,
            min(left + width, across[1]) - left,
            min(upper + height, bottom) - upper,
        )
        if min(overlap[2] - overlap[0], overlap[3] - overlap[1]) > _LINE:
            a, b, c, d = overlap
            part = (0, 0, 1, 1) if degrees else (a / width, b / height, c / width, d / height)
            if not _is_watermark(shape, story, part):
                return True
    return False


def _placed(shape: Element, page: PageSetup) -> tuple[_Extent, _Extent, float]:
    """Across, down, and how far it is turned."""
    if shape.tag.startswith(W):
        return _of_frame(shape, "x"), _of_frame(shape, "y"), 0
    if shape.tag.endswith("anchor"):
        turned = select(shape, "a:graphic/*/*/*/a:xfrm/@rot")
        across, down = _of_anchor(shape, "H", page.width), _of_anchor(shape, "V", page.height)
        return across, down, twips(turned[0]) / 60000 if turned else 0
    style = dict(re.findall(r"([\w-]+)\s*:\s*([^;]*)", shape.get("style")))
    across, down = (
        _Extent(
            twips(style.get(size), page.height),
            style.get(f"mso-position-{way}-relative", "text"),
            twips(style.get(f"margin-{side}")) + twips(style.get(side)),
            style.get(f"mso-position-{way}"),
        )
        for size, way, side in (("width", "horizontal", "left"), ("height", "vertical", "top"))
    )
    return across, down, twips(style.get("rotation"))


def _of_anchor(anchor: Element, way: str, paper: int) -> _Extent:
    def first(path: str) -> str:
        return str([*select(anchor, path), ""][0])

    size = twips(first(f"wp:extent/@c{'x' if way == 'H' else 'y'}")) / EMU_PER_TWIP
    share = twips(first(f"*[local-name() = 'sizeRel{way}']/*/text()")) / 100_000
    return _Extent(
        max(size, share * paper * 0.7),
        first(f".//wp:position{way}/@relativeFrom"),
        twips(first(f".//wp:position{way}/wp:posOffset/text()")) / EMU_PER_TWIP,
        first(f".//wp:position{way}/wp:align/text()") or None,
    )


def _of_frame(frame: Element, way: str) -> _Extent:
    """A framed paragraph or a floating table. Unless it gives its size, two lines are assumed."""
    anchors = ("hAnchor", "horzAnchor") if way == "x" else ("vAnchor", "vertAnchor")

    def either(*names: str) -> str | None:
        return next(filter(None, (value(frame, ".", name) for name in names)), None)

    return _Extent(
        twips(either("w" if way == "x" else "h"), 2 * _LINE),
        either(*anchors) or "text",
        twips(either(way, f"tblp{way.upper()}")),
        either(f"{way}Align", f"tblp{way.upper()}Spec"),
    )


def _is_watermark(shape: Element, story: Story, part: tuple[float, float, float, float]) -> bool:
    """Pale words with no figure in them, or a picture whose `part` under the text is pale."""
    is_behind = shape.get("behindDoc") in ("1", "true") or "z-index:-" in shape.get("style", "")
    if not is_behind or select(shape, ".//w:txbxContent | .//a:srcRect[@*]"):
        return False
    if (drawn := shape.find("v:textpath", NAMESPACES)) is not None:
        fill = re.match(
            r"#([0-9a-fA-F]{6})", shape.get("fillcolor", "").replace("silver", "#C0C0C0")
        )
        is_pale = bool(fill and colours.lightness(fill[1]) > 0.5)
        is_clear = bool(select(shape, "v:fill[@opacity <= 0.5]"))
        return (is_pale or is_clear) and not re.search(r"\d", drawn.get("string", ""))
    pictures = select(shape, "a:graphic/*/*/*/a:blip[not(*)]/@r:embed | v:imagedata/@r:id")
    image = story.targets[pictures[0]] if len(pictures) == 1 else None
    if not isinstance(image, Image) or image.extension != "png":
        return False
    # Word's "washout".
    if select(shape, "v:imagedata[@gain = '19661f'][@blacklevel = '22938f']"):
        return True
    with Bitmap.open(io.BytesIO(image.content)) as picture:
        sizes = picture.size * 2
        left, top, right, bottom = (round(a * b) for a, b in zip(part, sizes, strict=True))
        under = picture.convert("RGBA").crop((left, top, right, bottom))
    shown = Bitmap.alpha_composite(Bitmap.new("RGBA", under.size, "white"), under)
    return not any(shown.convert("L").histogram()[:_PALE])
