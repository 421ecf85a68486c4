"""What trainers and refits add to a report."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from evalcore.analyses.training.report import section
from evalcore.analyses.training.report.training_results import TrainingResults, label
from evalcore.analyses.training.settings import classifiers_of, settings_of
from evalcore.report.extension import (
    Context,
    DataTable,
    Facts,
    ListedFile,
    Passage,
    ReportExtension,
    SectionPlan,
    Values,
)
from evalcore.report.sections.summary import counted_facts
from evalcore.results.records import Record
from evalcore.results.result import Result
from evalcore.study.schema import Study

_MOST_NAMED = 3


class _TrainingReport(ReportExtension):
    def facts(self, context: Context, facts: Facts) -> Facts:
        """Without a test split, page one counts the training cases."""
        splits = context.result.flow["splits"]
        if splits["test"]["rows"] or not settings_of(context.study):
            return facts
        own = counted_facts(context.result, "Training cases", splits["train"])
        return own | {k: v for k, v in facts.items() if k not in (*own, "Test cases", "Excluded")}

    def sections(self, context: Context) -> Iterator[SectionPlan]:
        if settings_of(context.study):
            title, answers = "Error from training", {"discrimination": ""}
            yield SectionPlan("training", title, 600, section.build, stands_in_for=answers)

    def passages(self, context: Context, place: str, about: Any) -> Iterator[Passage]:
        result, settings = context.result, settings_of(context.study)
        described = result.view(TrainingResults).described
        match place:
            case "source of scores" if classifiers_of(context.study)[about].fitted:
                published = context.provenance["plan"]["classifiers"][about]
                yield Passage("training/source.html", published)
            case "sentences" if described:
                yield Passage("training/summary.html", _summary(result), 100)
            case "retraining" | "test split only" | "wider intervals" if settings:
                yield Passage("training/exceptions.html", {"place": place})
            case "methods" if described:
                values = {
                    "training": settings,
                    "leave_out": described[0]["leave_out"],
                    "has_test_set": section.has_test_set(result),
                }
                yield Passage("training/methods.html", values, 70)

    def plots(self, result: Result, study: Study) -> Mapping[str, Iterable[Any]]:
        from evalcore.analyses.training.report.plots import learning_curves

        return {"learning-curves": learning_curves(result.view(TrainingResults))}

    def files(self, context: Context) -> Iterator[ListedFile]:
        for file in context.provenance.get("code", {}).get("files", []):
            yield ListedFile(f"Trainer: {file['name']}", file["sha256"], file["size"], "data")

    def table_of(self, record: Record) -> str | None:
        return "training" if record.analysis == "training" else None

    def data_tables(self, result: Result) -> Iterator[DataTable]:
        described = result.view(TrainingResults).described
        failures = (
            {"classifier": d["classifier"], **row} for d in described for row in d["failures"]
        )
        yield DataTable("refit_failures", failures, 50)
        features = (
            {"classifier": each["classifier"], **row, "refits": selection["refits"]}
            for each in described
            if (selection := each["selection"])
            for row in selection["features"]
        )
        yield DataTable("feature_selection", features, 50)


def _summary(result: Result) -> Values:
    """Beside a locked model, page one gives no figure of the procedure: only that refits failed."""
    training = result.view(TrainingResults)
    named = [] if result.flow["analysed"]["rows"] else training.described[:_MOST_NAMED]
    leading = (record for each in named for record in training.leading(each["classifier"])[:1])
    return {
        "areas": [(record, label(record)) for record in leading],
        "failures": sum(len(each["failures"]) for each in training.described),
    }


EXTENSION = _TrainingReport()
