"""What the commands print of each criterion."""

from collections.abc import Iterator

from rich.text import Text

from evalcore.cli.extension import TerminalExtension
from evalcore.document import estimates
from evalcore.results.format1 import metric_name
from evalcore.results.records import Verdict
from evalcore.results.result import Result, verdict_word


class CriteriaTerminal(TerminalExtension):
    def verdicts(self, result: Result) -> Iterator[Text]:
        for verdict, _ in result.deciding:
            line = Text.assemble(
                (verdict_word(verdict), "green" if verdict.met else "bold red"),
                f" {verdict.number}: {_subject(verdict, result)}; {_limit_and_goal(verdict)}",
            )
            if verdict.prespecified is False:
                line.append(" ").append("Exploratory: not as frozen", "yellow")
            yield line
            if verdict.limit is None and verdict.record.note:
                yield Text(f"  {verdict.record.note}")

    def verdicts_in_brief(self, result: Result) -> Iterator[str]:
        for verdict, _ in result.deciding:
            exploratory = "; exploratory" if verdict.prespecified is False else ""
            yield (
                f"criterion {verdict.number}, {_subject(verdict, result)}: "
                f"{verdict_word(verdict)} ({_limit_and_goal(verdict)}{exploratory})"
            ).replace("\xa0", " ")


def _subject(verdict: Verdict, result: Result) -> str:
    who = " minus ".join(filter(None, [verdict.record.classifier, verdict.record.versus]))
    where = f", {verdict.record.group} {verdict.record.level}" if verdict.record.group else ""
    return f"{result.said(metric_name(verdict.record))} of {who}{where}"


def _limit_and_goal(verdict: Verdict) -> str:
    return f"limit {estimates.limit_in_full(verdict)}, goal {estimates.goal(verdict)}"


EXTENSION = CriteriaTerminal()
