"""One sample as one picture: the question, the drawing, and the reading."""

import textwrap
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from provise.core.samples import Question
from provise.reports.score_rows import OUTCOMES
from provise.reports.shown_answers import shown
from provise.reviews.reviewed_run import named_result, reply_file
from provise.store.records import Result
from provise.store.run_folder import RunFolder
from provise.vision import drawing
from provise.vision.images import RGB, load

_WIDTH, _GAP, _LINE, _LINES, _LETTERS = 400, 16, 21, 5, 48
_READ, _TRUTH = "#1F6FEB", "#1A9E4B"


def sample_picture(folder: RunFolder, name: str, repeat: int) -> Image.Image:
    results = {(result.id, result.repeat): result for result in folder.results()}
    result = named_result(results, name, repeat)
    sample = next(sample for sample in folder.samples() if sample.question.id == name)
    question, truth = sample.question, sample.target.answer
    source = load(question.images[0].path) if question.images else None
    drawn = load(file) if (file := reply_file(folder, result.reply)) else None
    options = " ".join(f"{option.label}. {option.text}" for option in question.options)
    return _side_by_side(
        ("Question", source, f"{question.text} {options}"),
        ("Drawing" if result.reply else "Reply", drawn, result.text or ""),
        _reading(question, source, result, truth and truth.plain()),
    )


def _reading(
    question: Question, source: RGB | None, result: Result, truth: Any
) -> tuple[str, RGB | None, str]:
    read, right = shown(result.prediction, question), shown(truth, question)
    image, words = None if source is None else source.copy(), list[str]()
    for label, answer, colour, hue in (
        ("Truth", right, _TRUTH, "green"),
        ("Read", read, _READ, "blue"),
    ):
        if answer:
            drawn_in = f" ({hue})" if "shape" in answer else ""
            words.insert(0, f"{label}{drawn_in}: {answer['words']}.")
        if answer and "shape" in answer and image is not None:
            _trace(image, answer["shape"], colour)
    has_shape = any("shape" in answer for answer in (read, right) if answer)
    reason = f"Why: {result.reason}" if result.reason else ""
    title = f"Reading: {OUTCOMES[result.outcome][1].lower()}"
    return title, image if has_shape else None, " ".join([*words, reason])


def _trace(image: RGB, shape: dict[str, Any], colour: str) -> None:
    lines = [np.array(line) / 1000 for line in shape["lines"]]
    if shape["kind"] == "points":
        lines = [drawing.circle(image, point, 0.02) for point in lines[0]]
    for line in lines:
        for ink, width in (("#FFFFFF", 0.014), (colour, 0.008)):
            drawing.stroke(image, line, ink, width, close=shape["kind"] != "path")


def _side_by_side(*panels: tuple[str, RGB | None, str]) -> Image.Image:
    """Each has a title, perhaps a picture, and words under that."""
    fitted = [
        None if rgb is None else ImageOps.contain(Image.fromarray(rgb), (_WIDTH, _WIDTH))
        for _, rgb, _ in panels
    ]
    texts = [textwrap.wrap(words, _LETTERS, max_lines=_LINES) for *_, words in panels]
    top = _GAP + 2 * _LINE
    starts = [top + (picture.height + _GAP // 2 if picture else 0) for picture in fitted]
    height = max(start + _LINE * len(text) for start, text in zip(starts, texts, strict=True))
    sheet = Image.new("RGB", (len(panels) * (_WIDTH + _GAP) + _GAP, height + _GAP), "white")
    pen = ImageDraw.Draw(sheet)
    for number, (title, _, _) in enumerate(panels):
        x = _GAP + number * (_WIDTH + _GAP)
        pen.text((x, _GAP), title, "black", ImageFont.load_default(22))
        if picture := fitted[number]:
            sheet.paste(picture, (x, top))
        for row, line in enumerate(texts[number]):
            pen.text((x, starts[number] + row * _LINE), line, "#222222", ImageFont.load_default(16))
    return sheet
