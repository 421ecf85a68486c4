"""Telling a text's numbers and verdicts from the words around them."""

import re

_NUMBER = r"(?<![\w.])[+−-]?\d+(?:,\d{3})*(?:\.\d+)?(?!\w)"
_WORDS = (
    *("met", "tested", "passed", "failed", "waived", "warning", "checked"),
    *("green", "grey", "amber", "red", "superior", "non-inferior"),
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"),
)
_FIGURE = re.compile(rf"{_NUMBER}|\b(?:not\s)?(?:{'|'.join(_WORDS)})\b", re.IGNORECASE)


def figures_in(text: str) -> list[str]:
    """The numbers and verdicts."""
    return [" ".join(each.split()) for each in _FIGURE.findall(text)]


def wording(text: str) -> str:
    """The text around them."""
    return _FIGURE.sub("#", text)
