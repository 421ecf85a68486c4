from evalcore.cases.labels import EXCLUDED, true_labels
from evalcore.cases.outcome import Outcome


class SeveralClasses(Outcome):
    def applies(self, study):
        return bool(study.truth.classes)

    def strata(self, study):
        return study.truth.classes

    def read_truth(self, columns, study, merging):
        declared = {code: [name] for code, name in enumerate(study.truth.classes)}
        words, classes = true_labels(columns, declared | {EXCLUDED: study.truth.exclude}, merging)
        return classes.codes(words, "List it under truth.classes."), classes


EXTENSION = SeveralClasses()
