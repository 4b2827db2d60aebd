"""Lay a drawing on its source: the first step of nearly every graph."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import Field

from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Picture, Placed, component
from provise.drawings.conventions import states
from provise.vision.arrays import Array, Bits, side_of, size_of, with_area
from provise.vision.bending import Bend, bend
from provise.vision.colour import unpainted
from provise.vision.comparison import Comparison, replaced_share
from provise.vision.drawing import box, region
from provise.vision.frames import WHOLE, content
from provise.vision.images import RGB, pixels_of
from provise.vision.likeness import is_blank, is_map_of, resemblance
from provise.vision.registration import CONVINCING, Placement, moved, register, seen_from

SIDE = 448  # Drawings are read at about this many pixels squared, whatever their size.
SAME_SCENE = 0.39  # The resemblance that one pair of unrelated photos in a hundred reaches.
# A tiled floor alone can bring two rooms to this agreement. They differ in a tenth or more of what
# is not paint, and a scene that was redrawn in a few hundredths.
DOUBTFUL, REPLACED = 0.6, 0.07
RIGID = 0.8  # Above this agreement the scene was kept, and there is nothing to bend.
Side = Annotated[int, Field(ge=128, le=1024)]


@dataclass(frozen=True)
class Scene(Placed):
    """A drawing at working size, and where it lies on the source."""

    pair: Comparison
    placement: Placement
    source: RGB  # In its own frame.
    bend: Bend | None
    new_picture: bool = False  # It was not meant to show the source, as a plan is not.

    @property
    def source_size(self) -> Array:
        return size_of(self.source)

    @property
    def registered(self) -> bool | None:
        return None if self.new_picture else self.pair.registered

    @property
    def drawn(self) -> RGB:
        return self.pair.drawn

    def in_source(self, pixels: Array) -> Array:
        """The source's 0–1 coordinates of (x, y) pixels of the drawing."""
        points = pixels / size_of(self.drawn)
        return moved(
            points + self.bend.at(points) if self.bend else points, self.placement.to_source
        )

    def in_drawing(self, points: Array) -> Array:
        """The inverse of `in_source`."""
        places = straight = moved(points, np.linalg.inv(self.placement.to_source))
        if self.bend:
            for _ in range(3):  # The shift is known only at the place that is sought.
                places = straight - self.bend.at(places)
        return np.asarray(places * size_of(self.drawn))

    def bits_in_source(self, bits: Bits, side: float) -> Bits:
        """Some pixels of the drawing, on a grid of about `side`² that spans the source."""
        width, height = np.ceil(self.source_size * side / np.sqrt(self.source_size.prod()))
        grid = np.dstack(np.meshgrid(np.arange(width), np.arange(height)))
        places = self.in_drawing((grid.reshape(-1, 2) + 0.5) / (width, height))
        places = (places * size_of(bits) / size_of(self.drawn) - 0.5).reshape(grid.shape)
        x, y = places.astype(np.float32).transpose(2, 0, 1).copy()
        return np.asarray(cv2.remap(bits.astype(np.float32), x, y, cv2.INTER_LINEAR) > 0.5)

    def in_frame(self, pixels: Array) -> Array:
        """0–1 coordinates in the drawing's own frame, less its bars."""
        return moved(pixels / size_of(self.drawn), self.placement.frame.onto(WHOLE))

    def view(self) -> RGB:
        return np.asarray(cv2.addWeighted(self.drawn, 0.5, self.pair.source, 0.5, 0))

    def __str__(self) -> str:
        if self.new_picture:
            return "a new picture"
        (left, top), (right, bottom) = moved(
            np.reshape(self.placement.frame, (2, 2)), self.placement.to_source
        )
        state = "redrawn" if self.bend else "registered"
        state = state if self.pair.registered else "not registered"
        agreement = (self.bend or self.placement).agreement
        return (
            f"{state} (agreement {agreement:.2f}); the drawing spans "
            f"x {left:.2f} to {right:.2f} and y {top:.2f} to {bottom:.2f} of the source"
        )


def _scene(source: RGB, drawn: RGB, placement: Placement) -> Scene:
    inside = placement.frame.covers(drawn, 2)  # A bar's colour bleeds into the picture.
    corners = moved(box(np.array(0.5), np.array(0.5)), np.linalg.inv(placement.to_source))
    known = inside & region(corners, drawn)
    seen = seen_from(drawn, source, placement)
    bent = None
    if placement.agreement < RIGID and not placement.rigid:
        # Two unrelated pictures would agree on the edges of a border that they share.
        bent = bend(seen, drawn, known & content(drawn).covers(drawn, round(side_of(drawn) / 40)))
    if bent:
        pair = Comparison(drawn, bent.apply(seen), inside, known, registered=True, redrawn=True)
        return Scene(pair, placement, source, bent)
    pair = Comparison(drawn, seen, inside, known, placement.registered)
    return Scene(pair, placement, source, None)


def _is_false_match(scene: Scene) -> bool:
    doubtful = scene.pair.registered and (scene.bend or scene.placement).agreement < DOUBTFUL
    return doubtful and replaced_share(scene.pair) > REPLACED


def _shows_source(source: RGB, scene: Scene) -> bool:
    placement = scene.placement
    if scene.pair.registered or placement.registered or placement.partly_kept:
        return True
    # What is newly vivid may be paint, or the scene itself in a new light.
    versions = product(
        (scene.drawn, unpainted(source, scene.drawn, most=0.5)),
        {placement.frame, content(scene.drawn)},
    )
    return any(
        resemblance(source, image[frame.window(image)]) >= SAME_SCENE for image, frame in versions
    ) or is_map_of(source, scene.drawn)


@component(version=6)
def align(
    source: Picture,
    drawn: Picture,
    question: Question,
    *,
    shows: Literal["source", "anything"] = "source",
    side: Side = SIDE,
) -> Scene:
    """Register the drawing to the source, through bars, stretching, zoom, shift, crops and
    redrawing. A scene that only resembles the source, or is a flat map of it, gets the best frame
    that can be had, and a blank or unrelated image is no answer. With `shows: anything`, for codes
    that are read in the drawing's own frame, it may be any input view or a new picture. Raise
    `side` for thin marks.
    """
    before, after = with_area(source.rgb, side), with_area(drawn.rgb, side)
    placement = register(before, after)
    if shows == "anything":
        for image in question.images[1:]:
            if placement.agreement < CONVINCING:
                view = with_area(pixels_of(image), side)
                if (other := register(view, after)).agreement > placement.agreement:
                    before, placement = view, other
    if not placement.registered and is_blank(after):
        raise NoAnswer("the image is blank")
    scene = _scene(before, after, placement)
    if _is_false_match(scene):
        # The place is still the best guess, but the source cannot vouch for what is new.
        pair = replace(scene.pair, registered=False, redrawn=False)
        scene = replace(scene, pair=pair)
    if shows == "source" and not _shows_source(before, scene):
        raise NoAnswer("the image does not show the source's scene")
    return scene


@states(align)
def _align_words(question: Question) -> str:
    image = "first image" if len(question.images) > 1 else "image"
    return f"Draw on the {image}, and keep its framing and everything else exactly as it is."
