"""The font files that plots are drawn with and tables are measured with."""

from importlib.util import find_spec
from pathlib import Path

from evalcore import resources


def liberation_sans(*, bold: bool) -> Path:
    return resources.FONTS / f"LiberationSans-{'Bold' if bold else 'Regular'}.ttf"


def dejavu_sans(*, bold: bool) -> Path:
    """Matplotlib's copy, found without the cost of importing Matplotlib."""
    found = find_spec("matplotlib")
    assert found and found.origin
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return Path(found.origin).parent / "mpl-data" / "fonts" / "ttf" / name
