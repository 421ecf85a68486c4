"""MOVING: goes, with templates/exhibits.html, once diff, qualify and simulate are documents."""

import string
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from evalcore import resources
from evalcore.document import numbers
from evalcore.document.images import data_uri

_FILTERS = (
    *(numbers.value, numbers.details, numbers.interval, numbers.inline, numbers.counted),
    *(numbers.spelt, numbers.percent, numbers.fixed, numbers.number, numbers.unit),
    *(numbers.short, numbers.level, numbers.limit, numbers.goal, numbers.sample),
    *(numbers.margin, numbers.variance, data_uri),
)


class Numbering:
    """Numbers things in the order of their first mention: tables, figures, notes, citations."""

    def __init__(self) -> None:
        self.items: list[str] = []

    def number(self, item: str) -> int:
        if item not in self.items:
            self.items.append(item)
        return self.items.index(item) + 1

    def letter(self, item: str) -> str:
        rounds, position = divmod(self.number(item) - 1, 26)
        return f"{string.ascii_lowercase[position]}{rounds or ''}"


def page_environment(templates: Mapping[str, str]) -> jinja2.Environment:
    """For one page, since it keeps the numbering. `templates` come before the built-in ones."""
    builtin = jinja2.FileSystemLoader(resources.TEMPLATES)
    environment = SandboxedEnvironment(
        loader=jinja2.ChoiceLoader([jinja2.DictLoader(templates), builtin]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"thousands": "{:,}".format, **{f.__name__: f for f in _FILTERS}}
    environment.globals |= {name: Numbering() for name in ("tables", "figures", "citations")}
    environment.globals["Numbering"] = Numbering
    return environment


def render_page(template: str | Path, provenance: dict[str, Any], **context: Any) -> str:
    """A page that is of no study, from a built-in template's name or from a file elsewhere."""
    environment = page_environment({})
    page = (
        environment.from_string(template.read_text("utf-8"))
        if isinstance(template, Path)
        else environment.get_template(template)
    )
    # The stylesheet takes the paper from the study, and the footer from the provenance.
    return page.render(study={"report": {"paper": "a4"}}, provenance=provenance, **context)
