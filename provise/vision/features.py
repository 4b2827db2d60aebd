"""Measure a region that may be paint. Nothing is decided here: `paint.py` weighs the features.

After a change here or to `paint_regions.py`, fit the weights again: `python -m tests.fit paint`.
"""

from dataclasses import dataclass
from functools import cached_property
from math import log, log1p
from typing import Literal

import cv2
import numpy as np

from provise.vision.amounts import MOST, MUCH, NEAR, SHORT
from provise.vision.arrays import Array, depth_inside, roughness, share, side_of, square
from provise.vision.colour import EDGE, SAME_SHADE, hue_between, like
from provise.vision.paint_regions import COARSE, Search
from provise.vision.shapes import Blob

Kind = Literal["flat", "any", "wash"]
Features = dict[str, float]

SAMPLES = 96  # Of a region's middle, and of its edge. So a large region costs little more.
STEPS = np.array([-2, -1, 0, 1, 2, 3, 5, 7, 11])  # Pixels across the edge, outwards.
LUMA = np.array([0.3, 0.59, 0.11], np.float32)


@dataclass(frozen=True, eq=False)
class Region:
    search: Search
    blob: Blob
    kind: Kind

    @cached_property
    def glance(self) -> Features:
        """The features that cost little, and suffice to dismiss most scenery."""
        search, blob = self.search, self.blob
        window, near = blob.window(), blob.window(2)
        mean, spread = cv2.meanStdDev(search.pair.drawn[window], mask=blob.bits.view(np.uint8))
        (least, _, value), asked = sorted(mean[:, 0].tolist()), search.asked.tolist()
        x, y = blob.outline[:, 0].T
        steps = roughness(search.pair.smooth[near], 2)
        steps = np.sort(steps[y + (blob.top - near[0].start), x + (blob.left - near[1].start)])
        return {
            "flat": self.kind == "flat",
            "wash": self.kind == "wash",
            "registered": search.pair.registered,
            "changed": _log_share(search.changed_share),
            "area": log(blob.area / search.coloured.size),
            "pixels": log(blob.area),
            "length_of_edge": log(len(blob.outline) ** 2 / blob.area),
            "symmetric": np.count_nonzero(blob.bits & blob.bits[::-1, ::-1]) / blob.area,
            "spread": log1p(max(spread.flat)),
            "low_step": log1p(steps[len(steps) // 8]),
            "usual_step": log1p(steps[len(steps) // 2]),
            "new_share": _count(search.pair.new[window] & blob.bits) / blob.area,
            "fresh_around": log1p(_count(search.fresh[blob.window(2 * NEAR)]) / blob.area),
            "chroma": (value - least) / (max(asked) - min(asked) + 1),
            "value": value / (max(asked) + 1),
            "saturation": (value - least) / (value + 1),
            "off_hue": hue_between(mean[:, 0], search.asked),
        }

    @cached_property
    def _inner(self) -> tuple[tuple[Array, Array], Array]:
        """Places in its middle, where the scene bleeds in least, and half widths along it."""
        bits, depth = self.blob.bits, depth_inside(self.blob.bits)
        deepest = cv2.dilate(depth, square(2))
        rows, columns = _sample(bits & (depth >= np.minimum(2.5, 0.75 * deepest)))
        widths = depth[_sample(bits & (depth >= deepest - 0.5))]
        return (rows + self.blob.top, columns + self.blob.left), widths

    @cached_property
    def _pixels(self) -> Array:
        (middle, widths), pair = self._inner, self.search.pair
        image = pair.smooth if widths.max() > 2 else pair.drawn  # Smoothing wipes out a hairline.
        return np.asarray(image[middle], np.float32)

    @cached_property
    def colour(self) -> Array:
        return np.asarray(np.sort(self._pixels, axis=0)[len(self._pixels) // 2])

    @cached_property
    def under(self) -> Array:
        """The source's pixels in its place."""
        return np.asarray(self.search.pair.source[self._inner[0]], np.float32)

    @cached_property
    def features(self) -> Features:
        search, (middle, widths) = self.search, self._inner
        return {
            **self.glance,
            "new": share(search.pair.new[middle]),
            **_fill(self._pixels, self.colour, self.under),
            **_edge(search, self.blob, self.colour),
            **_shape(self.blob, widths),
            **_context(search, self.blob, self.colour),
        }


def beside(region: Region, best: Region) -> Features:
    """How a region compares with the one that is most surely paint."""
    ink, under = (each.colour - region.under.mean(axis=0) for each in (best, region))
    cover = np.clip(under @ ink / (ink @ ink + 1), 0, 2)  # A thin stroke is mixed with the scene.
    own, other = (
        each.blob.outline[:, 0] + (each.blob.left, each.blob.top) for each in (region, best)
    )
    gaps = np.abs(own[:: 1 + len(own) // SAMPLES, None] - other[:: 1 + len(other) // SAMPLES])
    return {
        "other_colour": log1p(np.abs(region.colour - best.colour).max()),
        "other_mixture": log1p(np.abs(under - cover * ink).max()),
        "cover": cover,
        "other_hue": log1p(hue_between(region.colour, best.colour)),
        "gap": log1p(np.maximum(gaps[..., 0], gaps[..., 1]).min()),
        **{
            f"other_{name}": abs(region.features[name] - best.features[name])
            for name in ("area", "width", "uneven", "star")
        },
        **{f"best_{name}": best.features[name] for name in ("area", "width", "uneven", "length")},
    }


def _mean(values: Array) -> float:
    """Several times quicker than `mean` on a few values."""
    return float(values.sum()) / values.size


def _quantile(values: Array, part: float) -> float:
    return float(np.sort(values)[int(part * len(values))])


def _log_share(count: float, whole: float = 1) -> float:
    """On a log scale, where a thousandth and a hundredth differ as much as a tenth and all."""
    return log(count / whole + 1e-3)


def _sample(bits: Array) -> tuple[Array, Array]:
    places = np.flatnonzero(bits)
    return np.divmod(places[:: 1 + len(places) // SAMPLES], bits.shape[1])


def _largest(colours: Array) -> Array:
    return np.asarray(np.maximum(np.maximum(colours[..., 0], colours[..., 1]), colours[..., 2]))


def _fill(pixels: Array, colour: Array, under: Array) -> Features:
    """Paint is flat, apart from what shows through it."""
    varied, texture = pixels - colour, under - under.mean(axis=0)
    centred = varied - varied.mean(axis=0)
    shared, below, above = (
        _mean(a * b) for a, b in ((centred, texture), (texture, texture), (centred, centred))
    )
    shown = min(1, max(0, shared / (below + 10)))
    return {
        "uneven": log1p(_quantile(_largest(np.abs(varied)), 0.5)),
        # Light and shade vary brightness. Compression keeps that, and smears only colour.
        "shaded": log1p(_quantile(np.abs(varied @ LUMA), MUCH)),
        "unexplained": log1p(_quantile(np.abs((centred - shown * texture) @ LUMA), MUCH)),
        "follows_source": shared / ((below + 4) * (above + 4)) ** 0.5,
        "covers_texture": log1p(below),
    }


def _edge(search: Search, blob: Blob, colour: Array) -> Features:
    """Paint ends crisply, and stands alone. It is seen along short lines across the outline."""
    pair, outline = search.pair, blob.outline[:, 0]
    some = np.arange(0, len(outline), 1 + 2 * len(outline) // SAMPLES)
    way = outline[(some + 2) % len(outline)] - outline[(some - 2) % len(outline)]
    outwards = way[:, ::-1] * (-1, 1) / (np.hypot(*way.T)[:, None] + 1e-6)
    lines = outline[some] + (blob.left, blob.top) + STEPS[:, None, None] * outwards
    x, y = np.rint(lines).astype(int).transpose(2, 0, 1)
    height, width = pair.inside.shape
    at = np.minimum(np.maximum(y, 0), height - 1) * width + np.minimum(np.maximum(x, 0), width - 1)
    # Nothing shows where a mark ends at a bar, or at the picture's edge.
    seen = pair.inside.take(at[4]) & (at[4] == y[4] * width + x[4])
    at = at[:, seen] if seen.any() else at
    now, before = (
        image.reshape(-1, 3).take(at, axis=0).astype(np.float32)
        for image in (pair.drawn, pair.source)
    )
    off = _largest(np.abs(now - colour))
    own = now[off[:3].argmin(axis=0), np.arange(at.shape[1])]
    step = _largest(np.abs(now - own))
    close, far = step[3:5].max(axis=0), step[3:7].max(axis=0)
    other = off > SAME_SHADE / 2  # Other marks of the same ink say nothing against this one.
    return {
        "in_view": share(seen),
        "crisp": _mean(close / (far + 5)),
        "closed": share(far > EDGE),
        "old_edge": log1p(_mean(_largest(np.abs(before[5] - before[0])))),
        "same_beyond": 1 - share(other[5:]),
        "among_hue": share(search.coloured.take(at[6:]) & other[6:]),
        "washed_beyond": share(search.washed.take(at[5:7])),
        "change_beyond": log1p(_quantile(_largest(np.abs(now - before)[6:]).ravel(), 0.5)),
    }


def _shape(blob: Blob, widths: Array) -> Features:
    """Marks are discs, boxes, stars and even strokes, though a mask may have any shape."""
    outline, usual = blob.outline, _quantile(widths, 0.5)
    around, hull = len(outline) / 2 + 1, cv2.convexHull(outline)
    filled, (short, long) = cv2.contourArea(outline) + around, blob.sides()
    x, y = (outline[:, 0] - outline[:, 0].mean(axis=0)).T
    reach = np.hypot(x, y)
    swing, turn = reach - _mean(reach), (x + 1j * y) / (reach + 1e-6)
    spread = _mean(swing**2) ** 0.5
    return {
        "width": log(usual),
        "even": share(np.abs(widths - usual) <= 0.5 + (1 - MOST) * usual),
        "length": log(blob.area / usual**2),
        "hollow": min(1, blob.area / filled),
        "solid": min(1, filled / (cv2.contourArea(hull) + cv2.arcLength(hull, True) / 2 + 1)),
        "oblong": log(long / short),
        "round": log(spread / (_mean(reach) + 1) + 0.02),
        "star": abs((swing * turn**5).mean()) / (spread + 0.3),
    }


def _count(bits: Array) -> float:
    return float(np.count_nonzero(bits))


def _context(search: Search, blob: Blob, colour: Array) -> Features:
    """What else is new, and whether the source had such a thing nearby and has lost it."""
    pair = search.pair
    rows, columns = blob.window(round(2 * SHORT * side_of(pair.drawn)))  # As far as things move.
    near = tuple(slice(span.start // COARSE, span.stop // COARSE) for span in (rows, columns))
    drawn, expected, new, fresh = search.coarse
    levels, area = min(SAME_SHADE + 10, float(np.ptp(colour)) / 3), blob.area / COARSE**2
    had, has = like(expected[near], colour, levels), like(drawn[near], colour, EDGE)
    return {
        "share_of_new": _log_share(area, max(area, _count(fresh))),
        "had": log1p(_count(had) / area),
        "lost": log1p(_count(had & ~has & new[near]) / area),
        "has": log1p(_count(has) / area),
    }
