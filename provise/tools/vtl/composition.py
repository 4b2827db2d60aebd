"""How a subject's mask uses its frame: the 2025 VTL kernel of Russell Parrish.

The five formulas are the author's. He describes basins and radial collapse in words only, so their
limits are ours. So is the sign of the offset.
"""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import cv2
import numpy as np

from provise.core.answers import Points
from provise.drawings.base import Informative
from provise.vision.arrays import Array, Bits

Value = Literal["delta_x", "void_ratio", "packing_density", "cohesion", "peripheral_pull"]
VALUES: tuple[Value, ...] = get_args(Value)
Basin = Literal["B0", "B1", "B2", "B3"]
Collapse = Literal["hard", "soft", "none"]
Diagnosis = Literal[
    "radial_collapse", "centred_anti_collapse", "strong_asymmetry", "moderate_asymmetry", "balanced"
]

# The author's limits, for an image that has not collapsed.
CENTRED_OFFSET, MODERATE_OFFSET, STRONG_OFFSET = 0.05, 0.10, 0.15
ANTI_COLLAPSE_PULL, STRONG_VOID = 0.4, 0.5

# Ours: the basins. B1 lies to the right of B0 and B2 to its left, and B3 is cut from both.
B0_OFFSET = 0.05  # B0 is under this |Δx|.
B3_OFFSET, B3_VOID = 0.15, 0.6  # B3 is over this |Δx| and this void ratio.

# Ours: the cues of radial collapse, which is a centred subject with even emptiness around it.
CUE_HEIGHT = 1 / 6  # Subjects stand or fly, so anywhere in the middle third of the height will do.
CUE_IMBALANCE = 0.15  # Of the mass, between left and right, and between top and bottom.
CUE_PEAK = 2  # How many times as densely the central half-size box is covered as the rest.
CUE_LARGEST = 0.5  # Of the mass, in one connected piece.
# The subject covers under this share of the margin on its left, on its right, and above or below.
# It may stand on the frame's edge, or hang from it.
MARGIN, CUE_MARGIN = 0.05, 0.2
CUE_CLUTTER = 0.25  # Of the void, holding detail that the mask did not take for a subject.
RIM, STARVED_VOID = 0.15, 0.1  # Starved: under this much void, further than `RIM` from the edges.
AVERSE_OFFSET = 0.10


@dataclass(frozen=True)
class Kernel(Informative):
    delta_x: float  # From the frame's centre to the centroid, in widths; right is positive.
    delta_y: float  # In heights; down is positive.
    void_ratio: float
    packing_density: float
    cohesion: float
    peripheral_pull: float
    basin: Basin
    cues: tuple[str, ...]  # Those that hold.
    collapse: Collapse
    void_starvation: bool
    diagnosis: Diagnosis  # The verdict. `collapse` only grades a radial collapse.

    @property
    def signatures(self) -> tuple[str, ...]:
        collapse = () if self.collapse == "none" else (f"{self.collapse}_collapse",)
        return (*collapse, "void_starvation") if self.void_starvation else collapse

    def findings(self) -> dict[str, Any]:
        return {
            **{name: round(getattr(self, name), 6) + 0.0 for name in (*VALUES, "delta_y")},
            "basin": self.basin,
            "signatures": list(self.signatures),
            "collapse": self.collapse,
            "cues": list(self.cues),
            "diagnosis": self.diagnosis,
            "centroid": Points(points=((0.5 + self.delta_x, 0.5 + self.delta_y),)),
        }

    def __str__(self) -> str:
        figures = ", ".join(f"{name} {getattr(self, name):.3f}" for name in VALUES)
        return f"{figures}; {self.basin} (the 2025 VTL kernel)"


def composition(mask: Bits, clutter: float = 0) -> Kernel | None:
    """Measure a mask that spans the whole frame. An empty one has no composition.

    `clutter` is the share of the void that holds detail.
    """
    pixels = np.ascontiguousarray(mask, bool).view(np.uint8)
    if not pixels.any():
        return None
    height, width = pixels.shape
    left, top, box_width, box_height = cv2.boundingRect(pixels)
    box = pixels[top : top + box_height, left : left + box_width]
    # Pixel centres, from the frame's centre. Halves add up exactly, so a mirror negates exactly.
    xs = np.arange(left, left + box_width) - (width - 1) / 2
    ys = np.arange(top, top + box_height) - (height - 1) / 2
    columns, rows = box.sum(axis=0, dtype=np.int32), box.sum(axis=1, dtype=np.int32)
    area = int(columns.sum())
    x, y = float(columns @ xs) / area, float(rows @ ys) / area

    delta_x, void_ratio, packing_density = x / width, 1 - area / pixels.size, area / box.size
    cohesion = max(0.0, 1 - _spread(box, xs - x, ys - y) / (float(np.hypot(width, height)) / 2))
    offset = abs(delta_x)
    pull = 0.4 * offset + 0.3 * void_ratio + 0.2 * (1 - packing_density) + 0.1 * (1 - cohesion)

    def covered(x1: float, x2: float, y1: float, y2: float) -> float:
        """The share of a part of the frame that the subject covers."""
        across, down = _within(xs, x1, x2, width), _within(ys, y1, y2, height)
        inside = float(np.einsum("yx,x->y", box, across) @ down)
        return inside / ((x2 - x1) * (y2 - y1) * pixels.size)

    ends = ((0, MARGIN), (1 - MARGIN, 1))
    beside = max(covered(x1, x2, 0.25, 0.75) for x1, x2 in ends)
    above_or_below = min(covered(0, 1, *end) for end in ends)
    centre = covered(0.25, 0.75, 0.25, 0.75)
    around = (4 * area / pixels.size - centre) / 3
    imbalance = max(abs(columns @ np.sign(xs)), abs(rows @ np.sign(ys)))
    cues = {
        "small_offset": offset < MODERATE_OFFSET and abs(y / height) < CUE_HEIGHT,
        "symmetric_void": imbalance < CUE_IMBALANCE * area,
        "central_peak": centre > CUE_PEAK * around,
        "one_piece": _largest_piece(box) > CUE_LARGEST * area,
        "empty_rim": max(beside, above_or_below) < CUE_MARGIN,
        "plain_void": clutter < CUE_CLUTTER,
    }
    collapsed = all(holds for name, holds in cues.items() if name != "symmetric_void")
    return Kernel(
        delta_x=delta_x,
        delta_y=y / height,
        void_ratio=void_ratio,
        packing_density=packing_density,
        cohesion=cohesion,
        peripheral_pull=pull,
        basin=_basin(delta_x, void_ratio),
        cues=tuple(name for name, holds in cues.items() if holds),
        collapse="none" if not collapsed else "hard" if cues["symmetric_void"] else "soft",
        void_starvation=1 - covered(RIM, 1 - RIM, RIM, 1 - RIM) < STARVED_VOID,
        diagnosis="radial_collapse" if collapsed else _diagnosis(offset, void_ratio, pull),
    )


def averse(delta_x: float, side: int) -> bool:
    """Did a subject that was sent to the left (−1) or the right (+1) fail to get there?"""
    return side * delta_x < AVERSE_OFFSET


def _within(centres: Array, start: float, end: float, length: int) -> Array:
    """How much of each pixel lies in a span of the frame, so that a coarse mask is not rounded."""
    low, high = (start - 0.5) * length, (end - 0.5) * length
    return np.asarray((np.minimum(centres + 0.5, high) - np.maximum(centres - 0.5, low)).clip(0))


def _spread(box: Array, xs: Array, ys: Array) -> float:
    """The standard deviation of the set pixels' distances from the origin."""
    squares = np.add.outer(np.square(ys, dtype=np.float32), np.square(xs, dtype=np.float32))
    return float(cv2.meanStdDev(np.sqrt(squares, out=squares), mask=box)[1].item())


def _largest_piece(box: Array) -> int:
    count, labels = cv2.connectedComponents(box)
    return cv2.countNonZero(box) if count == 2 else int(np.bincount(labels[box > 0]).max())


def _basin(delta_x: float, void_ratio: float) -> Basin:
    if abs(delta_x) > B3_OFFSET and void_ratio > B3_VOID:
        return "B3"
    if abs(delta_x) < B0_OFFSET:
        return "B0"
    return "B1" if delta_x > 0 else "B2"


def _diagnosis(offset: float, void_ratio: float, pull: float) -> Diagnosis:
    if offset < CENTRED_OFFSET and pull > ANTI_COLLAPSE_PULL:
        return "centred_anti_collapse"
    if offset > STRONG_OFFSET and void_ratio > STRONG_VOID:
        return "strong_asymmetry"
    return "moderate_asymmetry" if offset > MODERATE_OFFSET else "balanced"
