"""A new metric as a developer would add it: one function, and one entry in the catalogue."""

from evalcore.inference.metric import PERCENT
from evalcore.inference.score_intervals import proportion
from evalcore.outcomes.binary.binary_metric import BinaryMetric


def alert_rate(table):
    everyone = table.sample.everyone
    return proportion(everyone.mean(table.called), table.called, everyone)


ENTRY = BinaryMetric(
    name="alert_rate",
    label="Alert rate",
    notation=PERCENT,
    better=-1,
    compared=True,
    basis="table",
    methods={"wilson": alert_rate},
    prevalent=True,
)
