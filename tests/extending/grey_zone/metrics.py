from evalcore.inference.metric import PERCENT, Metric, MetricGroup, by_name

METRICS = by_name(Metric(name="grey_share", label="In the grey zone", notation=PERCENT, better=-1))

EXTENSION = MetricGroup(METRICS)
