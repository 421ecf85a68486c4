from evalcore.study.fields import Lines, Model
from evalcore.study.schema import Settings, Truth


class ClassKeys(Model):
    classes: Lines | None = None


class ClassSettings(Settings):
    keys = {Truth: ClassKeys}  # noqa: RUF012


EXTENSION = ClassSettings()
