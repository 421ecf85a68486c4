import numpy as np

from evalcore.cases.labels import EXCLUDED, Words, true_labels
from evalcore.cases.outcome import Outcome

_REMEDY = "List it under truth.grades."


class Grades(Outcome):
    def strata(self, study):
        return study.truth.grades

    def read_truth(self, columns, study, merging):
        declared = {code: [name] for code, name in enumerate(study.truth.grades)}
        words, classes = true_labels(columns, declared | {EXCLUDED: study.truth.exclude}, merging)
        return classes.codes(words, _REMEDY), classes

    def read_scores(self, stack, classifier, classes, study, merging):
        calls = classes.codes(Words(stack(classifier.score)), _REMEDY)
        return np.where(calls < 0, np.nan, calls)


EXTENSION = Grades()
