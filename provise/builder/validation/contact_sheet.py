"""The misses of a certification, as one labelled picture."""

import textwrap
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from provise.builder.validation.painted_check import Miss
from provise.vision.images import RGB

COLUMNS = 3
PICTURE = (280, 210)
GAP, LINE, LINES, LETTERS = 12, 17, 3, 84
PAPER = "#DDE3EA"  # Neither black, white nor grey, so that bars show against it.


def contact_sheet(misses: Sequence[Miss]) -> RGB:
    """For each miss, the source and the drawing, over its condition and what went wrong."""
    width, height = 2 * PICTURE[0] + 3 * GAP, PICTURE[1] + LINES * LINE + 2 * GAP
    columns, rows = min(COLUMNS, len(misses)), -(-len(misses) // COLUMNS)
    sheet = Image.new("RGB", (columns * width, rows * height), PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for number, miss in enumerate(misses):
        x, y = number % COLUMNS * width + GAP, number // COLUMNS * height + GAP
        for place, image in enumerate((miss.source, miss.drawn)):
            picture = ImageOps.pad(Image.fromarray(image), PICTURE, color=PAPER)
            sheet.paste(picture, (x + place * (PICTURE[0] + GAP // 2), y))
        title = f"{miss.trial.condition}, on {miss.trial.question.id!r:.50}"
        lines = [title, *textwrap.wrap(str(miss.trial), LETTERS, max_lines=LINES - 1)]
        for row, line in enumerate(lines):
            pen.text(
                (x, y + PICTURE[1] + 4 + row * LINE), line, "black" if row else "#A00000", font
            )
    return np.asarray(sheet)
