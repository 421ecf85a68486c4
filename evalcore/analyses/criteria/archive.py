"""What `verify` and `diff` know of criteria."""

from collections.abc import Iterator

from evalcore.analyses.criteria.changes import CHANGES
from evalcore.archive.comparing.coherence import clears
from evalcore.archive.diff.naming import named
from evalcore.archive.extension import ArchiveExtension
from evalcore.document import numbers
from evalcore.results.queries import Results, figure_key, verdict_word

_ENDS = {"above": ("lower", 1), "below": ("upper", -1)}


class CriteriaArchive(ArchiveExtension):
    changes = CHANGES

    def contradictions(self, results: Results) -> Iterator[str]:
        primary = {figure_key(each): each for each in results.estimates if each["primary"]}
        ordered = results.criteria and results.design["acceptance"]["order"] == "fixed"
        missed = [each["number"] for each in results.criteria if not each["met"]]
        for verdict in results.criteria:
            name, (end, sign) = f"criterion {verdict['number']}", _ENDS[verdict["side"]]
            limit, own = verdict["limit"], verdict[end]
            stopped = results.failed or (ordered and any(n < verdict["number"] for n in missed))
            if verdict["tested"] == bool(stopped):
                yield f"{name}: whether it was tested does not follow from the other verdicts"
            if verdict["met"] != (verdict["tested"] and clears(limit, sign, verdict["bound"])):
                yield f"{name}: its verdict does not follow from its limit and goal"
            worse = verdict["worst_case"] and (own is None or not clears(limit, sign, own))
            if limit != own and not (worse and own is not None):
                yield f"{name}: its limit is not that of its interval"
            record = primary.get(figure_key(verdict), verdict)
            if (record["lower"], record["upper"]) != (verdict["lower"], verdict["upper"]):
                yield f"{name}: its interval is not the one among the estimates"

    def verdicts(self, results: Results) -> dict[str, str]:
        return {
            f"{named(each)}, {numbers.goal(each)}": verdict_word(each) for each in results.criteria
        }


EXTENSION = CriteriaArchive()
