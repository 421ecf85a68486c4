"""The ways in which programs write one number, where that number is an identifier."""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import partial

_PROBES = 2000
_FORMATS = (
    *(f".{digits}{kind}" for digits in range(1, 19) for kind in "feE"),
    *("e", "E", ",.0f", ",.1f", ",.2f"),
)


def written_out(spelling: str) -> str:
    """`1e3` as `1000`. `1.23E+11` stays, since its last digits were rounded away."""
    number = Decimal(spelling.replace(",", "."))
    digits = len(number.normalize().as_tuple().digits)
    lacking = int(number.as_tuple().exponent)
    # R writes 1.2e+07 where that is exact and shorter. A spreadsheet writes E, and rounds.
    if digits > 1 and lacking > 2 and ("E" in spelling or number.adjusted() > 10):
        return spelling
    whole, _, fraction = f"{number:f}".partition(".")
    return f"{whole}.{fraction.rstrip('0')}".rstrip(".")


def other_spellings(identifiers: Iterable[str], known: Callable[[str], bool]) -> set[str]:
    """The numbers among some identifiers, in each other format in which any of them is `known`.

    A ledger of 0.3.0 or before holds the digest of `1000.00` where the file said so. A file has one
    format for a column, so a few numbers show which to try on all.
    """
    numbers = [each for each in identifiers if re.fullmatch(r"-?\d{1,40}(\.\d{1,18})?", each)]
    probes = numbers[:: len(numbers) // _PROBES + 1]
    used = [spell for spell in _spellers() if any(map(known, filter(None, map(spell, probes))))]
    return {other for spell in used for other in map(spell, numbers) if other}


def _spellers() -> Iterator[Callable[[str], str | None]]:
    for form in _FORMATS:
        yield partial(_spelt, form, ".", True)
    for form in (".1f", ".2f", ".3f", ".4f", ".2E"):
        yield partial(_spelt, form, ",", True)
    for form in ("e", "E", ".1e", ".1E"):
        yield partial(_spelt, form, ".", False)


def _spelt(form: str, mark: str, signed: bool, number: str) -> str | None:
    """None if the format would change the number, or leave it as it is."""
    value = Decimal(number)
    text = format(value.normalize(), form)
    if Decimal(text.replace(",", "")) != value or re.match(r"-?0\d", number):
        return None
    text = re.sub(r"\+(\d+)$", lambda power: f"+{power[1]:0>2}" if signed else power[1], text)
    text = text.replace(".", mark)
    return None if text == number else text
