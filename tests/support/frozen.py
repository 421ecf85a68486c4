"""A study that is frozen before its data, and changes to those data."""

import numpy as np
import pandas as pd

from evalcore.history.freeze import freeze
from tests.support.direct import run_directly
from tests.support.studies import plan, write_study

SIZE = 60
RANDOM = np.random.default_rng(1)
FRAME = pd.DataFrame({"id": [f"MRN-{n}" for n in range(SIZE)], "y": np.arange(SIZE) % 2})
FRAME = FRAME.assign(s=RANDOM.normal(FRAME.y).round(6), sex=RANDOM.choice(["f", "m"], SIZE))
KEYS = plan(
    columns={"case": "id"},
    subgroups=["sex"],
    criteria=[{"metric": "auc", "above": 0.95}],
    intervals={"replicates": 100},
)


def edited(frame, column, rows, value):
    frame = frame.copy()
    frame.loc[rows, column] = value
    return frame


# Two each way, so that the number of positives does not show it.
RELABELLED = edited(FRAME, "y", [0, 1, 2, 3], [1, 0, 1, 0])


def frozen_and_run(home, frame=FRAME, keys=KEYS):
    freeze(write_study(home, None, keys))
    run_directly(write_study(home, frame, keys), pages=False)
    return home


AUDIT = plan(profile="audit", audit={}, columns={"case": "id", "period": "quarter"})
QUARTERS = pd.concat([FRAME.assign(quarter=f"2025Q{n}") for n in (1, 2, 3)], ignore_index=True)
