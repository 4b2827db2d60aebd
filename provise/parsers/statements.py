"""What the general components read, in the words that a generator is given.

A step that finds a shape gives a noun with no article, which a later step puts in a sentence.
"""

from collections.abc import Iterable

from provise.core.samples import Question
from provise.parsers import (
    alignment,
    arrows,
    codes,
    dimensions,
    judged,
    learned,
    lines,
    maps,
    marks,
    measures,
    regions,
    relations,
    views,
)
from provise.parsers.conventions import colour_words, states
from provise.parsers.questions import Options, Places

_DOT_AREA = 0.1  # A patch that may be no larger than this is asked for as a dot.
_THICK = "about 1% of the image's width thick"
_CORNERS = ("top left", "top right", "bottom left", "bottom right")


def _listed(names: Iterable[str], options: Options) -> str:
    pairs = zip(names, options.options, strict=False)
    return "".join(f"\n- {name}: {option.text}" for name, option in pairs)


def _subject(question: Question) -> str:
    return f"the {question.hints.get('subj', 'thing whose position is in question')}"


def _object(question: Question) -> str:
    return f"the {question.hints.get('obj', 'thing that it is compared to')}"


@states(alignment.align)
def _framing(question: Question) -> str:
    image = "first image" if len(question.images) > 1 else "image"
    return f"Draw on the {image}, and keep its framing and everything else exactly as it is."


@states(marks.find_marks)
def _colour(colour: str) -> str:
    return colour_words(colour)


@states(marks.find_markers)
def _markers(marks: str, min_radius: float) -> str:
    if min_radius:
        return f"large {marks} ring, over {min(1, 5 * min_radius):.0%} of the image's width across"
    return f"small, solid {marks} dot or star"


@states(marks.find_patch)
def _patch(marks: str, max_area: float) -> str:
    if max_area <= _DOT_AREA:
        return f"solid {marks} dot, about 3% of the image's width across,"
    return f"solid {marks} shape"


@states(regions.find_outline)
def _outline(marks: str) -> str:
    return f"closed {marks} outline, {_THICK},"


@states(marks.find_tints)
def _tint(colour: str) -> str:
    return f"half-transparent {colour_words(colour)}"


@states(arrows.find_segment)
def _segment(marks: str) -> str:
    return f"straight {marks} line, {_THICK},"


@states(arrows.find_arrow)
def _arrow(marks: str) -> str:
    return f"straight {marks} arrow, with a thin shaft and one clear triangular head,"


@states(lines.follow_line)
def _line(marks: str, start: Places | None) -> str:
    line = f"unbroken {marks} line with no branch, {_THICK},"
    if start is None:
        return f"{line} from the marked start,"
    x, y = start.points[0]
    return f"{line} starting {x:.0%} of the way from the left edge and {y:.0%} from the top,"


@states(marks.count_markers)
def _count(markers: str, zero: str) -> str:
    return (
        f"Put one {markers} on each thing that is counted: all of one size, and none touching "
        f"another. If there is no such thing, draw only one {zero}."
    )


@states(regions.marker_points)
def _points(markers: str) -> str:
    return f"Centre one {markers} on each place that is asked for, none touching another."


@states(marks.patch_centre)
def _point(patch: str) -> str:
    return f"Draw exactly one {patch} centred on the place that is asked for."


@states(regions.patch_box)
def _box(patch: str) -> str:
    return f"Draw exactly one {patch} as the tightest upright rectangle around what is asked for."


@states(regions.region_mask)
def _region(region: str) -> str:
    return f"Cover the whole region that is asked for, and nothing else, with this: {region}."


@states(regions.marked_option)
def _marked(question: Question, patch: str) -> str:
    things = "".join(f"\n- {option.text}" for option in question.options)
    return f"Draw exactly one {patch} to mark the one of these things that is the answer:{things}"


@states(marks.tinted_or_grey)
def _tinted(question: Question, first: str, second: str) -> str:
    return (
        f"If the answer is yes, keep the image in colour, and cover {_subject(question)} with "
        f"{first} and {_object(question)} with {second}. If it is no, turn the whole image grey "
        "and cover nothing."
    )


@states(codes.grid_direction)
def _grid(patch: str) -> str:
    return (
        "Think of the image as a grid of 3 by 3 equal cells. Draw exactly one "
        f"{patch} that fills the outer cell of the direction that is the answer:\n"
        "- top row: back-left, back, back-right\n"
        "- middle row: left, (the centre, never filled), right\n"
        "- bottom row: front-left, front, front-right"
    )


@states(codes.corner_choice, code=True)
def _corner(patch: str, options: Options) -> str:
    corners = _listed((f"{corner} corner" for corner in _CORNERS), options)
    return f"Draw exactly one {patch} within the corner that stands for the answer:{corners}"


def _slots(patch: str, slots: int) -> str:
    return (
        f"Think of the image's bottom 18% as {slots} slots of equal width that span it, numbered "
        f"from 1 at the left. Draw exactly one {patch} well inside the slot"
    )


@states(codes.slot_number, code=True)
def _slot_number(patch: str, slots: int) -> str:
    return f"{_slots(patch, slots)} whose number is the answer."


@states(codes.slot_choice, code=True)
def _slot_choice(patch: str, options: Options) -> str:
    count = len(options.options)
    slots = _listed((f"slot {number + 1}" for number in range(count)), options)
    return f"{_slots(patch, count)} that stands for the answer:{slots}"


@states(codes.slot_verdict, code=True)
def _slot_verdict(patch: str) -> str:
    return (
        f"Draw exactly one {patch} within the image's bottom 18%: in the left corner if the answer "
        "is yes or true, and in the right corner if it is no or false."
    )


@states(arrows.line_direction)
def _direction(line: str, compass: bool) -> str:
    named = " Down is front, up is back, and a diagonal is an answer such as front-left."
    return (
        f"Draw exactly one {line} pointing across the picture in the direction that is the "
        f"answer.{named if compass else ''}"
    )


@states(arrows.angle_between)
def _angle(first: str, second: str) -> str:
    return (
        f"Draw one {first} and one {second} from the same point, so that the angle between them "
        "is the answer."
    )


@states(lines.line_points)
def _path(line: str) -> str:
    return f"Draw exactly one {line} along the whole path that is asked for."


@states(lines.end_column)
def _column(line: str, columns: int, below: float) -> str:
    return (
        f"Draw exactly one {line} along the whole path. Think of the image as {columns} columns of "
        "equal width, numbered from 1 at the left. End the line in the column whose number is the "
        f"answer, within the image's bottom {1 - below:.0%}."
    )


@states(dimensions.written_length)
def _length(line: str) -> str:
    return (
        f"Draw exactly one {line} across the distance that is asked for. Beside its middle, write "
        "that distance as one number and its unit of length, level, in large black type on a white "
        "label. Write nothing else."
    )


@states(measures.measure_bars)
def _bars(options: Options, colours: list[str]) -> str:
    return _listed(map(colour_words, colours), options)


@states(measures.extreme_bar)
def _extreme(bars: str) -> str:
    return (
        "Draw one straight, solid bar for each choice, none touching another. Its length shows the "
        f"amount that the question compares, with one scale for all. The colours are:{bars}"
    )


@states(measures.patch_inside)
def _footprint(patch: str) -> str:
    return (
        f"Draw the piece as exactly one {patch} at its true size, placed in the free space as well "
        "as it can be. If it does not fit, let it reach over the edge of the space."
    )


@states(relations.relate)
def _pair(question: Question, first: str, second: str) -> str:
    return (
        f"Mark {_subject(question)} with exactly one {first} and {_object(question)} with exactly "
        f"one {second} each where it really is and at its own size."
    )


@states(relations.relation_choice, relations.relation_holds)
def _relation(layout: str) -> str:
    return f"{layout} The answer is read from how the first mark lies to the second."


@states(relations.centre_in_zone)
def _zone(question: Question, patch: str, zone: str) -> str:
    area = question.hints.get("zone", "area where it would have to be for the answer to be yes")
    return (
        f"Mark {_subject(question)} with exactly one {patch} where it really is. Draw exactly one "
        f"{zone} around the {area}."
    )


@states(maps.depth_map)
def _depth() -> str:
    return (
        "Turn the image into its depth map, in shades of grey alone, with no texture, shadow or "
        "text. Keep the framing and every outline where it is."
    )


@states(maps.nearest_point)
def _nearest(depth: str) -> str:
    return f"{depth} The nearer a surface is to the camera, the brighter it is."


@states(maps.white_region)
def _white() -> str:
    return (
        "Answer with a mask in the image's own framing: the region that is asked for in pure "
        "white, exactly where it lies, and everything else in pure black."
    )


@states(views.closest_view)
def _view() -> str:
    return "Draw the one view that is the answer, filling the image, with no arrow, border or text."


@states(views.compare_views, learned.learned_likeness, judged.edited)
def _nothing_to_add() -> str:
    return ""


@states(judged.judge_choice, judged.judge_boolean, judged.judge_count, judged.judge_direction)
def judge_rule(rule: str) -> str:
    return f"A reader who sees only your drawing will take the answer from it thus: {rule.strip()}"
