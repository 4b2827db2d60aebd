"""Images, layouts and stand-ins for the verification tools."""

import json
import math
import re
from pathlib import Path

import cv2
import numpy as np

from provise.vision.images import encode
from tests.support import apis, rendering

GENERATOR, JUDGE = "openai:stand-in", "openai:stand-in-vlm"


def save(path, image):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode(image, path.suffix))
    return path


def disc(x=0.5, radius=0.25, side=256, ground=230, ink=30, y=0.5):
    ys, xs = (np.indices((side, side)) + 0.5) / side
    grey = np.where(np.hypot(xs - x, ys - y) <= radius, ink, ground).astype(np.uint8)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)


def closed_form(x, radius):
    """The five VTL values of a disc."""
    offset, void, packing, cohesion = x - 0.5, 1 - math.pi * radius**2, math.pi / 4, 1 - radius / 3
    pull = 0.4 * abs(offset) + 0.3 * void + 0.2 * (1 - packing) + 0.1 * (1 - cohesion)
    return [offset, void, packing, cohesion, pull]


def blank(side=64):
    return np.full((side, side, 3), 128, np.uint8)


def drawn(image):
    """The stand-in server's reply with this image."""
    return apis.images_reply(encode(image), None)


def shy_painter(call):
    """Not a model: told to, it goes a quarter of the frame right, and barely left."""
    x = 0.75 if "right" in call.prompt else 0.45 if "left" in call.prompt else 0.5
    radius = 0.1 if re.search("very small", call.prompt) else 0.2
    return drawn(disc(x, radius))


def tabbed(scene):
    """JSON that is not also YAML."""
    return json.dumps(scene.model_dump(mode="json"), indent="\t")


def lay_out(root, key, case, number=0, *, scenes=True, side=96):
    """One rendered case in GenSpace's official layout, with its exact scenes beside it."""
    half, task = key.split("/")
    for folder, scene in ((half, case.scene), (f"{half}_unedit", case.original)):
        if scene is not None:
            image = save(
                Path(root, folder, task, f"{number}.png"), rendering.render(scene, side).rgb
            )
            if scenes:
                image.with_suffix(".scene.json").write_text(tabbed(scene))
    names = " ".join(f"<{name}>" for name in case.names)
    Path(root, half, task, f"{number}.txt").write_text(names + "\n")


def write_rows(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path(path)


def person(quality=80, correspondence=60, **parts):
    """A judge's prediction for AGHI-QA."""
    states = dict.fromkeys(("face", "body", "arm", "hand", "leg", "foot"), "sound") | parts
    return {"quality": quality, "correspondence": correspondence, **states}
