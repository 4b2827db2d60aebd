"""Read the drawings that the authors' prompts ask for with our own parsers."""

import colorsys
from typing import Any

from provise.core.errors import InputError
from provise.drawings.graph import Step
from provise.paper.graphs import leading_to, step
from provise.paper.reader_graphs import Reader
from provise.protocols.protocol import load_protocol

# By a graph's last step: the library's protocol for that drawing, its mark, and the step's input.
_LIBRARY = {
    "paper_count": ("counting", "marker", "blobs"),
    "paper_point": ("grounding", "dot", "position"),
    "paper_anchored_length": ("dimension_line", "line", "line"),
}
_ONE_BLOB = ("paper_largest", "paper_largest_compact")
_PURE_HUES = 30  # Prompts ask for red, yellow, green, cyan, blue or magenta: every 30th of 180.


def _colours(steps: list[Step], name: str) -> list[str]:
    """The pure colours in the middle of the bounds that are searched on the way to a step."""
    masks = [each for each in leading_to(steps, name) if each.use == "paper_hsv_mask"]
    colours = set()
    for mask in masks:
        bounds: dict[str, Any] = mask.params
        hue = _PURE_HUES * round((bounds["lower"][0] + bounds["upper"][0]) / 2 / _PURE_HUES)
        red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue / 180, 1, 1))
        colours.add(f"#{red:02X}{green:02X}{blue:02X}")
    return sorted(colours)


def _colour(steps: list[Step], name: str) -> str:
    if len(colours := _colours(steps, name)) != 1:
        raise InputError(f"our parsers cannot tell which colour the step {name!r} looks for.")
    return colours[0]


def counterpart(reader: Reader) -> dict[str, Any]:
    """The parser, marks and painter of our library's protocol for the same drawing, if any."""
    like, last, marks = reader.like, reader.steps[-1], {}
    if last.use in _LIBRARY:
        like, mark, slot = _LIBRARY[last.use]
        colours = _colours(reader.steps, last.inputs.get(slot, slot))
        like, marks = (like, {mark: colours[0]}) if len(colours) == 1 else (None, {})
    if like is None:
        return {}
    spec = load_protocol(like).spec
    # Our painter would leave out the two outlines that their prompt asks for.
    painter = None if like == "dimension_line" else spec.painter
    return {"parser": spec.parser, "marks": spec.marks | marks, "painter": painter}


def _found(name: str, colour: str, use: str) -> list[Step]:
    marks = step(f"{name}_marks", "find_marks", {"colour": colour}, scene="our_scene")
    return [marks, step(f"{name}_patch", use, marks=marks.id)]


def _as_pixels(name: str, colour: str, use: str) -> list[Step]:
    region = step(f"{name}_region", "region_mask", region=f"{name}_patch")
    return [*_found(name, colour, use), region, step(name, "paper_mask_pixels", mask=region.id)]


def _ours_for(old: Step, steps: list[Step]) -> list[Step]:
    """What stands in for one of their steps: we find each mark, and their rule then uses it."""
    if old.use in _ONE_BLOB:
        outline = _as_pixels(f"{old.id}_shape", _colour(steps, old.id), "find_outline")
        blobs = step(f"{old.id}_parts", "paper_blobs", mask=outline[-1].id)
        return [*outline, blobs, step(old.id, "paper_largest", blobs=blobs.id)]
    if old.use == "paper_fullest_zone":
        square = _as_pixels("square", _colour(steps, old.id), "find_patch")
        return [*square, step(old.id, old.use, old.params, mask="square")]
    if old.use == "paper_mask_around":
        disk = _found(old.id, _colour(steps, old.inputs["position"]), "find_patch")
        colour = {"colour": _colour(steps, old.inputs["mask"])}
        tint = step(f"{old.id}_tint", "find_tints", colour, scene="our_scene")
        return [*disk, tint, step(old.id, "paper_patch_on_tint", patch=disk[-1].id, tint=tint.id)]
    return [old]


def our_steps(reader: Reader) -> list[Step]:
    """For a drawing that no protocol of our library asks for."""
    steps = reader.steps
    if steps[-1].use.startswith("judge_"):
        # The judge is asked the same under both readings, so its verdicts serve for both.
        return [step("edited", "edited"), *steps]
    params = {"shows": "anything"} if reader.shows == "code" else {"side": 576}
    ours = [new for old in steps for new in _ours_for(old, steps)]
    ours = leading_to([step("our_scene", "align", params), *ours], steps[-1].id)
    if any(each.use == "paper_hsv_mask" for each in ours) or ours[0].id != "our_scene":
        raise InputError(f"we have no parser for a graph that ends in {steps[-1].use}.")
    return ours
