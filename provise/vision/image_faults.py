"""Why the bytes that a model sent are no readable image, if they are not."""

import io
import re
from enum import Enum

from PIL import Image

from provise.core.errors import InputError
from provise.vision.images import DAMAGE, FORMATS, MAX_PIXELS, decode, is_whole, suffix_of

_READ_FORMATS = re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|RIFF....WEBP|GIF8|....ftypavi[fs]")
_PNG_END = b"IEND\xaeB`\x82"


class Flaw(Enum):
    CUT_SHORT = "the image is truncated or missing"
    UNDECODABLE = "the image is damaged, and cannot be decoded"
    TOO_LARGE = f"the image has over {MAX_PIXELS:,} pixels. Ask the model for a smaller size"
    OTHER_FORMAT = "the image is in a format that we cannot read. Ask the model for PNG"


def flaw_in(data: bytes, *, decoding: bool) -> Flaw | None:
    """Without `decoding`, it is quick, and misses a PNG whose checksums were made after damage."""
    if _is_too_large(data):
        cut = data.startswith(b"\x89PNG") and _PNG_END not in data
        return Flaw.CUT_SHORT if cut else Flaw.TOO_LARGE
    if not is_whole(data):
        known = _READ_FORMATS.match(data) or suffix_of(data) != ".bin"
        return Flaw.CUT_SHORT if known or _is_words(data) else Flaw.OTHER_FORMAT
    if decoding:
        try:
            decode(data)
        except InputError:
            return Flaw.UNDECODABLE
    return None


def _is_too_large(data: bytes) -> bool:
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            return image.width * image.height > MAX_PIXELS
    except Image.DecompressionBombError:
        return True
    except DAMAGE:
        return False


def _is_words(data: bytes) -> bool:
    """Such as an error page, in the image's place."""
    try:
        return "<svg" not in data.decode() or b"<html" in data
    except UnicodeDecodeError:
        return False
