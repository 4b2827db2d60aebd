"""Compare any number of places on a depth map."""

from dataclasses import dataclass

import numpy as np

from provise.core.answers import Choice
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.language.nearness import wants_farthest
from provise.parsers.base import component
from provise.parsers.conventions import states
from provise.parsers.maps import EQUAL_DEPTH, DepthMap, nearness
from provise.parsers.regions import OptionPlaces
from provise.vision.arrays import Array

# Where a box is probed, in shares of its sides: its middle half, as its rim is mostly background.
_PROBES = np.stack(np.meshgrid(*[(0.25, 0.5, 0.75)] * 2), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class DepthWanted:
    farthest: bool

    def __str__(self) -> str:
        return "the farthest is wanted" if self.farthest else "the nearest is wanted"


@component(version=1)
def wanted_depth(question: Question) -> DepthWanted:
    """Whether the option nearest to the camera is asked for, or the farthest: by the hint
    `compare`, or else by the wording. "Closest to the door" is unfit.
    """
    return DepthWanted(wants_farthest(question))


def _place_nearness(depth: DepthMap, box: Array) -> float:
    probes = np.unique(box[0] + _PROBES * (box[1] - box[0]), axis=0)
    return float(np.median([nearness(depth, point) for point in probes]))


@component(version=1)
def depth_choice(depth: DepthMap, places: OptionPlaces, wanted: DepthWanted) -> Choice:
    """The nearest or the farthest of any number of options, each a point or a box, by a depth map
    in which nearer is brighter. A tie for that rank is no answer.
    """
    values = np.array([_place_nearness(depth, box) for box in places.boxes])
    first, second = np.argsort(values if wanted.farthest else -values, kind="stable")[:2]
    if abs(values[first] - values[second]) < EQUAL_DEPTH:
        raise NoAnswer(f"{places.labels[first]} and {places.labels[second]} are equally bright")
    return Choice(label=places.labels[first])


@states(depth_choice)
def _depth_words(depth: str) -> str:
    return f"{depth} The nearer a surface is to the camera, the brighter it is."
