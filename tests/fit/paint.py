"""Fit the weights that tell paint from scenery.

The last tenth of the pictures is left out of the fit, and gives the figures that are printed.
"""

from itertools import product
from multiprocessing import Pool
from typing import NamedTuple

import cv2
import numpy as np

from provise.vision import paint
from provise.vision.arrays import depth_inside, grown
from provise.vision.colour import to_rgb
from provise.vision.comparison import Comparison
from provise.vision.networks import file_of
from provise.vision.paint_regions import Search
from provise.vision.shapes import Blob
from tests.fit.network import fitted, predicted
from tests.fit.pictures import picture, plan

PICTURES = 8000
MOST_ALIKE = 6  # About so many of a picture's regions with one label are measured.
# Each group of features, by the name of its first.
GROUPS = {
    "glance": "flat",
    "fill": "new",
    "edge": "in_view",
    "shape": "width",
    "context": "share_of_new",
}
# More of these can only raise the odds, or only lower them. So the networks cannot learn a quirk of
# our pictures in their place, and a purer, flatter or crisper mark than any of ours is still paint.
FOR_PAINT = {
    *("chroma", "value", "saturation", "new", "new_share", "share_of_new", "odds"),
    *("low_step", "usual_step", "crisp", "closed", "symmetric", "star", "even"),
}
AGAINST_PAINT = {
    *("off_hue", "spread", "uneven", "shaded", "unexplained"),
    *("washed_beyond", "change_beyond", "changed", "had", "lost"),
    *("other_colour", "other_mixture", "other_hue", "gap", "other_uneven", "other_star"),
}


def signs_of(names):
    return np.array([(name in FOR_PAINT) - (name in AGAINST_PAINT) for name in names])


def is_paint(blob, truth, whole):
    """Is it most of a mark, whose area is `whole`, or a length of one? A patch within a mark is
    not: it would be a false answer. None if it is too near the line to teach anything.
    """
    own, true = blob.within(truth, 6), truth[blob.window(6)]
    pure = grown(true, 1)[own].mean()
    rim = own & (depth_inside(own) <= 1)
    complete = max(blob.area / whole, (depth_inside(true)[rim] < 4.5).mean())
    if pure > 0.85 and complete > 0.75:
        return True
    return False if pure < 0.6 or complete < 0.55 else None


class Example(NamedTuple):
    """What is kept of a region, without its pictures."""

    blob: Blob
    colour: np.ndarray
    under: np.ndarray
    glance: dict
    features: dict
    paint: bool | None
    speck: bool  # It is paint, but too little of a mark to be believed by itself.
    weight: float


def examples(seed, make=picture):
    made, rng = make(seed), np.random.default_rng(seed)
    inside = np.pad(np.ones_like(made.paint)[2:-2, 2:-2], 2)
    pair = Comparison(made.drawn, made.source, inside, inside, made.registered)
    search, labels = Search(pair, np.float32(to_rgb(made.colour))), {}

    _, marks, stats, _ = cv2.connectedComponentsWithStats(made.paint.view(np.uint8))

    def whole(blob):
        return stats[marks[blob.window()][blob.bits].max(), cv2.CC_STAT_AREA]

    def judge(region):
        """The truth stands in for the network, and at times overlooks paint as that will."""
        labels[region] = is_paint(region.blob, made.paint, whole(region.blob))
        return 1 if labels[region] and rng.random() < 0.85 else -1 if labels[region] else -9

    regions, kept = [region for _, region in paint.judged_regions(search, judge)], []
    for region in regions:
        blob, label = region.blob, labels[region]
        alike = sum(labels[other] == label for other in regions)
        if rng.random() < (chance := min(1, MOST_ALIKE / alike)):
            speck = bool(label) and blob.area < min(60, whole(blob) / 3)
            # A speck matters less than a dot, and a picture with many marks is still one picture.
            weight = min(1, blob.area / 80) / (min(alike, MOST_ALIKE) if label else chance) ** 0.5
            measures = region.colour, region.under, region.glance, region.features
            kept.append(Example(blob, *measures, label, speck, weight))
    return kept


def measured(count=PICTURES):
    """The examples of some pictures, and of a fifth as many plans."""
    jobs = [*product(range(count // 5), [plan]), *product(range(count), [picture])]
    cv2.setNumThreads(1)
    with Pool() as pool:
        return pool.starmap(examples, jobs, chunksize=50)


def fit(name, rows, held_from, **options):
    """Each row has some features, a label, a weight and its picture's number."""
    features, *rest = zip(*(row for row in rows if row[1] is not None), strict=True)
    names, inputs = list(features[0]), np.float32([[*each.values()] for each in features])
    labels, weights, numbers = map(np.array, rest)
    used = numbers < held_from
    network = fitted(inputs[used], labels[used], weights[used], signs_of(names), **options)
    wrong = (predicted(network, inputs) > 0) != labels
    missed, false = (np.average(wrong, weights=weights * ~used * (labels == x)) for x in (1, 0))
    print(
        f"{name}: fitted on {used.sum()} regions, {labels[used].mean():.0%} of them paint. Of the "
        f"others, it misses {missed:.1%} of the paint and accepts {false:.1%} of the scenery."
    )
    return network | {"features": np.array(names)}


def fit_all(pictures):
    held_from = 0.9 * len(pictures)
    every = [(each, number) for number, found in enumerate(pictures) for each in found]
    rows = [(each.glance, each.paint, each.weight, number) for each, number in every]
    networks = {"glance": fit("glance", rows, held_from, members=1)}
    rows = [(x.features, x.paint and not x.speck, x.weight, number) for x, number in every]
    networks["alone"], rows = fit("alone", rows, held_from), []
    for number, found in enumerate(pictures):
        if found:
            odds = predicted(networks["alone"], np.float32([[*x.features.values()] for x in found]))
            judged = list(zip(odds, found, strict=True))
            best_odds, best = paint.best_of(judged)
            rows += [
                (paint.compared(own, each, best_odds, best), each.paint, each.weight, number)
                for own, each in judged
                if best_odds > 0 and each is not best and own > paint.HOPELESS
            ]
    networks["beside"] = fit("beside", rows, held_from)
    arrays = {f"{name}_{part}": x for name, parts in networks.items() for part, x in parts.items()}
    np.savez_compressed(file_of("paint"), **arrays)


def ablate(pictures):
    """Fit the first network without each group of features, and give its loss on held-out ones."""
    rows = [(x, n) for n, found in enumerate(pictures) for x in found if x.paint is not None]
    names, inputs = list(rows[0][0].features), np.float32([[*x.features.values()] for x, _ in rows])
    labels, weights, used = map(
        np.array,
        zip(*((x.paint and not x.speck, x.weight, n % 5 > 0) for x, n in rows), strict=True),
    )
    starts = [names.index(first) for first in GROUPS.values()]
    groups = zip(GROUPS, starts, [*starts[1:], len(names)], strict=True)
    for group, start, end in [("nothing", 0, 0), *groups]:
        kept = np.delete(np.arange(len(names)), np.s_[start:end])
        network = fitted(
            inputs[used][:, kept], labels[used], weights[used], signs_of(names)[kept], 1
        )
        odds = predicted(network, inputs[:, kept])
        loss = np.average(np.logaddexp(0, np.where(labels, -odds, odds)), weights=weights * ~used)
        print(f"without {group}: log loss {loss:.3f}")
