"""From a plan's files to the canonical tables."""

import pandas as pd

from evalcore.cases import ingest as canonical
from evalcore.cases.dataset import Dataset
from evalcore.cases.parts import read_parts, read_rerun
from evalcore.pipeline.locked import development_of, locked
from evalcore.pipeline.plan import Plan


def read_data(plan: Plan) -> tuple[Dataset, pd.DataFrame]:
    """The data, and the file and row from which each case came."""
    if not (plan.lock and (facts := plan.locked_from)):
        data, traced = canonical.ingest(read_parts(plan.tables, plan.study), plan.study)
        return data, traced()
    data, traced = canonical.ingest(*read_rerun(plan.tables, plan.study))
    count = len(data.cases)
    data, places = locked(data, facts, development_of(plan.lock, plan.study_file))
    origins = traced().astype({"file": "str", "row": "Int64"})
    ordered = origins[:count].reindex(places).fillna({"file": "the earlier result"})
    return data, pd.concat([ordered, origins[count:]], ignore_index=True)
