"""A document as one HTML file that needs no network and no script."""

from collections.abc import Mapping, Sequence
from typing import Any

from evalcore.document.blocks import Block, Document, Figure, Footnote, walk
from evalcore.document.images import data_uri
from evalcore.document.templates import blaming, environment

#: A figure of more pictures takes over half a page, and may break between their rows.
_MOST_PICTURES = {"full": 1, "half": 2, "third": 6}


def write_html(
    document: Document,
    frame: str = "report.html",
    overrides: Mapping[str, str] | None = None,
    **values: Any,
) -> str:
    """`frame` is the template of the page, which is given the `document` and the `values`."""
    templates = environment(overrides or {})
    templates.filters |= {"svg_address": _svg_address, "footnotes": _footnotes, "is_long": _is_long}
    templates.globals |= {"document": document, **values}
    with blaming(overrides or {}):
        return templates.get_template(frame).render()


def _svg_address(svg: str) -> str:
    return data_uri(svg.encode())


def _footnotes(blocks: Sequence[Block]) -> list[Footnote]:
    return [each for each in walk(blocks) if isinstance(each, Footnote)]


def _is_long(figure: Figure) -> bool:
    return len(figure.pictures) > _MOST_PICTURES[figure.pictures[0].size]
