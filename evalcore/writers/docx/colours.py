"""Which colour Word will show, and whether text in it can be read."""

import re

from evalcore.writers.docx.elements import NAMESPACES, Element, W

WHITE = "FFFFFF"
_IN_THEME = {"text": "dk", "dark": "dk", "background": "lt", "light": "lt"}
_LINKS = {"hyperlink": "hlink", "followedHyperlink": "folHlink"}
#: As for a stylesheet. Orange or light blue headings on white just pass.
_LEAST_CONTRAST = 2


def ink(colour: Element | None, theme: Element | None) -> str | None:
    """That of a `color`. None is automatic, which Word makes black or white to suit the paper."""
    return None if colour is None else _shown(colour, theme, "val", "themeColor", "theme")


def paper(shading: Element | None, theme: Element | None) -> str | None:
    """That of a `shd`, with its pattern mixed in. None lets what is behind it show."""
    if shading is None:
        return None
    fill = _shown(shading, theme, "fill", "themeFill", "themeFill")
    pattern = shading.get(W + "val", "clear")
    if pattern in ("clear", "nil"):
        return fill
    share = int(pattern[3:]) / 100 if re.fullmatch(r"pct\d\d?", pattern) else 1
    over = _shown(shading, theme, "color", "themeColor", "theme")
    return _mixed(over or "000000", fill or WHITE, share)


def lightness(colour: str) -> float:
    """WCAG 2's relative luminance, with the sRGB curve taken as a power."""
    parts = zip((0.2126, 0.7152, 0.0722), bytes.fromhex(colour), strict=True)
    return sum(weight * (part / 255) ** 2.2 for weight, part in parts)


def is_legible(text: str | None, behind: str | None) -> bool:
    dark, light = sorted(lightness(each) for each in (text or "000000", behind or WHITE))
    return text is None or (light + 0.05) / (dark + 0.05) >= _LEAST_CONTRAST


def _shown(
    element: Element, theme: Element | None, own: str, named: str, prefix: str
) -> str | None:
    """A colour of the theme's comes before the one that is written beside it."""
    name = element.get(W + named, "")
    slot = _LINKS.get(name) or re.sub(r"^[a-z]+", lambda m: _IN_THEME.get(m[0], m[0]), name)
    found = None
    if theme is not None and slot.isalnum():
        found = theme.find(f".//a:clrScheme/a:{slot}/*", NAMESPACES)
    if found is None:
        return _hex(element.get(W + own), 6)
    colour = _hex(found.get("lastClr") or found.get("val"), 6) or WHITE
    for change, towards in (("Tint", WHITE), ("Shade", "000000")):
        if amount := _hex(element.get(W + prefix + change), 2):
            colour = _mixed(colour, towards, int(amount, 16) / 255)
    return colour


def _hex(text: str | None, digits: int) -> str | None:
    return text if re.fullmatch(f"[0-9A-Fa-f]{{{digits}}}", text or "") else None


def _mixed(one: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(one), bytes.fromhex(other), strict=True)
    return bytes(round(a * share + b * (1 - share)) for a, b in pairs).hex().upper()
