"""The Jinja environment of every template, and the rules for an author's own."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import jinja2
from jinja2 import meta
from jinja2.sandbox import SandboxedEnvironment

from evalcore import resources
from evalcore.document import estimates, numbers
from evalcore.errors import InputError, nearest
from evalcore.inference import catalogue

_FORMATS = (
    *(estimates.value, estimates.inline, estimates.with_level),
    *(numbers.counted, numbers.spelt, numbers.percent, numbers.fixed, numbers.short),
    *(numbers.level, numbers.sample),
)
_FAILURES = (TypeError, ValueError, LookupError, ArithmeticError, RecursionError)


def environment(overrides: Mapping[str, str]) -> jinja2.Environment:
    """The author's `overrides` come before the built-in templates."""
    builtin = jinja2.FileSystemLoader(resources.TEMPLATES)
    made = SandboxedEnvironment(
        loader=jinja2.ChoiceLoader([jinja2.DictLoader(overrides), builtin]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # Folding constants takes longer than it saves.
    )
    made.filters |= {"thousands": "{:,}".format, **{f.__name__: f for f in _FORMATS}}
    made.filters["paper"] = lambda metric: catalogue.metric(metric).paper
    return made


def check_overrides(overrides: Mapping[str, str]) -> None:
    """Refuse those that cannot fit, before any figure is computed and even if they go unused."""
    known = resources.template_files(resources.TEMPLATES)
    for name, source in overrides.items():
        if name not in known:
            near = nearest(name, list(known))
            raise _misfit(
                f"{name} replaces nothing" + (f". Did you mean {near!r}?" if near else ".")
            )
        with blaming(overrides):
            used = meta.find_referenced_templates(environment({}).parse(source, name))
        for lacking in (each for each in used if each and each not in known):
            raise _misfit(f"{name} uses {lacking}, and there is no such template.")


@contextmanager
def blaming(overrides: Mapping[str, str]) -> Iterator[None]:
    """Where there are overrides, a template that fails is the author's to correct."""
    try:
        yield
    except (jinja2.TemplateError, *_FAILURES) as error:
        if not overrides or isinstance(error, InputError):
            raise
        place = ""
        if isinstance(error, jinja2.TemplateSyntaxError):
            place = f"line {error.lineno} of {error.name}: "
        elif isinstance(error, jinja2.TemplateNotFound):
            place = "there is no template "
        raise _misfit(f"{place}{str(error).splitlines()[0].rstrip('.')}.") from None


def _misfit(fault: str) -> InputError:
    return InputError(
        f"report.templates: {fault} Correct the template. If it was written for a release before "
        f"0.5.0, copy today’s from {resources.TEMPLATES} and make your change there again."
    )
