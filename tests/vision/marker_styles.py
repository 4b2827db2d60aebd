"""Masks of markers that anyone could count. They share no code with those that the network saw."""

import cv2
import numpy as np

from provise.core.errors import NoAnswer
from provise.vision.captions import without_tags, without_writing
from provise.vision.markers import markers

STYLES = "star", "hollow star", "numbered star", "dot", "numbered dot", "ring", "square"
SITUATIONS = "apart", "touching", "sizes", "cut", "word", "number", "tag"


def _write(sheet, text, centre, height, level, weight):
    scale = cv2.getFontScaleFromHeight(0, int(height), weight)
    width = cv2.getTextSize(text, 0, scale, weight)[0][0]
    corner = np.int32(centre + np.array([-width / 2, 0.4 * height])).tolist()
    cv2.putText(sheet, text, corner, 0, scale, level, weight, cv2.LINE_AA)


def _centres(situation, radius, touching, rng):
    count, centres = rng.integers(1, 9), []
    for centre in rng.uniform(radius + 25, (487 - radius, 340 - radius), (200, 2)):
        if len(centres) < count and all(np.hypot(*centre - x) > 4 * radius + 45 for x in centres):
            centres.append(centre)
    if situation == "touching":
        centres.append(centres[0] + touching)
    if situation == "cut":
        min(centres, key=lambda centre: centre[0])[0] = radius * rng.uniform(0.4, 0.8)
    return centres


def styled(style, situation, seed):
    """A mask with a ragged edge, and how many markers it has."""
    rng, sheet = np.random.default_rng(seed), np.zeros((384, 512), np.uint8)
    is_star, stretch = "star" in style, rng.choice([1, 1, 1.3, 0.77])
    radius = np.exp(
        rng.uniform(*np.log((9 if style == "star" else 14, 36) if is_star else (6.5, 25)))
    )
    corners = np.tile([1, rng.uniform(0.38, 0.55)], 5) if is_star else np.ones(40)
    corners = np.full(4, 1.2) if style == "square" else corners
    way, width = rng.uniform(0, 7), int(rng.integers(2, 5))
    touching = np.array([np.cos(way) * stretch, np.sin(way)]) * radius * (1.5 if is_star else 1.9)
    centres = _centres(situation, radius, touching, rng)
    for number, centre in enumerate(centres, 1):
        own = radius * (rng.uniform(0.6, 1.1) if situation == "sizes" else 1)
        turns = np.linspace(0, 2 * np.pi, len(corners), endpoint=False)
        turns += np.pi / 4 if style == "square" else rng.normal(0, 0.15)
        outline = centre + np.c_[np.sin(turns) * stretch, -np.cos(turns)] * own * corners[:, None]
        if style in ("hollow star", "ring"):
            cv2.polylines(sheet, [np.int32(16 * outline)], True, 255, width, cv2.LINE_AA, 4)
        else:
            cv2.fillPoly(sheet, [np.int32(16 * outline)], 255, cv2.LINE_AA, 4)
        if "numbered" in style:
            _write(sheet, str(number), centre, max(6, own * (0.6 if is_star else 1.1)), 0, 1)
        if situation == "number":
            _write(
                sheet, str(number), centre + np.array([own * stretch + 10, -0.6 * own]), 14, 255, 2
            )
        below = centre + np.array([0, own + 9 + seed % 3 * 2])
        if situation == "word":
            _write(sheet, "apple", below + np.array([0, 4]), 13, 255, 1 + seed % 2)
        if situation == "tag":
            cv2.rectangle(
                sheet, *np.int32(below + np.array([(-26, -9), (26, 9)])).tolist(), 255, -1
            )
            _write(sheet, "cup", below, 11, 0, 1)
    noise = cv2.GaussianBlur(rng.standard_normal(sheet.shape, np.float32), (0, 0), 1.5)
    ragged = cv2.GaussianBlur(sheet, (0, 0), 0.7) + noise / noise.std() * rng.uniform(0, 22)
    return ragged > 127, len(centres)


def outcome(style, situation, seed):
    bits, count = styled(style, situation, seed)
    try:
        found = len(markers(without_writing(without_tags(bits))))
    except NoAnswer:
        return "missed"
    return "right" if found == count else "wrong" if found else "missed"
