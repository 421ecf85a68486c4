"""A Word file is a zip: unpacking one within bounds, and packing one with no trace of the time."""

import io
import zipfile
import zlib
from collections.abc import Mapping

from evalcore.study.files import UNPACKED_BYTES, UNPACKED_TIMES


def unpacked(content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            most = max(UNPACKED_BYTES, UNPACKED_TIMES * len(content))
            if sum(each.file_size for each in members) > most:
                raise ValueError(f"it unpacks to more than {most:,} bytes")
            if any(each.compress_type not in (0, zipfile.ZIP_DEFLATED) for each in members):
                raise ValueError("it is packed by a method other than store or deflate")
            if len({each.filename.lower() for each in members}) < len(members):
                raise ValueError("two of its parts have one name")
            # A member may be larger than it says.
            return {each.filename: archive.open(each).read(each.file_size) for each in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError):
        raise ValueError("it is damaged, or is another kind of file") from None


def packed(parts: Mapping[str, bytes], *, compress: bool) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name in sorted(parts):
            member = zipfile.ZipInfo(name, (1980, 1, 1, 0, 0, 0))
            member.create_system = 0
            if compress and not name.endswith(".png"):
                member.compress_type = zipfile.ZIP_DEFLATED
            archive.writestr(member, parts[name])
    return out.getvalue()
