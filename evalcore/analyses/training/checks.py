"""Hygiene where a training procedure is evaluated, which needs no test set."""

from dataclasses import replace

from evalcore.analyses.training.settings import settings_of
from evalcore.hygiene.catalogue import Catalogue, Hygiene, Run
from evalcore.hygiene.finding import Evidence, Finding, Performance
from evalcore.outcomes.binary.performance_checks import NO_AUC, areas_of
from evalcore.study.schema import Study


class TrainingHygiene(Hygiene):
    def revise(self, catalogue: Catalogue, study: Study) -> None:
        if settings_of(study):
            catalogue.gate.wrap("class_counts", _if_tested)
            catalogue.after_gate.wrap("direction", _on_new_cases)
            catalogue.after_gate.wrap("too_good", _on_new_cases)


def _if_tested(usual: Run[Evidence], evidence: Evidence) -> Finding:
    if evidence.data.in_test.any():
        return usual(evidence)
    message = "There is no test split, so no model is evaluated: only its training procedure."
    return Finding("not_checked", message, needs="test rows")


def _on_new_cases(usual: Run[Performance], performance: Performance) -> Finding:
    """Without a test set, the AUC on the cases that refits left out stands for its AUC."""
    if areas_of(performance):
        return usual(performance)
    for metric in ("auc_cross_validation", "auc_out_of_bag"):
        own = (r for r in performance.estimates if r.metric == metric and r.split == "train")
        as_tested = [replace(record, metric="auc", split=None) for record in own]
        if areas_of(left_out := replace(performance, estimates=as_tested)):
            return usual(left_out)
    return NO_AUC


EXTENSION = TrainingHygiene()
