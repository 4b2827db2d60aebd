"""The one reader for images: whatever was saved becomes the RGB pixels that a viewer shows."""

import io
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from imagecodecs import jpeg8_decode, spng_decode
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from provise.core.errors import InputError, within
from provise.core.files import read_bytes
from provise.core.hashing import digest_bytes
from provise.core.samples import ImageFile
from provise.vision.once import once_per_image

RGB = NDArray[np.uint8]  # Height × width × 3.

# An 8K image has 33 million pixels. This stays under Pillow's own warning, at 89 million.
MAX_PIXELS = 80_000_000
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
RARER_IMAGE_SUFFIXES = (".jfif", ".avif", ".tif", ".tiff", ".bmp", ".gif")
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_MID_GREY = 127
_TOO_LARGE = f"the image has over {MAX_PIXELS:,} pixels. Scale it down."
DAMAGE = (OSError, SyntaxError, ValueError, RuntimeError)  # The last is the AVIF decoder's.


def decode(data: bytes) -> RGB:
    """Turn upright, scale 16 bits to 8, and lay any transparency on white."""
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            require_small_enough(image)
            # Generators' usual files, which take Pillow half as long again.
            is_png = image.format == "PNG"
            if (is_png or _is_whole_jpeg(image, data)) and _is_plain(image, data):
                (pixels := (spng_decode if is_png else jpeg8_decode)(data)).setflags(write=False)
                return np.asarray(pixels)
            ImageOps.exif_transpose(image, in_place=True)
            return rgb_of(image)
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except InputError:
        raise
    except UnidentifiedImageError:
        formats = ", ".join(FORMATS)
        raise InputError(f"this is not an image ({formats}). Replace the file.") from None
    except DAMAGE as error:
        raise InputError(f"the image is damaged ({error}). Replace the file.") from None


def require_small_enough(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise InputError(_TOO_LARGE)


def rgb_of(image: Image.Image) -> RGB:
    if image.mode.startswith("I"):
        grey = np.rint(np.asarray(image).clip(0, 65535) / 257).astype(np.uint8)
        return np.dstack([grey] * 3)
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def load(path: Path) -> RGB:
    data = read_bytes(path)
    with within(path):
        return decode(data)


@lru_cache(maxsize=8)  # The drawings of one question mostly come one after another.
def pixels_of(image: ImageFile) -> RGB:
    """They are shared, and so cannot be changed."""
    (pixels := load(image.path)).setflags(write=False)
    return pixels


def load_mask(path: Path) -> NDArray[np.bool_]:
    """What is opaque, if anything is not; or else white on black, or labels on 0."""
    grey = load(path).max(axis=2)
    with Image.open(path, formats=FORMATS) as opened:
        lossy, image = opened.format in ("JPEG", "AVIF"), ImageOps.exif_transpose(opened)
    if image.has_transparency_data:
        opaque = np.asarray(image.convert("RGBA"))[..., 3] > _MID_GREY
        if not opaque.all():
            return opaque
    if image.mode.startswith("I"):
        return np.asarray(image) > 0
    return np.asarray(grey > (_MID_GREY if lossy or grey.max() > _MID_GREY else 0))


def inspect_image(path: Path) -> ImageFile:
    """Check that a file is a whole image, and note its digest and size."""
    data = read_bytes(path)
    digest, suffix = digest_bytes(data), suffix_of(data)
    with within(path):
        width, height = (suffix == ".png" and _png_size(data)) or decode(data).shape[1::-1]
    return ImageFile(path=path, digest=digest, width=width, height=height, suffix=suffix)


def _png_size(data: bytes) -> tuple[int, int] | None:
    """Its checksums vouch for a PNG at a tenth of the cost of decoding, if no tag may turn it."""
    with Image.open(io.BytesIO(data)) as image:
        fit = not _may_be_turned(data) and image.width * image.height <= MAX_PIXELS
        return image.size if fit and is_whole(data) else None


def _may_be_turned(png: bytes) -> bool:
    """A PNG's tags may follow its pixels, so Pillow would decode it all to look for them."""
    around = png[: png.find(b"IDAT")] + png[png.rfind(b"IDAT") :]
    return any(tag in around for tag in (b"eXIf", b"exif", b"adobe.xmp"))


def suffix_of(data: bytes) -> str:
    """The file suffix that goes with an image's content; `.bin` if it is not one."""
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            name = str(image.format).lower()
    except (*DAMAGE, Image.DecompressionBombError):
        return ".bin"
    return ".jpg" if name in ("jpeg", "mpo") else f".{name}"


def encode(rgb: RGB, suffix: str = ".png", quality: int = 90) -> bytes:
    """PNG by default; `.jpg` and `.webp` use `quality`."""
    lossy = {".jpg": cv2.IMWRITE_JPEG_QUALITY, ".webp": cv2.IMWRITE_WEBP_QUALITY}
    flags = [lossy[suffix], quality] if suffix in lossy else []
    return cv2.imencode(suffix, cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), flags)[1].tobytes()


@once_per_image
def _halved(image: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


def resize(image: NDArray[Any], width: int, height: int) -> NDArray[Any]:
    if (height, width) == image.shape[:2]:
        return image
    # Area averaging is slow at odd ratios; halving first gives the same smoothness for less.
    if image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        return resize(_halved(image), width, height)
    return np.asarray(cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR))


def shrink(image: NDArray[np.uint8], longest: int) -> NDArray[np.uint8]:
    """Scale down, never up, so that neither side exceeds `longest`."""
    height, width = image.shape[:2]
    scale = min(1.0, longest / max(height, width))
    return resize(image, max(1, round(width * scale)), max(1, round(height * scale)))


def is_plain(data: bytes) -> bool:
    """Is this upright 8-bit RGB, on whose pixels every decoder agrees?"""
    with Image.open(io.BytesIO(data), formats=FORMATS) as image:
        return _is_plain(image, data)


def _is_plain(image: Image.Image, data: bytes) -> bool:
    if image.mode != "RGB" or image.has_transparency_data:
        return False
    if image.format == "PNG":
        return data[24] == 8 and not _may_be_turned(data)  # Its header gives the bit depth there.
    return bool(image.getexif().get(ExifTags.Base.Orientation, 1) == 1)


def _is_whole_jpeg(image: Image.Image, data: bytes) -> bool:
    return image.format == "JPEG" and data.endswith(b"\xff\xd9")


def is_whole(data: bytes) -> bool:
    """Does an image run to its end? Several times cheaper than decoding it."""
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.format == "PNG":
                image.verify()
            elif not _is_whole_jpeg(image, data):
                image.draft(None, (1, 1))
                image.load()
    except (*DAMAGE, Image.DecompressionBombError):
        return False
    return True
