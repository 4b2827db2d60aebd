"""How a subject's mask uses its frame: the 2025 VTL kernel of Russell Parrish.

The five formulas and the diagnosis are the author's. He describes basins and signatures in words
only, so their limits are ours, and uncalibrated. So is the sign of the offset.
"""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from provise.vision.arrays import Array, Bits

Basin = Literal["B0", "B1", "B2", "B3"]
Collapse = Literal["hard", "soft", "borderline", "none"]
Diagnosis = Literal[
    "radial_collapse", "centred_anti_collapse", "strong_asymmetry", "moderate_asymmetry", "balanced"
]

# The author's limits, for the diagnosis.
CENTRED_OFFSET, MODERATE_OFFSET, STRONG_OFFSET = 0.05, 0.10, 0.15
COLLAPSED_PULL, ANTI_COLLAPSE_PULL = 0.3, 0.4
STRONG_VOID = 0.5

# Ours: the basins. B1 lies to the right of B0 and B2 to its left, and B3 is cut from both.
B0_OFFSET = 0.05  # B0 is under this |Δx|.
B3_OFFSET, B3_VOID = 0.15, 0.6  # B3 is over this |Δx| and this void ratio.

# Ours: the signatures. Shares are of the subject's mass.
CUE_OFFSET = 0.08
CUE_IMBALANCE = 0.15  # Between left and right, and between top and bottom.
CUE_CENTRE = 0.6  # In the central box of half the width and half the height.
CUE_LARGEST = 0.7  # In one connected piece.
RIM = 0.15  # The outer band reaches this far in from each edge, and so covers 51% of the frame.
CUE_RIM = 0.255  # In that band: half of what an even spread puts there.
STARVED_VOID = 0.1  # Of the area that the band surrounds: void at the rim does not count.
AVERSE_OFFSET = 0.10

_COLLAPSE_BY_CUES: dict[int, Collapse] = {2: "borderline", 3: "soft", 4: "hard", 5: "hard"}


@dataclass(frozen=True)
class Composition:
    delta_x: float  # From the frame's centre to the centroid, in widths; right is positive.
    delta_y: float  # In heights; down is positive.
    void_ratio: float
    packing_density: float
    cohesion: float
    peripheral_pull: float
    basin: Basin
    cues: tuple[str, ...]  # Of small_offset, symmetric_void, central_peak, one_piece, empty_rim.
    collapse: Collapse
    void_starvation: bool
    diagnosis: Diagnosis

    @property
    def signatures(self) -> tuple[str, ...]:
        collapse = () if self.collapse == "none" else (f"{self.collapse}_collapse",)
        return (*collapse, "void_starvation") if self.void_starvation else collapse


def composition(mask: Bits) -> Composition | None:
    """Measure a mask that spans the whole frame. An empty one has no composition."""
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

    def central_area(span: float) -> float:
        across, down = _covered(xs, span * width), _covered(ys, span * height)
        return float(np.einsum("yx,x->y", box, across) @ down)

    inner_span = 1 - 2 * RIM
    inner_area = central_area(inner_span)
    imbalance = max(abs(columns @ np.sign(xs)), abs(rows @ np.sign(ys)))
    cues = {
        "small_offset": offset < CUE_OFFSET,
        "symmetric_void": imbalance < CUE_IMBALANCE * area,
        "central_peak": central_area(0.5) > CUE_CENTRE * area,
        "one_piece": _largest_piece(box) > CUE_LARGEST * area,
        "empty_rim": area - inner_area < CUE_RIM * area,
    }
    held = tuple(name for name, holds in cues.items() if holds)
    collapsed = cues["small_offset"] and cues["central_peak"]
    return Composition(
        delta_x=delta_x,
        delta_y=y / height,
        void_ratio=void_ratio,
        packing_density=packing_density,
        cohesion=cohesion,
        peripheral_pull=pull,
        basin=_basin(delta_x, void_ratio),
        cues=held,
        collapse=_COLLAPSE_BY_CUES[len(held)] if collapsed else "none",
        void_starvation=1 - inner_area / (inner_span**2 * width * height) < STARVED_VOID,
        diagnosis=_diagnosis(offset, void_ratio, pull),
    )


def averse(delta_x: float, side: int) -> bool:
    """Did a subject that was sent to the left (−1) or the right (+1) fail to get there?"""
    return side * delta_x < AVERSE_OFFSET


def _covered(centres: Array, length: float) -> Array:
    """How much of each pixel a centred span covers, so that a coarse mask is not rounded."""
    return np.asarray(
        (np.minimum(centres + 0.5, length / 2) - np.maximum(centres - 0.5, -length / 2)).clip(0)
    )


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
    if offset < CENTRED_OFFSET and pull < COLLAPSED_PULL:
        return "radial_collapse"
    if offset < CENTRED_OFFSET and pull > ANTI_COLLAPSE_PULL:
        return "centred_anti_collapse"
    if offset > STRONG_OFFSET and void_ratio > STRONG_VOID:
        return "strong_asymmetry"
    return "moderate_asymmetry" if offset > MODERATE_OFFSET else "balanced"
