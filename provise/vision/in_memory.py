"""Images that a program holds in memory: PIL images, arrays, and the bytes of a file."""

import io
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from provise.core.errors import InputError
from provise.vision.images import DAMAGE, RGB, decode, encode, require_small_enough, rgb_of

InMemory = Image.Image | NDArray[Any] | bytes | bytearray
# A file of these keeps what a mask may need: its transparency, palette or 16 bits.
_KEPT_MODES = ("1", "L", "LA", "P", "RGBA", "I;16")


def is_in_memory(value: object) -> TypeGuard[InMemory]:
    return isinstance(value, Image.Image | np.ndarray | bytes | bytearray)


def as_rgb(image: InMemory) -> RGB:
    """The same pixels as its file would give."""
    if isinstance(image, Image.Image | np.ndarray):
        return rgb_of(_upright(image))
    return decode(bytes(image))


def as_file(image: InMemory) -> bytes:
    """Bytes stay as they are, and anything else becomes a PNG."""
    if not isinstance(image, Image.Image | np.ndarray):
        return bytes(image)
    if (upright := _upright(image)).mode not in _KEPT_MODES:
        return encode(rgb_of(upright))
    upright.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def _upright(image: Image.Image | NDArray[Any]) -> Image.Image:
    if isinstance(image, np.ndarray):
        image = Image.fromarray(_levels(image))
    if not image.width * image.height:
        raise InputError("the image is empty. Give one with pixels.")
    require_small_enough(image)
    try:
        return ImageOps.exif_transpose(image)
    except DAMAGE as error:
        raise InputError(f"the image is damaged, or its file was closed ({error}).") from None


def _levels(array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not array.size or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))):
        raise InputError(
            f"an array of shape {array.shape} is no image. Give height × width × 3, in RGB order."
        )
    if array.dtype == np.uint8 or (array.dtype == np.uint16 and array.ndim == 2):
        return array
    top = 255 if array.dtype.kind in "iu" else 1
    if array.dtype.kind not in "iufb" or not 0 <= array.min() <= array.max() <= top:
        raise InputError(
            f"this array of {array.dtype} is no image. Give whole numbers from 0 to 255, or floats "
            "from 0 to 1."
        )
    return np.asarray(np.rint(array * (255 / top)), np.uint8)
