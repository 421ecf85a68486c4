"""What `verify` knows of subgroups."""

from evalcore.analyses.subgroups.changes import CHANGES
from evalcore.archive.extension import ArchiveExtension


class SubgroupsArchive(ArchiveExtension):
    changes = CHANGES


EXTENSION = SubgroupsArchive()
