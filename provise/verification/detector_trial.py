"""A detector that can find nothing would fail every image, so it is tried on known ones first."""

from functools import cache
from importlib.resources import as_file, files

from provise.core.errors import InputError
from provise.models.local.perception import Detector
from provise.vision.images import load

# Photos that scikit-image installs, each filled by one everyday thing.
KNOWN_PHOTOS = {"cat": "chelsea.png", "cup": "coffee.png", "person": "astronaut.png"}


@cache
def try_detector(detector: Detector, name: str, threshold: float | None = None) -> None:
    for thing, photo in KNOWN_PHOTOS.items():
        with as_file(files("skimage.data") / photo) as path:
            if detector.detect(load(path), [thing], threshold)[0]:
                return
    fix = "Name another detector"
    raise InputError(
        f"the detector {name} finds no cat, cup or person in plain photos of them, so it would "
        f"fail every image. {f'Lower `threshold` from {threshold:g}' if threshold else fix}."
    )
