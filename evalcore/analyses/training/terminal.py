"""What a run prints of each training procedure."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from evalcore.analyses.training.report.training_results import TrainingResults, label
from evalcore.cli.extension import TerminalExtension
from evalcore.document import estimates
from evalcore.results.result import Result


class TrainingTerminal(TerminalExtension):
    private_files: Mapping[str, str] = {
        "private/refit_failures.csv": "Some refits failed",
        "private/resampling_plan.csv": "Resampling plan",
    }

    def figures(self, result: Result) -> Iterator[Text]:
        training = result.view(TrainingResults)
        for name in (each["classifier"] for each in training.described):
            for record in training.leading(name):
                how = label(record).lower()
                yield Text(f"Training of {name}: AUC {estimates.inline(record)} by {how}")


EXTENSION = TrainingTerminal()
