"""What a command found, on standard output."""

import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from evalcore.analyses.audit.report.queries import MEASURES, AuditResults
from evalcore.document import numbers
from evalcore.errors import listed
from evalcore.pipeline.publishing import Published
from evalcore.report.procedures import TRAINING
from evalcore.results.queries import STATUS, Record, Results, verdict_word

if TYPE_CHECKING:
    from evalcore.cli.init import WrittenStudy

_PRIVATE = {
    "private/refit_failures.csv": "Some refits failed",
    "private/single_subjects.csv": "Figures of single subjects",
    "private/resampling_plan.csv": "Resampling plan",
}
_COLOURS = {"pass": "green", "fail": "bold red", "warn": "yellow", "waived": "yellow"}


def plain_console(file: Any) -> Console:
    """Markup is off, so that users' text stays text. A log file gets lines of any length."""
    width = None if file.isatty() else 10_000
    return Console(file=file, markup=False, emoji=False, highlight=False, width=width)


def show_outcome(outcome: Published, folder: Path) -> None:
    console, results = plain_console(sys.stdout), Results(outcome.results)
    console.print()
    console.print(_test_set(results))
    if results.audit:
        _show_lights(console, AuditResults(results))
    elif not results.failed:
        if results.classifiers or results.panels.modalities:
            console.print(_headline(results))
        _show_procedures(console, results)
        _show_verdicts(console, results)
    if changes := results.freeze and results.freeze["changes"]:
        keys = listed(dict.fromkeys(each["key"] for each in changes))
        console.print(f"The plan has changed since it was frozen, in {keys}.", style="yellow")
    skipped = [check for check in results.attention if check["status"] == "not_checked"]
    for check in results.attention:
        if check not in skipped:
            _show_check(console, check)
    if skipped:
        names = ", ".join(check["id"] for check in skipped)
        console.print(Text(STATUS["not_checked"], "dim"), f"{names}. The report says why.")
    if results.failed:
        console.print("Hygiene failed, so no performance figures were computed.", style="bold red")
    for problem in outcome.problems:
        print(problem, file=sys.stderr)
    console.print()
    private = [name for name in outcome.files if re.fullmatch(r"private/\w+\.csv", name)]
    if set(private) - _PRIVATE.keys():
        console.print(f"Rows at fault: {folder / 'private'}", soft_wrap=True)
    for name in sorted(_PRIVATE.keys() & private):
        console.print(f"{_PRIVATE[name]}: {folder / name}", soft_wrap=True)
    for name in ("report.html", "report.pdf"):
        if name in outcome.files:
            console.print(f"Report: {folder / name}", soft_wrap=True)


def show_checks(results: Results, rows: Mapping[str, Any]) -> None:
    console = plain_console(sys.stdout)
    console.print(_test_set(results))
    for check in results.checks:
        _show_check(console, check)
        lists = [check["id"], *(["unmatched"] if check["id"] == "missing_data" else [])]
        for found in (rows[name] for name in lists if name in rows):
            places = [f"{at.file} row {at.row}" for at in found.head(6).itertuples()]
            more = f" and {len(found) - len(places):,} more" if len(found) > len(places) else ""
            console.print(f"  See {', '.join(places)}{more}.")


def show_proposal(written: "WrittenStudy", study: Path) -> None:
    console, proposal = plain_console(sys.stdout), written.proposal
    console.print(f"Wrote {study}, with these proposals for you to check:", soft_wrap=True)
    roles = {"truth": proposal.truth} | proposal.roles
    for role, profile in roles.items():
        console.print(f"  {role}: {profile.name}")
    console.print(f"  classifiers: {', '.join(proposal.classifiers)}")
    if written.unsettled:
        console.print(Text("Still to settle", "yellow"), written.unsettled)
    # A name that starts with a dash would be read as an option.
    name = f"./{study}" if str(study).startswith("-") else str(study)
    console.print(f"Then: evalcore run {shlex.quote(name)}", soft_wrap=True)


def _test_set(results: Results) -> str:
    counts = results.flow["analysed"]
    if not results.flow["splits"]["test"]["rows"]:
        return "Test set: none"
    return (
        f"Test set: {numbers.sample(counts)}, {counts['positives']:,} positive and "
        f"{counts['negatives']:,} negative"
    )


def _headline(results: Results) -> Table:
    metrics = (
        ["sensitivity", "specificity"]
        if results.operating_points or results.panels.has_thresholds
        else []
    )
    table = Table(box=None, pad_edge=False, padding=(0, 1))
    level = numbers.level(results.design["level"])
    for heading in [
        "Classifier",
        f"AUC ({level} CI)",
        *(results.said(m.capitalize()) for m in metrics),
    ]:
        table.add_column(heading, overflow="fold")
    for name in (*results.panels.modalities, *results.classifiers):
        locked = name in results.classifiers
        source = results if locked else results.panels
        figures = [source.get(name, "auc")]
        for threshold in results.thresholds(name)[:1]:
            figures += [source.get(name, metric, threshold) for metric in metrics]
        cells = (numbers.inline(figure, fraction=False) for figure in figures if figure)
        panel = results.panels.design
        subset = f", {panel['cases']:,} cases" if panel.get("unread") else ""
        label = name if locked else f"{name} (readers{subset})"
        table.add_row(label, *(cell.replace(" to ", "-") for cell in cells))
    return table


def _show_lights(console: Console, audit: AuditResults) -> None:
    styles = {"green": "green", "grey": "dim", "amber": "yellow", "red": "bold red"}
    for light in audit.current:
        console.print(
            Text(f"{light['light'].capitalize():5}", styles[light["light"]]),
            f"{MEASURES[light['measure']]}, {light['period']}: {audit.reason(light)}",
        )
    if changes := audit.changes():
        console.print(changes)
    kinds = {each["kind"] for each in audit.faults if each["light"] == "red"}
    if "dead_feed" in kinds:
        console.print("Add the later periods or, to report on the past, set audit.as_of.")
    if kinds - {"dead_feed", "after_date", "baseline_changed"}:
        console.print("Correct those periods' data, or give each a reason in audit.waive.")
    for caution in audit.cautions():
        console.print(caution, style="yellow")
    if audit.baseline["changed_from"]:
        console.print(
            "The baseline has changed. If you meant that, set audit.baseline_sha256 to "
            f"{audit.baseline['sha256'][:12]}.",
            style="bold red",
        )


def _show_procedures(console: Console, results: Results) -> None:
    procedures = results.procedures
    for each in procedures.described:
        for metric in procedures.leading:
            if found := procedures.get(each["classifier"], metric):
                name, how = each["classifier"], TRAINING[metric].lower()
                console.print(f"Training of {name}: AUC {numbers.inline(found)} by {how}")


def _show_verdicts(console: Console, results: Results) -> None:
    for verdict in results.deciding:
        where = f", {verdict['group']} {verdict['level']}" if verdict["group"] else ""
        who = " minus ".join(filter(None, [verdict["classifier"], verdict["versus"]]))
        console.print(
            Text(verdict_word(verdict), "green" if verdict["met"] else "bold red"),
            f"{verdict['number']}: {results.said(verdict['metric'])} of {who}{where}; "
            f"limit {numbers.limit_in_full(verdict)}, goal {numbers.goal(verdict)}",
            *[Text("Exploratory: not as frozen", "yellow")] * (verdict["prespecified"] is False),
        )
        if verdict["limit"] is None and verdict["note"]:
            console.print(f"  {verdict['note']}")


def _show_check(console: Console, check: Record) -> None:
    status = Text(STATUS[check["status"]], _COLOURS.get(check["status"], "dim"))
    console.print(status, f"{check['id']}: {check['message']}")
    if check["status"] == "fail":
        console.print(f"  {check['remedy']}")
