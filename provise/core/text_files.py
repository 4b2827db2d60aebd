"""Text files, in whatever encoding they were saved."""

import codecs
import io
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from provise.core.errors import InputError
from provise.core.files import open_bytes, read_bytes

log = logging.getLogger(__name__)
MAX_LINE = 64_000_000  # Characters: room for several photos in base64.
_BYTES_STUDIED = 8_000_000
# What Windows saves in. Left to choose among all, chardet takes short lines for old DOS pages.
_ENCODINGS = (
    "utf-8",
    *(f"cp125{n}" for n in range(9)),
    "cp874",
    "gb18030",
    "big5",
    "cp932",
    "cp949",
)


def _encoding(path: Path) -> str:
    """Valid Unicode is never left to a guess."""
    start = read_bytes(path, _BYTES_STUDIED)
    unicode = json.detect_encoding(start)
    try:
        codecs.getincrementaldecoder(unicode)().decode(start, final=len(start) < _BYTES_STUDIED)
    except UnicodeError:
        if unicode == "utf-8":
            telling = b"\n".join(line for line in start.splitlines() if not line.isascii())
            return _guessed(path, telling)
    return unicode


@lru_cache(maxsize=8)  # A table is opened several times, and one warning will do.
def _guessed(path: Path, sample: bytes) -> str:
    import chardet

    name = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    if name != "utf-8":
        log.warning(
            "%s is read as %s. If its letters come out wrong, save it as UTF-8.", path, name
        )
    return name


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """In any usual encoding, with any line ends."""
    encoding = _encoding(path)
    try:
        with open_bytes(path) as file, io.TextIOWrapper(file, encoding) as text:
            yield text
    except UnicodeError:
        with path.open(encoding=encoding, errors="replace") as text:
            lines = enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1)
            line = next((number for number, words in lines if "\ufffd" in words), 1)
        raise InputError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None


def read_text(path: Path) -> str:
    with open_text(path) as text:
        return text.read()


def read_lines(path: Path) -> Iterator[str]:
    """One line at a time, each with its end."""
    with open_text(path) as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise InputError(
                    f"{path}, line {number}: it has over {MAX_LINE:,} characters. Write one "
                    "record on each line, and keep large images in files of their own."
                )
            yield line
