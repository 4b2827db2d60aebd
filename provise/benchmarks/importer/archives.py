"""Unpack a zip file that nobody has vouched for."""

import shutil
import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from provise.core.errors import InputError, within

MAX_ARCHIVE_BYTES = 100 * 10**9
MAX_ARCHIVE_FILES = 1_000_000
MAX_EXPANSION = 200  # Photos shrink by a few percent and text about tenfold; a bomb, thousandfold.
_HARMLESS_BYTES = 100 * 10**6  # Below this, any expansion is allowed.
_UTF8_NAMES = 0x800


def unpack(archive: Path, folder: Path) -> None:
    """`extractall` keeps every entry inside the folder, and writes a link as a plain file."""
    try:
        with within(archive), ZipFile(archive) as opened:
            entries = opened.infolist()
            size = sum(entry.file_size for entry in entries)
            _check_size(size, len(entries), archive.stat().st_size, shutil.disk_usage(folder).free)
            for entry in entries:
                entry.filename = _name(entry)
            opened.extractall(folder, entries)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise InputError(
            f"{archive} cannot be unpacked ({error!s:.200}). Download it again, or unpack it "
            "yourself and name the folder."
        ) from None


def _name(entry: ZipInfo) -> str:
    name = entry.filename.replace("\\", "/")
    if not entry.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return name


def _check_size(size: int, files: int, packed: int, free: int) -> None:
    limits = {
        f"over {MAX_ARCHIVE_FILES:,} files": files > MAX_ARCHIVE_FILES,
        f"over {MAX_ARCHIVE_BYTES:,} bytes": size > MAX_ARCHIVE_BYTES,
        f"over {MAX_EXPANSION} times its size": size > max(MAX_EXPANSION * packed, _HARMLESS_BYTES),
        "more than the disk has free": size > free,
    }
    for limit, passed in limits.items():
        if passed:
            raise InputError(
                f"it unpacks to {limit}. If you trust it, unpack it yourself and name the folder."
            )
