"""The signs that a coloured region is scenery, and not paint.

Paint is flat, pure and crisp, large enough to be meant, and stands alone on a scene that lacked it.
Real marks often fall short in one or two of these, and real things in most. So no sign decides:
each adds from 0 to about 1 to the doubt, between what paint usually shows and what things do.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from provise.vision.arrays import Array, Bits, depth_inside, grown, side_of, square
from provise.vision.colour import apart, hue_between, like
from provise.vision.comparison import Comparison
from provise.vision.shapes import Blob, blobs, is_marker, is_star

# Each pair is the value that adds no doubt, and the value that adds 1.
PALE = 150, 70  # Chroma, of 255 for the colour that was asked for.
OFF_HUE = 12, 26  # Degrees. Generators keep a named colour's hue better than its shade.
SMALL = 0.028, 0.008  # The side of a square of its area, as a share of the image's.
UNEVEN = 3, 14  # Levels by which its middle varies. Shading does, and so does compression.
FLAWLESS = 3, 1  # The same, where it takes doubt away: no lit thing is as flat as this.
SOFT = 85, 35  # Levels by which the colour changes within two pixels of its edge.
OPEN = 0.97, 0.8  # The share of its edge beyond which there is another colour at all.
AMONG_SHADES = 0.05, 0.4  # The share of its surroundings that is new in other shades of its hue.
BAND = 0.1, 0.35  # The same share, right at its edge.
UNSTEADY = 0.1, 0.8  # The share of its surroundings that is new in any colour.
REDRAWING = 0.01, 0.05  # The same share, as far out as things drift.

MOST_HIDDEN = 0.6  # The share of its edge that must show, or it is the fringe of that scenery.
EDGE = 55  # Levels between two colours that nobody would take for one.
THIN = 2.3  # Pixels from a region's middle to its edge.
CLEAR, MARGIN = 4, 12  # Pixels. Its surroundings start beyond its soft edge or its outline.
USUAL_SIDE = 448  # In a smaller picture a region has too few pixels to show that it is flat.
SHAPELESS = 0.6  # The doubt of a shape that nobody would draw, though a mask may have it.
NEATNESS = 0.9  # The doubt that a drawn shape takes away, if nothing around it has changed.
FLATNESS = 0.6  # The same for a flawless fill.
REDRAWN_SHADE = 12, 40  # Levels by which redrawing changes a thing's colour: surely, and at most.
LUMA, DARKEST = np.array([0.3, 0.59, 0.11]), 60  # In less light, noise would pass for shading.
MOST_TRANSLUCENT = 0.7  # The share of the scene's texture that may show through paint.
EVEN, SLENDER = 0.8, 5  # The share of a stroke that has its usual width, and its length in widths.
DRIFT = 0.2  # How far redrawing moves an object, as a share of the image's side.
MOVED = 3.7  # The doubt of a thing that has only moved, which outweighs any likeness to paint.
TWIN_SIZES = 3  # A thing that was redrawn keeps its area to within this factor.


def _between(value: float, ends: tuple[float, float], most: float = 1) -> float:
    return min(most, max(0.0, (float(value) - ends[0]) / (ends[1] - ends[0])))


def _share(bits: Bits, within: Bits) -> float:
    return np.count_nonzero(bits & within) / (np.count_nonzero(within) + 1)


@dataclass(frozen=True, eq=False)
class Region:
    """Pixels that may have been painted in the colour `asked`."""

    pair: Comparison
    asked: Array
    coloured: Bits  # All of the drawing that has about that hue.
    fresh: Bits  # What is new of that.
    blob: Blob
    flat: bool  # It was found as one shade, and not as all that is new.

    def _near(self, image: Array) -> Array:
        return image[self.blob.window(MARGIN)]

    @cached_property
    def _shape(self) -> Bits:
        return self.blob.within(self.fresh, MARGIN)

    @cached_property
    def _depth(self) -> Array:
        return depth_inside(self._shape)

    @cached_property
    def _middle(self) -> tuple[Array, ...]:
        """A sample of the places that the scene does not bleed into, or bleeds least."""
        ridge = np.minimum(2.5, 0.75 * cv2.dilate(self._depth, square(2)))
        rows, columns = np.nonzero(self._shape & (self._depth >= ridge))
        step = 1 + len(rows) // 400
        return rows[::step], columns[::step]

    @cached_property
    def _pixels(self) -> Array:
        thick = self._depth.max() > 2  # Smoothing would wipe out a hairline.
        image = self.pair.smooth if thick else self.pair.drawn
        return np.asarray(self._near(image)[self._middle], np.float32)

    @cached_property
    def colour(self) -> Array:
        return np.asarray(np.sort(self._pixels, axis=0)[len(self._pixels) // 2])

    @cached_property
    def _half_width(self) -> float:
        return float(self._depth[self._middle].mean())

    @property
    def is_thin(self) -> bool:
        """Is even its middle mixed with the scene?"""
        return self._half_width < THIN

    def apart_from(self, other: "Region", marks: Bits) -> float:
        """Levels between their colours. A thin one may be a fainter mix, if the other is thin too
        or if it runs on from the marks.
        """
        own, ink = self.colour, other.colour
        runs_on = (grown(self._shape, 3) & self._near(marks)).any()
        if (self.is_thin and other.is_thin) or ((self.is_thin or other.is_thin) and runs_on):
            own, ink = sorted((own, ink), key=np.ptp)
            under = self._near(self.pair.expected)[self._middle].mean(axis=0)
            cover = (own - under) @ (ink - under) / ((ink - under) @ (ink - under) + 1)
            ink = under + np.clip(cover, 0.3, 1) * (ink - under)
        return float(np.abs(own - ink).max()) / (2 if self.is_thin and other.is_thin else 1)

    def is_fragment_of(self, marks: Bits) -> bool:
        """Does it lie by the marks, where nothing else has changed? A faint stroke breaks up."""
        return self._half_width < 4 and bool(self._near(marks).any()) and self._redrawing == 0

    @cached_property
    def _smallness(self) -> float:
        return _between(self.blob.area**0.5 / max(USUAL_SIDE, side_of(self.fresh)), SMALL)

    @cached_property
    def _spread(self) -> float:
        """How much its colour varies, apart from the scene's texture showing through."""
        varied = self._pixels - self.colour
        if self.pair.registered:
            under = np.float32(self._near(self.pair.expected)[self._middle])
            under -= under.mean(axis=0)
            shown = float((varied * under).sum() / ((under * under).sum() + 1))
            if shown > 0.15:
                varied = varied - varied.mean(axis=0) - min(shown, MOST_TRANSLUCENT) * under
        # Light and shade vary its brightness. Compression keeps that, and smears only its colour.
        brightness = np.abs(varied @ LUMA) * self.colour.max() / max(DARKEST, self.colour @ LUMA)
        return float(
            np.sort(np.minimum(brightness, np.abs(varied).max(axis=1)))[int(0.7 * len(varied))]
        )

    def _thinness(self) -> float:
        """A thin region cannot show that it is flat, and may be a glint on scenery of its hue."""
        beside = grown(self._shape, CLEAR + 3) & ~grown(self._shape, CLEAR)
        scenery = self._near(self.coloured) & ~self._in_own_shade
        return 0.3 + 0.7 * _between(_share(scenery, beside), AMONG_SHADES)

    @cached_property
    def _edge_doubt(self) -> float:
        # Nothing shows where a mark ends at a bar, or on old scenery of its own shade.
        old = like(self._near(self.pair.expected), self.colour, 30) & ~self._near(self.pair.new)
        whole = self._shape & grown(~self._shape & self._near(self.pair.inside), 1)
        rim = whole & ~grown(old & ~self._shape, 3)
        rim = rim if rim.sum() > MOST_HIDDEN * whole.sum() else whole
        if not rim.any():
            return 1
        beyond = apart(self._near(self.pair.drawn), self.colour) * ~self._shape
        close, far = (cv2.dilate(beyond, square(reach))[rim] for reach in (2, 4))
        weakest = np.sort(close)[len(close) // 4]
        return _between(weakest, SOFT) + _between((far >= EDGE).mean(), OPEN, 1.5)

    @cached_property
    def _unsteadiness(self) -> float:
        """From 0, where the scene around it is as the source has it, to 1."""
        around = grown(self._shape, MARGIN) & ~grown(self._shape, CLEAR)
        changed = self._near(self.pair.new) & ~self._in_own_shade
        return _between(_share(changed, around), UNSTEADY)

    @cached_property
    def _redrawing(self) -> float:
        """From 0, where nothing else has changed far and wide, to 1."""
        around = self.blob.window(round(DRIFT * side_of(self.fresh)))
        changed = self.pair.new[around] & ~self.fresh[around]
        return _between(np.count_nonzero(changed) / changed.size, REDRAWING)

    @cached_property
    def _in_own_shade(self) -> Bits:
        """Other marks of the same ink say nothing against this one."""
        return like(self._near(self.pair.smooth), self.colour, 12)

    @cached_property
    def _share_of_other_shades(self) -> float:
        beside = grown(self._shape, CLEAR + 3) & ~grown(self._shape, CLEAR)
        shades = self._near(self.fresh) & ~self._in_own_shade
        return _share(shades, beside)

    def _is_even_stroke(self) -> bool:
        peaks = self._shape & (self._depth >= cv2.dilate(self._depth, square(2)) - 0.5)
        widths = self._depth[peaks]
        usual = float(np.median(widths))
        even = (np.abs(widths - usual) <= 0.5 + 0.15 * usual).mean()
        return bool(even >= EVEN and self.blob.area >= SLENDER * (2 * usual) ** 2)

    @cached_property
    def _familiarity(self) -> float:
        """Some if the source has this colour nearby, more if in things of this size, and most if
        one of those has left its place.
        """
        reach = round(DRIFT * side_of(self.fresh))
        around = self.blob.window(reach)
        before = self.pair.expected[around]
        was = like(before, self.colour, min(REDRAWN_SHADE[1], np.ptp(self.colour) / 3))
        if np.count_nonzero(was) * TWIN_SIZES < self.blob.area:
            return 0
        own = self.blob.within(self.fresh, reach)
        stayed = like(self.pair.drawn[around], self.colour, EDGE) & ~own
        twins = blobs(was, self.blob.area / TWIN_SIZES)
        twins = [twin for twin in twins if twin.area < TWIN_SIZES * self.blob.area]
        length = self.blob.sides()[1]
        for twin in (twin for twin in twins if 0.6 < twin.sides()[1] / length < 1 / 0.6):
            kept, changed = (
                x[twin.window()][twin.bits].mean() for x in (stayed, self.pair.new[around])
            )
            if kept < 0.5 and (changed > 0.1 or not self.pair.registered):
                shade = np.median(before[twin.window()][twin.bits], axis=0)
                return MOVED - (MOVED - 1) * _between(
                    np.abs(shade - self.colour).max(), REDRAWN_SHADE
                )
        return self._redrawing * (0.8 if len(twins) > 1 else 0.4)

    @cached_property
    def _strong(self) -> Bits:
        """What is new nearby in its hue, with half of its strength or more."""
        strong: Bits = self._near(self.pair.chroma) > np.ptp(self.colour) / 2
        return strong & self._near(self.fresh)

    @cached_property
    def _band_doubt(self) -> float:
        """Is it only one band of shade on a lit thing, which goes on right at its edge?"""
        just_beyond = grown(self._shape, 3) & ~grown(self._shape, 1)
        band = _between(_share(self._strong & ~self._in_own_shade, just_beyond), BAND)
        return 1.5 * band * max(_between(self._spread, FLAWLESS[::-1]) ** 2, self.is_thin)

    @cached_property
    def _shape_doubt(self) -> float:
        """Less than none for a drawn shape, though a few pixels have one by chance, and a lit ball
        by nature.
        """
        marker = is_marker(self.blob.filled()) or is_marker(self.blob.smoothed())
        if not marker and not self._is_even_stroke():
            return SHAPELESS
        alone = 1 - max(self._unsteadiness, self._redrawing)
        telling = (1 + alone) / 2 if marker or not self.is_thin else alone
        shaded = max(
            _between(self._band_doubt, (0.2, 0.7)), _between(self._flatness_doubt, (1.2, 1.6))
        )
        return -NEATNESS * (1 - self._smallness) * telling * (1 - shaded)

    @cached_property
    def _flatness_doubt(self) -> float:
        # The middle of a narrow mark is still mixed with the scene, unlike a band on a wide thing.
        half_width = float(depth_inside(self._shape | self._strong)[self._middle].mean())
        uneven = self._spread / max(1, (4 / half_width) ** 1.3)
        if self.is_thin:
            return max(_between(uneven, UNEVEN, 1.2), self._thinness())
        # Generators shade their stars at times, and no scenery has that shape.
        most = 1.2 if uneven > UNEVEN[1] and is_star(self.blob.filled(), 5) else 3.5
        flawless = _between(uneven, FLAWLESS) * (1 - self._smallness)
        return _between(uneven, UNEVEN, most) - FLATNESS * flawless

    @cached_property
    def _paleness(self) -> float:
        """It counts for more where the scene was redrawn, whose edges pass for faint hairlines."""
        cover = min(1, 0.3 + 0.3 * self._half_width + self._redrawing)
        purity = 255 * np.ptp(self.colour) / np.ptp(self.asked) / cover
        return _between(purity, PALE, 3) * (1 + self._redrawing / 2)

    def _doubts(self) -> Iterator[float]:
        """The cheapest first."""
        yield 0.8 * self._smallness
        yield _between(hue_between(self.colour, self.asked), OFF_HUE, 3)
        yield self._flatness_doubt
        yield self._edge_doubt
        yield self._paleness + 0.4 * self._smallness * self._redrawing
        yield _between(self._share_of_other_shades, AMONG_SHADES) + 0.5 * self._unsteadiness
        yield self._band_doubt
        yield self._shape_doubt
        yield self._familiarity

    def doubt(self, enough: float) -> float:
        """The sum of the signs. It is cut short once it cannot come back under `enough`."""
        total, relief = 0.0, (NEATNESS + FLATNESS) * (1 - self._smallness)
        for sign in self._doubts():
            if (total := total + sign) > enough + relief:
                break
        return total
