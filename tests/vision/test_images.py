import io

import cv2
import numpy as np
import pytest
from PIL import Image

from provise.core.errors import InputError
from provise.vision.images import decode, is_whole, suffix_of
from provise.vision.in_memory import as_rgb
from tests.support.packages import scene


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def test_exif_rotation_is_applied():
    pixels = np.zeros((16, 24, 3), np.uint8)
    pixels[:8, :8] = 255
    exif = Image.Exif()
    exif[0x0112] = 6
    turned = decode(saved(Image.fromarray(pixels), "JPEG", exif=exif))
    assert turned.shape == (24, 16, 3)
    assert turned[2, -2].min() > 240  # Clockwise: the top left is now the top right.


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_transparency_is_laid_on_white(mode):
    assert decode(saved(Image.new(mode, (1, 1)))).tolist() == [[[255, 255, 255]]]


def test_sixteen_bits_are_scaled():
    deep = Image.fromarray(np.array([[0, 300, 32768, 65535]], np.uint16))
    assert decode(saved(deep))[0, :, 0].tolist() == [0, 1, 128, 255]


@pytest.mark.parametrize(("mode", "kind"), [("P", "PNG"), ("CMYK", "JPEG"), ("RGB", "WEBP")])
def test_other_colour_modes(mode, kind):
    red = Image.new("RGB", (8, 8), (255, 0, 0)).convert(mode)
    assert decode(saved(red, kind))[4, 4].tolist() == pytest.approx([255, 0, 0], abs=4)


@pytest.mark.parametrize(("kind", "suffix"), [("PNG", ".png"), ("JPEG", ".jpg"), ("WEBP", ".webp")])
def test_a_truncated_image_is_noticed(kind, suffix):
    data = saved(Image.fromarray(scene()), kind)
    assert (is_whole(data), suffix_of(data)) == (True, suffix)
    assert not is_whole(data[: len(data) // 2])
    with pytest.raises(InputError, match="Replace the file"):
        decode(data[: len(data) // 2])


def test_an_enormous_image_is_refused():
    with pytest.raises(InputError, match="Scale it down"):
        decode(saved(Image.new("1", (9000, 9000))))


@pytest.mark.parametrize(
    "options",
    [{}, {"icc_profile": b"odd" * 99}, {"transparency": (0, 0, 0)}, {"optimize": True}],
    ids=["plain", "with a faulty profile", "with a transparent colour", "optimised"],
)
def test_a_png_gives_the_pixels_of_the_same_image_in_memory(options, capfd):
    pixels = scene(3, (37, 21)).copy()
    pixels[:5] = 0
    png = saved(Image.fromarray(pixels), **options)
    assert np.array_equal(decode(png), as_rgb(Image.open(io.BytesIO(png))))
    assert decode(png)[0, 0, 0] == (255 if "transparency" in options else 0)
    assert capfd.readouterr().err == ""


def test_a_png_of_sixteen_bits_in_colour_becomes_bytes():
    deep = cv2.imencode(".png", np.full((2, 2, 3), (0, 32896, 65535), np.uint16))[1]
    assert decode(deep.tobytes())[0, 0].tolist() == [255, 128, 0]


@pytest.mark.parametrize("how", [{}, {"keep_rgb": True}, {"progressive": True}, {"subsampling": 0}])
def test_a_plain_jpeg_has_the_pixels_that_pillow_gives(how):
    pixels = np.random.default_rng(0).integers(0, 256, (33, 51, 3), np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", **how)
    assert (decode(file.getvalue()) == np.asarray(Image.open(file))).all()
    with pytest.raises(InputError, match="damaged"):
        decode(file.getvalue()[:-200])
