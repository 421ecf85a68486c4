"""What the commands print of each criterion."""

from collections.abc import Iterator

from rich.text import Text

from evalcore.cli.extension import TerminalExtension
from evalcore.document import numbers
from evalcore.results.queries import Record, Results, verdict_word


class CriteriaTerminal(TerminalExtension):
    def verdicts(self, results: Results) -> Iterator[Text]:
        for verdict in results.deciding:
            line = Text.assemble(
                (verdict_word(verdict), "green" if verdict["met"] else "bold red"),
                f" {verdict['number']}: {_subject(verdict, results)}; {_limit_and_goal(verdict)}",
            )
            if verdict["prespecified"] is False:
                line.append(" ").append("Exploratory: not as frozen", "yellow")
            yield line
            if verdict["limit"] is None and verdict["note"]:
                yield Text(f"  {verdict['note']}")

    def verdicts_in_brief(self, results: Results) -> Iterator[str]:
        for verdict in results.deciding:
            exploratory = "; exploratory" if verdict["prespecified"] is False else ""
            yield (
                f"criterion {verdict['number']}, {_subject(verdict, results)}: "
                f"{verdict_word(verdict)} ({_limit_and_goal(verdict)}{exploratory})"
            ).replace("\xa0", " ")


def _subject(verdict: Record, results: Results) -> str:
    who = " minus ".join(filter(None, [verdict["classifier"], verdict["versus"]]))
    where = f", {verdict['group']} {verdict['level']}" if verdict["group"] else ""
    return f"{results.said(verdict['metric'])} of {who}{where}"


def _limit_and_goal(verdict: Record) -> str:
    return f"limit {numbers.limit_in_full(verdict)}, goal {numbers.goal(verdict)}"


EXTENSION = CriteriaTerminal()
