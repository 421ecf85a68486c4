"""What the commands print of an audit's current lights."""

from collections.abc import Iterator

from rich.text import Text

from evalcore.analyses.audit.report.queries import MEASURES, AuditResults
from evalcore.cli.extension import TerminalExtension
from evalcore.results.queries import Results

_STYLES = {"green": "green", "grey": "dim", "amber": "yellow", "red": "bold red"}


class AuditTerminal(TerminalExtension):
    def verdicts(self, results: Results) -> Iterator[Text]:
        if not results.audit:
            return
        audit = AuditResults(results)
        for light in audit.current:
            yield Text.assemble(
                (f"{light['light'].capitalize():5}", _STYLES[light["light"]]),
                f" {MEASURES[light['measure']]}, {light['period']}: {audit.reason(light)}",
            )
        if changes := audit.changes():
            yield Text(changes)
        kinds = {each["kind"] for each in audit.faults if each["light"] == "red"}
        if "dead_feed" in kinds:
            yield Text("Add the later periods or, to report on the past, set audit.as_of.")
        if kinds - {"dead_feed", "after_date", "baseline_changed"}:
            yield Text("Correct those periods' data, or give each a reason in audit.waive.")
        for caution in audit.cautions():
            yield Text(caution, "yellow")
        if audit.baseline["changed_from"]:
            yield Text(
                "The baseline has changed. If you meant that, set audit.baseline_sha256 to "
                f"{audit.baseline['sha256'][:12]}.",
                "bold red",
            )

    def verdicts_in_brief(self, results: Results) -> Iterator[str]:
        for light in results.audit["current"] if results.audit else ():
            yield f"{MEASURES[light['measure']]}, {light['period']}: {light['light'].capitalize()}"


EXTENSION = AuditTerminal()
