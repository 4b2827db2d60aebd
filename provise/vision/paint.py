"""Find what was painted in some colour, among scenery of that colour, old and new.

`paint_regions.py` proposes regions and `features.py` measures them. Three small networks, fitted on
generated pictures by `python -m tests.fit paint`, then decide. The first dismisses plain scenery at
a glance, and the second gives the odds that a region is paint. The likeliest region shows which ink
was used, and the third judges the others beside it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from provise.vision import networks
from provise.vision.amounts import LITTLE, MINOR, MUCH, NEAR, NEARLY_ALL
from provise.vision.arrays import Bits, closed, grown
from provise.vision.captions import without_tags, without_writing
from provise.vision.colour import SAME_SHADE, like, to_rgb
from provise.vision.comparison import Comparison
from provise.vision.features import Features, Kind, Region, beside
from provise.vision.paint_regions import SMALLEST, Search
from provise.vision.shapes import Blob, is_compact, is_marker, union

CLEAR = 2.0  # The log odds, about 7 to 1, from which marks of any shape are believed.
UNLIKELY, HOPELESS = -3.0, -6.0  # Such regions are not worth measuring, or even comparing.
PATIENCE = 8  # After so many regions of one kind that are scenery, smaller ones are passed over.
TRANSLUCENT = 0.4  # The correlation with the source of paint that lets it show through.

Judged = list[tuple[float, Region]]


class Paint(NamedTuple):
    bits: Bits
    clear: bool = False  # If not, it is believed only in exactly the shape that was asked for.
    new: Bits | None = None  # All that is new in the colour, scenery included, if anything is.
    moved: bool = False  # It is a shape of the source's own, in a new place.


def log_odds(network: str, features: Features) -> float:
    weights = networks.weights("paint")
    inputs = np.array([*features.values()], np.float32)
    inputs = inputs.clip(*weights[f"{network}_range"])  # Nothing is known beyond what was fitted.
    hidden, last = weights[f"{network}_hidden"], weights[f"{network}_last"]
    return float(np.maximum(inputs @ hidden[:-1] + hidden[-1], 0) @ last[:-1] + last[-1])


def judged_regions(search: Search, judge: Callable[[Region], float]) -> Judged:
    """Each candidate with its log odds. What was found to be paint is not proposed again."""
    judged: Judged = []
    taken = np.zeros_like(search.coloured)
    for kind, found in _candidates(search, taken):
        misses = 0
        for blob in found:
            if np.count_nonzero(blob.bits & ~taken[blob.window()]) < blob.area / 8:
                continue
            region = Region(search, blob, kind)
            judged.append((odds := judge(region), region))
            if odds > 0:
                taken[blob.window(2)] |= grown(blob.within(taken, 2), 2)
            if (misses := 0 if odds > UNLIKELY else misses + 1) == PATIENCE:
                break
    return judged


def _candidates(search: Search, taken: Bits) -> Iterator[tuple[Kind, list[Blob]]]:
    """The caller adds to `taken` between one kind and the next."""
    shades = []
    for shade in search.flat_shades():
        shades.append(shade)
        yield "flat", search.in_shade(shade)
        if taken.any() and (len(shades) > 1 or not (search.vivid & ~taken).any()):
            break
    if shades and not taken.any():  # Scenery of nearly that shade may touch it.
        yield "flat", search.in_shade(shades[0], SAME_SHADE / 4)
    if (search.vivid & ~taken).any():
        yield "any", search.in_any_shade(taken)
    yield "wash", search.washes


def odds_alone(region: Region) -> float:
    if log_odds("glance", region.glance) < UNLIKELY - 0.5:  # A glance is less sure.
        return HOPELESS
    features = region.features
    # On scenery of its very colour, a marker is proposed only if a new outline rings it.
    if (
        features["new"] < 0.5 < features["same_beyond"]
        and features["closed"] > 1 - LITTLE
        and is_marker(region.blob)
    ):
        return 2 * CLEAR
    return log_odds("alone", features)


def best_of(judged: Judged) -> tuple[float, Region]:
    """Of two that are both surely paint, the larger shows the ink better."""
    return max(judged, key=lambda x: min(x[0], 3 * CLEAR) + (x[0] > 0) * x[1].glance["pixels"])


def compared(odds: float, region: Region, best_odds: float, best: Region) -> Features:
    return {"odds": odds, "best_odds": best_odds, **beside(region, best), **region.features}


def find_paint(pair: Comparison, colour: str) -> Paint:
    """The pixels that were painted in about this colour."""
    search = Search(pair, np.array(to_rgb(colour), np.float32))
    marks = np.zeros_like(pair.inside)
    if not (judged := judged_regions(search, odds_alone)):
        return Paint(marks)
    (best_odds, best), new = best_of(judged), search.fresh | search.washed
    # The strongest evidence comes first, unless one region is so clear that it shows the ink.
    is_possible = best_odds > UNLIKELY or np.count_nonzero(new) > MINOR * new.size
    if is_possible and best_odds <= CLEAR and (found := _all_that_is_new(search, judged)):
        return found._replace(clear=found.clear and best_odds > 0, new=new)
    if best_odds <= _least_odds(search):
        return Paint(marks, new=new)
    believed = [
        region
        for odds, region in judged
        if region is best
        or odds >= 2 * CLEAR
        or (odds > HOPELESS and log_odds("beside", compared(odds, region, best_odds, best)) > 0)
    ]
    # A wash with the colour of opaque paint is that paint again, with scenery stuck to it.
    if best.kind == "flat" and best.features["follows_source"] < TRANSLUCENT:
        believed = [r for r in believed if r.kind != "wash" or not _has_ink_of(r, best)]
    added = [region for region in believed if not _was_moved(region)]
    for region in added or believed:
        if region.kind == "flat":
            marks[region.blob.window(NEAR)] |= search.to_its_edge(region.blob, region.colour)
        else:
            marks[region.blob.window()] |= region.blob.bits
    # Shading can leave gaps within a mark.
    marks |= closed(marks, NEAR) & search.fresh & (pair.chroma > round(MUCH * np.ptp(best.colour)))
    _complete(marks, best)
    return Paint(without_writing(without_tags(marks)), best_odds > CLEAR, new, moved=not added)


def _least_odds(search: Search) -> float:
    """On another picture everything is new, scenery too. A sheet such as a plan has no scenery."""
    pair = search.pair
    # A grey thing on a warm ground passes for a wash, so the networks saw no other change.
    if search.changed_share < SMALLEST and search.more_was_added:
        return CLEAR / 2
    if pair.registered or search.changed_share <= 0.5:
        return 0
    return UNLIKELY if pair.is_sheet else CLEAR / 2


def _complete(marks: Bits, best: Region) -> None:
    """Never give part of a mark."""
    search = best.search
    if (search.vivid & ~grown(marks, 2)).any():
        marks |= _in_other_shades(marks, search)
    if best.features["follows_source"] > TRANSLUCENT:  # Its flat parts are not all of it.
        for wash in search.washes:
            found = marks[wash.window()][wash.bits].mean()
            if found > (0 if _has_ink_of(Region(search, wash, "wash"), best) else 0.5):
                marks[wash.window()] |= wash.bits


def _in_other_shades(marks: Bits, search: Search) -> Bits:
    """Marks run on in other shades if there is no scenery, or if nothing is new but paint."""
    pair, area, is_sheet = search.pair, np.count_nonzero(marks), search.pair.is_sheet
    most_changes = np.inf if is_sheet else LITTLE * area
    if np.count_nonzero(search.changed & ~search.other_paint) >= most_changes:
        return marks
    if not is_sheet and search.more_was_added:
        return marks
    touching = [b for b in search.in_any_shade(np.zeros_like(marks)) if b.touches(marks)]
    whole = marks | union([b for b in touching if is_sheet or area > MINOR * b.area], marks)
    rest = pair.new & pair.known & ~grown(whole, NEAR) & ~search.other_paint
    return whole if np.count_nonzero(rest) < most_changes else marks


def _has_ink_of(region: Region, best: Region) -> bool:
    return bool(np.abs(region.colour - best.colour).max() < SAME_SHADE)


def _was_moved(region: Region) -> bool:
    """Is the only other change that about as much of its colour has gone from nearby?"""
    share = region.blob.area / region.search.coloured.size
    lost, had = (np.expm1(region.features[name]) for name in ("lost", "had"))
    return bool(region.search.changed_share / 2 < share and max(0.5, had / 4) < lost < 2)


def _all_that_is_new(search: Search, judged: Judged) -> Paint | None:
    """If all else is unchanged, what is new in the colour is the mark, however it looks. So it is
    on a diagram that lacked the colour, where there is no scenery.
    """
    pair, largest = search.pair, max((region for _, region in judged), key=lambda r: r.blob.area)
    best_odds, best = best_of(judged)
    least = MINOR * largest.blob.area
    # A likely marker is a whole mark, unless paint lies over much of the picture.
    is_widespread = largest.blob.area > MINOR * pair.inside.size
    stands_alone = best_odds > 0 and not is_widespread and is_compact(best.blob)
    if stands_alone and best.blob.area < least:
        return None
    # Specks that look nothing like paint are what compression leaves around it.
    regions = [r for odds, r in judged if odds > UNLIKELY or r.blob.area > least]
    washes = [wash for wash in search.washes if wash.area > least]
    marks = union([*washes, *(region.blob for region in regions)], pair.inside)
    area, whole = np.count_nonzero(marks), np.count_nonzero(pair.inside)
    if pair.redrawn or not SMALLEST * whole / 2 < area < NEARLY_ALL * whole:
        return None
    if np.count_nonzero(marks & search.other_paint) > area / 2:  # It is that paint's fringe.
        return None
    had = grown(like(pair.source, largest.colour, 2 * SAME_SHADE), NEAR)
    others = np.count_nonzero(search.changed & ~had & ~search.other_paint)
    on_a_diagram = pair.registered and pair.source_detail < LITTLE and not largest.features["had"]
    may_be_scenery = (best_odds <= CLEAR / 2 or stands_alone) and search.more_was_added
    if (others > LITTLE * area or may_be_scenery) and not on_a_diagram:
        return None
    return Paint(without_writing(without_tags(marks)), on_a_diagram)
