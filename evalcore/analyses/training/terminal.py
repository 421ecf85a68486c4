"""What a run prints of each training procedure."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from evalcore.cli.extension import TerminalExtension
from evalcore.document import numbers
from evalcore.report.procedures import TRAINING
from evalcore.results.queries import Results


class TrainingTerminal(TerminalExtension):
    private_files: Mapping[str, str] = {
        "private/refit_failures.csv": "Some refits failed",
        "private/resampling_plan.csv": "Resampling plan",
    }

    def figures(self, results: Results) -> Iterator[Text]:
        procedures = results.procedures
        for each in procedures.described:
            for metric in procedures.leading:
                if found := procedures.get(each["classifier"], metric):
                    name, how = each["classifier"], TRAINING[metric].lower()
                    yield Text(f"Training of {name}: AUC {numbers.inline(found)} by {how}")


EXTENSION = TrainingTerminal()
