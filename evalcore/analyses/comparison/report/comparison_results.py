"""Looking up the differences between locked classifiers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from evalcore.analyses.comparison.layout import Dominance
from evalcore.outcomes.binary.report.binary_results import BinaryResults
from evalcore.results.records import Record, Scenario
from evalcore.results.result import Result

#: A report shows the pairs of up to twelve classifiers. The rest are left to the CSV table.
MOST_PAIRS = 66


class ComparisonResults:
    def __init__(self, result: Result) -> None:
        records = result.view(BinaryResults).records
        primary = [r for r in records if r.contrast == "classifiers" and r.primary]
        #: The differences in AUC.
        self.pairs = [r for r in primary if r.metric == "auc" and not r.scenario]
        #: The differences that the plan gave a margin of non-inferiority.
        self.margins = [r for r in primary if r.non_inferior is not None]
        self.all_equal = next((r for r in records if r.contrast == "all_equal"), None)
        self.dominance: list[Dominance] = result.content.get("dominance", [])
        self._primary: dict[Hashable, list[Record]] = defaultdict(list)
        for r in primary:
            self._primary[r.classifier, r.versus, r.metric, r.scenario].append(r)

    def differences(
        self, pair: Record, metrics: Iterable[str], scenario: Scenario | None = None
    ) -> list[Record]:
        """The primary records of a pair of classifiers on some metrics."""
        who = pair.classifier, pair.versus
        return [record for metric in metrics for record in self._primary[*who, metric, scenario]]
