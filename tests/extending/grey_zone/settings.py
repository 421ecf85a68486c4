from evalcore.study.fields import Model
from evalcore.study.schema import Settings, Study


class GreyZoneKeys(Model):
    grey_zone: tuple[float, float] | None = None


class GreyZoneSettings(Settings):
    keys = {Study: GreyZoneKeys}  # noqa: RUF012
    sections = {"limitations": ("grey_zone",)}  # noqa: RUF012


EXTENSION = GreyZoneSettings()
