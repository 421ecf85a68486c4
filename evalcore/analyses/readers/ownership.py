"""Which stored records are those of a panel of readers."""

from evalcore.results.format1 import Json, RecordOwner
from evalcore.results.records import Record


class _Owner(RecordOwner):
    analysis = "readers"

    def owns(self, record: Record, design: Json) -> bool:
        modalities = (design.get("readers") or {}).get("modalities", ())
        return record.method in ("orh", "orh_guarded") or record.classifier in modalities


EXTENSION = _Owner()
