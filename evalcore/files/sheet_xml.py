"""What a workbook's XML shows and its reader does not: how large a sheet is, and its formulas.

The reader sets memory aside for a sheet's whole rectangle, and gives a formula that nothing has
calculated as a blank or as 0.
"""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from xml.etree import ElementTree as ET

_PREFIX = rb"(?:\w+:)?"
_CELL = rb"<" + _PREFIX + rb"c\s"
_PLACE = rb"""(?:[^>]*?\s)??r\s*=\s*["']([A-Za-z]+)(\d+)["']"""
_FILLED = re.compile(_CELL + _PLACE + rb"[^>]*+(?<!/)>(?!</)")
_UNPLACED = re.compile(rb"<" + _PREFIX + rb"c(?! r=)(?![^>]*\sr\s*=)[\s>/]")
_ROW_OR_CELL = re.compile(rb"<" + _PREFIX + rb"(row|c)(?=[\s>/])([^>]*)>")
_VALUE = rb"\s*(?:<" + _PREFIX + rb"v(?:\s[^>]*)?>([^<]*))?"
_FORMULA = re.compile(
    rb"(" + _CELL + _PLACE + rb"[^>]*+>)\s*<" + _PREFIX + rb"f\b([^>]*+)>(?:(?<=/>)|[^<]*+</[^>]*>)"
    rb"(\s*<" + _PREFIX + rb"(?:v|is)\b)?(?:[^>]*+>([^<]*))?"
)
_SHARED = re.compile(_CELL + rb"""[^>]*?\bt=["']s["'][^>]*+>""" + _VALUE)
_CHUNK = 2**22


@cache
def column_number(letters: bytes) -> int:
    """From 0, for A."""
    return sum((byte - 64) * 26**at for at, byte in enumerate(letters.upper()[:-9:-1])) - 1


def column_letters(number: int) -> str:
    before, last = divmod(number, 26)
    return (column_letters(before - 1) if before else "") + chr(65 + last)


@dataclass(frozen=True)
class Extent:
    rows: int
    columns: int
    filled: int


class Package:
    """The parts of an xlsx archive. A missing or malformed one raises KeyError or SyntaxError."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        targets = self._targets("").values()
        book = next((path for kind, path in targets if kind == "officeDocument"), "")
        self._book = ET.fromstring(self._read(book))
        self._parts = self._targets(book)

    def _read(self, path: str) -> bytes:
        return self._archive.read(self._members[path.lower()])

    def _targets(self, path: str) -> dict[str, tuple[str, str]]:
        """By identifier, the kind and path of each part that one refers to."""
        folder, name = posixpath.split(path)
        links = ET.fromstring(self._read(posixpath.join(folder, "_rels", f"{name}.rels")))
        return {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in links
        }

    def _setting(self, element: str, key: str) -> str | None:
        found = self._book.find(f"{{*}}{element}")
        return None if found is None else found.get(key)

    @cached_property
    def awaits_calculation(self) -> bool:
        """Whether it was last saved by a library, which leaves formulas to the next program."""
        return (
            self._setting("calcPr", "fullCalcOnLoad") in ("1", "true")
            or self._setting("calcPr", "calcOnSave") in ("0", "false")
            or not (self._setting("calcPr", "calcId") or self._setting("fileVersion", "appName"))
        )

    @cached_property
    def may_keep_placeholders(self) -> bool:
        """LibreOffice saves a library's zeros again, unless it is told to recalculate."""
        return self.awaits_calculation or self._setting("fileVersion", "appName") == "Calc"

    @cached_property
    def text_lengths(self) -> list[int]:
        """The size of each text that cells share by its number."""
        paths = [path for kind, path in self._parts.values() if kind == "sharedStrings"]
        content = b"".join(self._read(path) for path in paths if path.lower() in self._members)
        return list(map(len, re.split(rb"<" + _PREFIX + rb"si\b", content)[1:]))

    def sheet(self, name: str) -> "SheetXml":
        return SheetXml(self, _placed(self._read(self._parts[self._sheets[name]][1])))

    @cached_property
    def _sheets(self) -> dict[str, str]:
        return {
            sheet.attrib["name"]: link
            for sheet in self._book.iterfind("{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id")
        }


def _placed(xml: bytes) -> bytes:
    """A cell need not name its place: it then follows the one before it. Here each is named."""
    row, column = 0, -1

    def place(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        given = re.search(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)""", tag[2])
        if tag[1] == b"row":
            row, column = int(given[2]) if given else row + 1, -1
            return tag[0]
        column = column_number(given[1]) if given else column + 1
        return tag[0] if given else f'<c r="{column_letters(column)}{row}"'.encode() + tag[2] + b">"

    return _ROW_OR_CELL.sub(place, xml) if _UNPLACED.search(xml) else xml


@dataclass(frozen=True)
class SheetXml:
    package: Package
    xml: bytes

    def extent(self) -> Extent:
        """From A1 to the last row and column in which a cell holds anything."""
        rows = columns = filled = start = 0
        while start < len(self.xml):
            end = self.xml.find(b"row>", start + _CHUNK) + 1 or len(self.xml)
            if cells := _FILLED.findall(self.xml, start, end):
                rows = max(rows, *map(int, {row for _, row in cells}))
                columns = max(columns, 1 + max(map(column_number, {name for name, _ in cells})))
            filled, start = filled + len(cells), end
        return Extent(rows, columns, filled)

    def text_size(self) -> int:
        """The bytes of shared text, once each cell has its own copy."""
        lengths = self.package.text_lengths
        # Short texts take no more room than the cells that point at them.
        if max(lengths, default=0) < 200:
            return 0
        numbers = (int(cell[1]) for cell in _SHARED.finditer(self.xml) if cell[1])
        return sum(lengths[number] for number in numbers if number < len(lengths))

    def uncalculated(self, columns: Collection[int], below: int) -> dict[int, list[int]]:
        """For some columns, the rows below a header whose formula has no result of its own.

        A library's placeholder is 0. It is taken as a result only beside other whole results in
        its column, as among labels, which show that the library was given them.
        """
        results: dict[int, list[tuple[int, bytes | None]]] = defaultdict(list)
        for column, row, value in self._formulas(columns):
            if row > below:
                results[column].append((row, value))
        found = {}
        for column, cells in results.items():
            given = {value for _, value in cells if value} - {b"0"}
            fractions = any(re.fullmatch(rb"-?\d*\.\d+([eE].*)?", value) for value in given)
            doubted = (
                self.package.awaits_calculation and fractions
                if given
                else self.package.may_keep_placeholders
            )
            if rows := [row for row, v in cells if v is None or (doubted and v == b"0")]:
                found[column] = rows
        return found

    def _formulas(self, columns: Collection[int]) -> Iterator[tuple[int, int, bytes | None]]:
        """The column, row and saved result of each. An array's is that of its first cell."""
        if b"<f" not in self.xml and b":f" not in self.xml:
            return
        for cell in _FORMULA.finditer(self.xml):
            tag, letters, row, keys, saved, value = cell.groups()
            # A result that is empty text says so in the cell's type.
            is_text = re.search(rb"""\st=["'](str|inlineStr)""", tag) if not value else None
            result = (value or b"").strip() if saved and (value or is_text) else None
            result = b"0" if result == b"0.0" else result
            first = last = column_number(letters)
            if b"array" in keys and (end := re.search(rb"""ref=["']\w+:([A-Z]+)""", keys)):
                last = column_number(end[1])
            spanned = (first,) if first == last else columns
            for column in spanned:
                if first <= column <= last and column in columns:
                    yield column, int(row), result
