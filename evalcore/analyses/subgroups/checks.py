"""A reference level that the data lack is refused at the gate, before anything is computed."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from evalcore.analyses.subgroups.references import named_reference
from evalcore.cases.dataset import Dataset
from evalcore.cases.groups import groups_of
from evalcore.hygiene.catalogue import Hygiene
from evalcore.study.schema import Study


class SubgroupHygiene(Hygiene):
    def facts(self, data: Dataset, study: Study, *, passed: bool) -> Mapping[str, Any]:
        # An analysis that takes the place of all others compares no levels.
        if not study.sole_analysis and any(each.reference is not None for each in study.subgroups):
            # Where hygiene fails, the test set may be at fault, and not the plan.
            among = [data.usable, data.analysed] if passed else [data.usable]
            for group in chain(*(groups_of(data, study, rows) for rows in among)):
                named_reference(group, study)
        return {}


EXTENSION = SubgroupHygiene()
