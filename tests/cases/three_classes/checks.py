from evalcore.hygiene.catalogue import Definition, Hygiene
from evalcore.hygiene.finding import Finding


def every_class(evidence):
    data, names = evidence.data, evidence.study.truth.classes
    lacking = len(names) - len(set(data.strata[data.analysed]))
    return Finding("fail" if lacking else "pass", f"The test set lacks {lacking} classes.")


class ClassHygiene(Hygiene):
    def revise(self, catalogue, study):
        if study.truth.classes:
            check = Definition("Every class", every_class, "Each is judged.", "Add cases.")
            catalogue.gate.add("every_class", check, before="missing_data")


EXTENSION = ClassHygiene()
