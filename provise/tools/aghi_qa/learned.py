"""Features from local models, for a fitted head. Each is named BLOCK:NAME."""

import math
from collections.abc import Iterable
from itertools import product

from provise.core.samples import Question
from provise.drawings.base import component
from provise.drawings.views import Features
from provise.models.local.perception import MATCHER, TOOL_DETECTOR, Detector, Encoder, Matcher
from provise.models.local.weights import Weights, loaded_once, require_local
from provise.tools.aghi_qa.components import PARTS, SIMILARITY, Portrait
from provise.vision.boxes import area, around, corners
from provise.vision.images import resize

# A whole image shrunk to a model's 224 pixels loses the blur and artefacts that people rate.
_ZOOM = 4  # So a tile at the centre spans a quarter of the image's shorter side.
_PHRASES = {part: f"human {part}" for part in PARTS}
_MOST_CROPS = 3  # Of each part, the surest first.
_CONTEXT = 0.25  # Of a part's box: a flaw often lies where it joins the body.
_CROP_SIDE = 112  # Few parts are larger than this in a picture of several people.
_SMALLEST = 1e-4  # Of the image's area, so that an absent part has a size.


def _block(name: str, values: Iterable[float]) -> dict[str, float]:
    return {f"{name}:{n}": round(float(value), 5) for n, value in enumerate(values)}


@component(version=1, method="learned")
def learned_features(portrait: Portrait, features: Features) -> Portrait:
    """Add DINOv2's embedding of the whole image. Scorers from earlier releases use it."""
    embedding = loaded_once(Encoder, features.weights, None).embed(portrait.rgb)
    return portrait.measured({f"learned_{n}": value for n, value in enumerate(embedding)})


@component(version=1, method="learned")
def matched_features(portrait: Portrait, question: Question, *, model: str = MATCHER) -> Portrait:
    """Add SigLIP's embedding of the image, and its similarity to the prompt."""
    require_local()
    matcher = loaded_once(Matcher, Weights.pinned(model), None)
    (whole,) = matcher.embed([portrait.rgb])
    found = portrait.measured(_block("image", whole))
    if not question.text.strip():
        return found
    similarity = round(float(whole @ matcher.text(question.text)), 6)
    return found.measured({SIMILARITY: similarity}, prompt_similarity=similarity)


@component(version=1, method="learned")
def detail_features(portrait: Portrait, features: Features, *, model: str = MATCHER) -> Portrait:
    """Add SigLIP's and DINOv2's embeddings of four close crops, which show fine detail."""
    height, width = portrait.rgb.shape[:2]
    side = max(1, min(height, width) // _ZOOM)
    starts = product(*((max(0, n // 2 - side), n // 2) for n in (height, width)))
    tiles = [portrait.rgb[y : y + side, x : x + side] for y, x in starts]
    matched = loaded_once(Matcher, Weights.pinned(model), None).embed(tiles)
    encoded = loaded_once(Encoder, features.weights, None).class_tokens(tiles)
    values = _block("detail", matched.mean(axis=0)) | _block("texture", encoded.mean(axis=0))
    return portrait.measured(values)


@component(version=1, method="learned")
def part_features(
    portrait: Portrait, features: Features, *, detector: str = TOOL_DETECTOR
) -> Portrait:
    """Find the six body parts, and add their sizes and DINOv2's embedding of their crops."""
    model = loaded_once(Detector, Weights.pinned(detector), None)
    encoder = loaded_once(Encoder, features.weights, None)
    detections = model.detect(portrait.rgb, list(_PHRASES.values()))
    for part, found in zip(PARTS, detections, strict=True):
        shown = found[:_MOST_CROPS]
        crops = [around(portrait.rgb, each.box, _CONTEXT) for each in shown]
        seen = encoder.class_tokens(
            [resize(crop, _CROP_SIDE, _CROP_SIDE) for crop in crops], _CROP_SIDE
        )
        sizes = [float(area(corners(each.box))) for each in shown] or [0]
        boxes = (
            shown[0].score if shown else 0,
            math.log1p(len(found)),
            math.log(min(sizes) + _SMALLEST),
        )
        values = _block(part, seen.sum(axis=0) / max(len(seen), 1)) | _block(f"{part}_boxes", boxes)
        portrait = portrait.measured(values, **{f"{part}_visible": bool(found)})
    return portrait
