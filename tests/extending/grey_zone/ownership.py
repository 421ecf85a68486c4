from evalcore.results.format1 import RecordOwner


class GreyZoneOwner(RecordOwner):
    analysis = "grey_zone"

    def owns(self, record, design):
        return record.metric == "grey_share"


EXTENSION = GreyZoneOwner()
