"""The report as one HTML file that needs no network and no script."""

from typing import Any, get_args

import jinja2

from evalcore.analyses.audit.report.queries import MEASURES, AuditResults
from evalcore.document import numbers
from evalcore.document.authored import Authored
from evalcore.document.templates import page_environment
from evalcore.errors import InputError
from evalcore.outcomes.binary.metrics import METRICS
from evalcore.report import guidance, labels, references, sections, summary
from evalcore.report.plan_text import plan_text
from evalcore.report.procedures import COMPONENTS, TRAINING
from evalcore.results.queries import STATUS, Results, verdict_word
from evalcore.study.options import TOO_SMALL, Compared
from evalcore.study.schema import Study

_MONTHS = "January February March April May June July August September October November December"


def render_html(
    results: Results,
    study: Study,
    provenance: dict[str, Any],
    panels: dict[str, list[dict[str, Any]]],
    authored: Authored,
) -> str:
    environment = page_environment(authored.templates)
    environment.filters |= {
        "verdict_word": verdict_word,
        "p_value": lambda p: numbers.p_value(p, results.design["level"]),
        "p_phrase": lambda p: numbers.p_phrase(p, results.design["level"]),
        "measure": lambda record: results.said(labels.measure(record)),
        "tuning_rule": lambda tuned: results.said(labels.tuning_rule(tuned)),
        "said": lambda text: type(text)(results.said(text)),
        "rule": lambda cut, name, whole=False: numbers.rule(
            cut,
            study.classifiers[name].direction,
            whole=whole or cut in study.classifiers[name].threshold,
            ratings=study.classifiers[name].ratings,
        ),
    }
    date, shown = study.date, sections.sections(results, study, authored.text)
    environment.globals |= {
        "results": results,
        "audit": AuditResults(results) if results.audit else None,
        "MEASURES": MEASURES,
        "study": study,
        "provenance": provenance,
        "panels": panels,
        "authored": authored,
        "sections": shown,
        "numbering": sections.numbering(shown),
        "topics": guidance.topics(study, authored.text),
        "checklist": guidance.checklist(results, study, shown, authored.text),
        "draft": bool(study.submission and study.submission.status == "draft"),
        "SLOTS": guidance.SLOTS,
        "half_alpha": numbers.level((1 - results.design["level"]) / 2),
        "sentences": [] if results.audit else summary.sentences(results, study.truth.positive),
        "date": date and f"{date.day} {_MONTHS.split()[date.month - 1]} {date.year}",
        "level": numbers.level(results.design["level"]),
        "alpha": numbers.level(1 - results.design["level"]),
        "used": {record["method"] for record in results.estimates},
        "plan_text": plan_text(provenance),
        "METRICS": METRICS,
        "COMPARED": get_args(Compared),
        "TOO_SMALL": TOO_SMALL,
        "METHODS": labels.METHODS,
        "PAPERS": references.PAPERS,
        "STATUS": STATUS,
        "TRAINING": TRAINING,
        "COMPONENTS": COMPONENTS,
    }
    try:
        return environment.get_template("report.html").render()
    except (jinja2.TemplateError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        if not authored.templates:
            raise
        line = (
            f", line {error.lineno} of {error.name}"
            if isinstance(error, jinja2.TemplateSyntaxError)
            else ""
        )
        raise InputError(f"report.templates{line}: {error}. Correct the template.") from None
