"""The keys that only this analysis reads. `subgroups` itself also serves hygiene and the counts."""

from evalcore.study.schema import Settings


class SubgroupSettings(Settings):
    reads = ("subgroups.*.reference", "intersections")


EXTENSION = SubgroupSettings()
