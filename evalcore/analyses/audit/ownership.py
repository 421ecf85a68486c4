"""Which stored records are an audit's."""

from evalcore.results.format1 import Json, RecordOwner
from evalcore.results.records import Record


class _Owner(RecordOwner):
    analysis = "audit"

    def owns(self, record: Record, design: Json) -> bool:
        return record.period is not None


EXTENSION = _Owner()
