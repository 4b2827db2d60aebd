"""Write text, and read it with the `ocr` extra."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from provise.core.errors import missing_extra
from provise.vision.arrays import Array, size_of
from provise.vision.images import RGB

# Named outright: left to choose, RapidOCR downloads any weights that its wheel lacks.
_WEIGHTS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
_ONE_AT_A_TIME = Lock()  # The engine keeps each call's settings on itself.


@dataclass(frozen=True)
class Text:
    """A line of text, and its four corners in 0–1."""

    words: str
    corners: Array
    confidence: float = 1.0

    @property
    def centre(self) -> Array:
        return np.asarray(self.corners.mean(axis=0))


def lettering(text: str, size: float, weight: int = 0) -> Array:
    """How much of each pixel some text covers, from 0 to 255, cut close to its ink."""
    sheet = Image.new("L", (round(size * (len(text) + 2)), round(3 * size)))
    font = ImageFont.load_default(size)
    ImageDraw.Draw(sheet).text((size, size), text, 255, font, stroke_width=weight)
    return np.asarray(sheet.crop(sheet.getbbox()))


@cache
def ocr_weights() -> dict[str, Path]:
    """Where the extra keeps its weights. Raises `InputError` if it is not installed."""
    package = find_spec("rapidocr")
    if package and package.origin and find_spec("onnxruntime"):
        folder = Path(package.origin).parent / "models"
        weights = {stage: folder / name for stage, name in _WEIGHTS.items()}
        if all(path.is_file() for path in weights.values()):
            return weights
    raise missing_extra("ocr")


@cache
def _engine() -> Any:
    paths = {f"{stage}.model_path": str(path) for stage, path in ocr_weights().items()}
    from rapidocr import RapidOCR

    settings = {
        "Global.log_level": "error",
        "Global.use_cls": False,  # It turns short labels over, and a 6 becomes a 9.
        "Det.limit_side_len": 32,  # Callers choose the size.
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    return RapidOCR(params=paths | settings)


def find_text(rgb: RGB, *, upwards: bool = False) -> list[Text]:
    """The text that runs across a picture or down it; with `upwards`, the text that runs up."""
    turned = np.rot90(rgb, -1) if upwards else rgb
    with _ONE_AT_A_TIME:
        found = _engine()(np.ascontiguousarray(turned[..., ::-1]), use_det=True)
    if not getattr(found, "txts", None):
        return []
    corners = found.boxes / size_of(turned)
    if upwards:
        corners = np.stack([corners[..., 1], 1 - corners[..., 0]], axis=-1)
    lines = zip(found.txts, corners, found.scores, strict=True)
    return [Text(words, box, float(score)) for words, box, score in lines]


def read_line(rgb: RGB) -> Text:
    """A picture that is cut close to one line. The search for text misses a lone digit."""
    with _ONE_AT_A_TIME:
        found = _engine()(np.ascontiguousarray(rgb[..., ::-1]), use_det=False)
    words, score = (found.txts[0], found.scores[0]) if getattr(found, "txts", None) else ("", 0)
    return Text(words, np.array([[0, 0], [1, 0], [1, 1], [0, 1]]), float(score))
