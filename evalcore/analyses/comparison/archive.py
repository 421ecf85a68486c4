"""What `verify` and `diff` know of the comparisons of classifiers."""

from collections.abc import Iterator

from evalcore.analyses.comparison.changes import CHANGES
from evalcore.archive.comparing.coherence import clears
from evalcore.archive.diff.naming import named
from evalcore.archive.extension import ArchiveExtension
from evalcore.inference import catalogue
from evalcore.results.queries import Results, figure_key


class ComparisonArchive(ArchiveExtension):
    changes = CHANGES

    def contradictions(self, results: Results) -> Iterator[str]:
        worst = {
            figure_key(each | {"metric": each["metric"].removesuffix("_worst_case")}): each
            for each in results.estimates
            if each["primary"] and each["metric"].endswith("_worst_case")
        }
        for record in results.estimates:
            if record.get("superior") is None:
                continue
            sign = catalogue.metric(record["metric"]).better
            end = "lower" if sign > 0 else "upper"
            limits = record[end], worst.get(figure_key(record), record)[end]
            goals = {"superior": 0, "non_inferior": record["margin"]}
            for verdict, margin in goals.items():
                due = (
                    None if margin is None else all(clears(x, sign, -sign * margin) for x in limits)
                )
                if sign and record[verdict] != due:
                    name = f"{record['metric']} of {record['classifier']} minus {record['versus']}"
                    yield f"{name}: `{verdict}` does not follow from its limit"

    def verdicts(self, results: Results) -> dict[str, str]:
        return {
            f"Non-inferiority, {named(each)}": "Shown" if each["non_inferior"] else "Not shown"
            for each in results.margins
        }


EXTENSION = ComparisonArchive()
