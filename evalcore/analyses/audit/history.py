"""What may change in an audit's plan once it is frozen."""

from evalcore.history.extension import HistoryExtension, Json


class AuditHistory(HistoryExtension):
    narrow = ("audit.waive",)

    def compared_as(self, plan: Json) -> Json:
        if not (audit := plan["audit"]):
            return {}
        return {
            # The day of an audit moves on with its periods.
            "audit": audit | {"as_of": None, "waive": None},
            "audit.waive": sorted(audit["waive"]),
        }


EXTENSION = AuditHistory()
