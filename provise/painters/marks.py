"""Painters of marks on the scene: stars, dots, tints, lines, bars and footprints."""

import cv2
import numpy as np

from provise.core.answers import Boolean, Boxes, Choice, Count, Points, Polyline
from provise.core.errors import InputError
from provise.language.comparatives import wants_largest
from provise.language.count_ranges import count_ranges
from provise.painters.base import Canvas, painter
from provise.painters.sheets import RIM, WHITE, hinted, option_index, sheet, stamp, trace
from provise.vision import drawing
from provise.vision.arrays import Array, depth_inside, grey, side_of, size_of, with_area
from provise.vision.boxes import corners
from provise.vision.colour import Colour
from provise.vision.images import RGB

LINE_WIDTH = 0.01
COUNTS_TRIED = 3  # Beyond the least that a range allows, which may have no end.
BOX_WIDTH, BOXES_SIDE = 0.005, 640  # A thin line parts small boxes, and needs pixels to show.
MOST_STARS = 200  # More would touch.


def _scattered(canvas: Canvas, count: int) -> Array:
    """Points in random cells of a grid, so that none is near another."""
    width, height = size_of(canvas.source)
    rows = max(1, round(np.sqrt(2 * count * height / width)))
    columns = -(-2 * count // rows)
    row, column = np.divmod(canvas.rng.permutation(rows * columns)[:count], columns)
    jitter = canvas.rng.uniform(0.4, 0.6, (count, 2))
    return np.asarray(0.05 + 0.9 * (np.c_[column, row] + jitter) / (columns, rows))


@painter(version=1)
def stars(canvas: Canvas, answer: Count, *, colour: Colour, zero: Colour) -> RGB:
    """A star on each of the geometry's `points`, or a ring in the middle for a count of none."""
    image = sheet(canvas)
    if answer.value == 0:
        radius = 0.2 * size_of(image).min() / side_of(image)
        trace(image, drawing.circle(image, np.full(2, 0.5), radius), zero, 0.025, close=True)
        return image
    points = np.array(canvas.geometry.get("points", ()), float)
    if len(points) != answer.value:
        points = _scattered(canvas, answer.value)
    places = points * size_of(image) / side_of(image)
    gaps = np.linalg.norm(places[:, None] - places, axis=2)[np.triu_indices(len(points), 1)]
    radii = np.tile([1, 0.48], 5) * np.clip(0.45 * gaps.min(initial=1), 0.016, 0.045)
    stamp(image, [drawing.around(image, point, radii) for point in points], colour)
    return image


@painter(version=1)
def stars_for_choice(
    canvas: Canvas, answer: Choice | Count, *, colour: Colour, zero: Colour
) -> RGB:
    """As `stars`, for a count that the choice allows."""
    if isinstance(answer, Count):
        return stars(canvas, answer, colour=colour, zero=zero)
    options = canvas.question.options
    ranges, label = count_ranges(options), options[option_index(canvas, answer)].label
    if label in ranges:
        least, most = ranges[label]
        counts = list(range(least, int(min(most, least + COUNTS_TRIED)) + 1))
    else:
        ends = [0, *(int(span.most) + 1 for span in ranges.values() if span.most < np.inf)]
        counts = [end for end in ends if not any(span.holds(end) for span in ranges.values())]
    if not counts or min(counts) > MOST_STARS:
        raise InputError(f"the choice {label} allows no count up to {MOST_STARS}, the most drawn.")
    known = len(canvas.geometry.get("points", ()))
    is_known = known and (known in counts or (label in ranges and ranges[label].holds(known)))
    count = known if is_known else int(canvas.rng.choice(counts))
    return stars(canvas, Count(value=count), colour=colour, zero=zero)


@painter(version=1)
def dots(canvas: Canvas, answer: Points, *, colour: Colour) -> RGB:
    """A dot on each point."""
    image = sheet(canvas)
    stamp(image, [drawing.circle(image, np.array(p), 0.018) for p in answer.points], colour)
    return image


@painter(version=1)
def box_outlines(canvas: Canvas, answer: Boxes, *, colour: Colour, zero: Colour) -> RGB:
    """The outline of each box, or a ring in the middle for none. One too small to be hollow is
    filled.
    """
    if not answer.boxes:
        return stars(canvas, Count(value=0), colour=colour, zero=zero)
    image = with_area(canvas.source, max(BOXES_SIDE, round(side_of(canvas.source))), enlarge=True)
    image, pairs = image.copy(), [corners(box) for box in answer.boxes]
    shapes = [drawing.box((low + high) / 2, (high - low) / 2) for low, high in pairs]
    for shape in shapes:
        drawing.stroke(image, shape, WHITE, BOX_WIDTH + RIM, close=True)
    for shape in shapes:
        if (np.ptp(shape, axis=0) * size_of(image)).min() < 3 * BOX_WIDTH * side_of(image):
            drawing.fill(image, shape, colour)
        else:
            drawing.stroke(image, shape, colour, BOX_WIDTH, close=True)
    return image


@painter(version=1)
def tints_or_grey(canvas: Canvas, answer: Boolean, *, first: Colour, second: Colour) -> RGB:
    """For true, tints on the geometry's `subject` and `object`. For false, the scene in grey."""
    image = sheet(canvas)
    if not answer.value:
        return np.dstack([grey(image)] * 3)
    for name, colour, x in (("subject", first, 0.27), ("object", second, 0.73)):
        invented = drawing.box(
            np.array([x, canvas.rng.uniform(0.35, 0.65)]), np.array([0.18, 0.25])
        )
        drawing.fill(image, np.array(canvas.geometry.get(name, invented), float), colour, 0.6)
    return image


@painter(version=1)
def line(canvas: Canvas, answer: Polyline, *, colour: Colour) -> RGB:
    """A line along the path."""
    image = sheet(canvas)
    trace(image, np.array(answer.points), colour, LINE_WIDTH)
    return image


@painter(version=1)
def bounced_line(
    canvas: Canvas, answer: Count, *, colour: Colour, columns: int, start: str = "start_point"
) -> RGB:
    """The geometry's `path`, or one from the start, off a side wall, to the foot of that column."""
    if not 1 <= answer.value <= columns:
        raise InputError(f"column {answer.value} cannot be drawn. Give one from 1 to {columns}.")
    (x, y), end = hinted(canvas, start)[0], (answer.value - 0.5) / columns
    wall = (0.05 if x + end > 1 else 0.95, min(y, 0.4) + canvas.rng.uniform(0.15, 0.25))
    path = np.array(canvas.geometry.get("path", [(x, y), wall, (end, 0.84), (end, 0.93)]), float)
    return line(canvas, Polyline(points=path.tolist()), colour=colour)


@painter(version=1)
def bars(canvas: Canvas, answer: Choice, *, colours: list[Colour]) -> RGB:
    """A bar for each option, of the geometry's `lengths` or with the choice's as the extreme."""
    image, count = sheet(canvas), len(canvas.question.options)
    invented = canvas.rng.uniform(0.45, 0.7, count)
    invented[option_index(canvas, answer)] = 1 if wants_largest(canvas.question) else 0.25
    lengths = np.array(canvas.geometry.get("lengths", invented), float)
    half_height = min(0.015 * side_of(image) / image.shape[0], 0.03)
    for index, (length, colour) in enumerate(zip(lengths / lengths.max(), colours, strict=False)):
        half = np.array([0.4 * length, half_height])
        centre = np.array([0.1 + half[0], 0.9 - 4 * half_height * (count - 1 - index)])
        stamp(image, [drawing.box(centre, half)], colour)
    return image


@painter(version=1)
def footprint(canvas: Canvas, answer: Boolean, *, colour: Colour, space: str = "space") -> RGB:
    """The geometry's `footprint`, or a box that stays inside the space or reaches out of it."""
    image = sheet(canvas)
    free = drawing.region(hinted(canvas, space), image)
    _, room, _, middle = cv2.minMaxLoc(np.ascontiguousarray(depth_inside(free)))
    centre, half = np.array(middle) + 0.5, np.full(2, 0.55 * room)
    if not answer.value and not free.all():
        outside = depth_inside(~free)
        clear = np.argwhere(outside >= min(0.05 * side_of(image), outside.max()))[:, ::-1]
        reach = clear[np.hypot(*(clear - centre).T).argmin()] - centre
        centre, half = centre + reach / 2, np.abs(reach) / 2 + min(room / 2, 0.03 * side_of(image))
    invented = drawing.box(centre, half) / size_of(image)
    stamp(image, [np.array(canvas.geometry.get("footprint", invented), float)], colour)
    return image
