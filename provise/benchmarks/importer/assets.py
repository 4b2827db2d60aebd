"""Bring images into a package, from paths, base64 or bytes, each once and as it came."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from provise.benchmarks.data_folder import DataFolder
from provise.benchmarks.importer.values import shown, unpacked
from provise.benchmarks.package_records import require_stills
from provise.benchmarks.paper_records import paths_meant
from provise.core.errors import InputError, within
from provise.core.files import read_bytes
from provise.core.hashing import digest_bytes
from provise.core.samples import ImageFile
from provise.vision.images import decode, suffix_of

# How PNG, JPEG, WebP, GIF, BMP, TIFF and AVIF begin in base64.
_STARTS = r"iVBOR|/9j/|UklGR|R0lGO|Qk|SUkq|TU0A|AAAA.{2}Z0eXBhdmlm"
_BASE64 = re.compile(rf"(?:data:[^,]*;base64,|(?={_STARTS}))([^.]{{40,}})")


def embedded(value: Any) -> bytes | None:
    """The image that a value holds; None if it can at most name one."""
    if isinstance(value, dict):
        return embedded(value.get("bytes"))
    if isinstance(value, np.ndarray):
        return cv2.imencode(".png", value.astype(np.uint8) * np.uint8(255))[1].tobytes()
    if isinstance(value, str) and (found := _BASE64.fullmatch(value.strip())):
        try:
            return base64.b64decode(found[1] + "==")
        except ValueError:
            raise InputError("the image's base64 is cut short or damaged. Replace it.") from None
    return value if isinstance(value, bytes) else None


def holds_image(value: Any) -> bool:
    if isinstance(value := unpacked(value), list | dict):
        return any(map(holds_image, value.values() if isinstance(value, dict) else value))
    return isinstance(value, bytes | np.ndarray) or bool(_BASE64.fullmatch(str(value).strip()))


def find_file(name: str, places: Sequence[tuple[DataFolder, str]]) -> Path:
    """The file of this name in the first of the places that has one."""
    if re.match(r"\w+://", name):
        raise InputError(
            f"{shown(name)} is a URL, and URLs are not fetched. Download the images, and "
            "name their files."
        )
    for meant, (folder, base) in product(paths_meant(name), places):
        if (path := folder.locate(base, meant)).is_file():
            return path
    tried = ", ".join(dict.fromkeys(str(folder.root / base) for folder, base in places))
    raise InputError(
        f"there is no file {shown(name)} in {tried}. Correct it, or name the images' folder with "
        "--images DIR."
    )


@dataclass
class Assets:
    """`stored` is keyed by the path that a package's record gives."""

    package: Path
    stored: dict[str, ImageFile] = field(default_factory=dict)

    def store(self, value: Any, places: Sequence[tuple[DataFolder, str]]) -> str:
        if (data := embedded(value)) is not None:
            return self._keep(data)
        name = value.get("path") if isinstance(value, dict) else value
        if not isinstance(name, str):
            raise InputError(
                f"found {shown(value)}, which is not an image: a path, base64 or bytes."
            )
        require_stills(name.strip())
        data = read_bytes(path := find_file(name.strip(), places))
        with within(path):
            return self._keep(data)

    def _keep(self, data: bytes) -> str:
        digest, suffix = digest_bytes(data), suffix_of(data)
        name = f"assets/{digest[:24]}{suffix}"
        if name not in self.stored:
            height, width = decode(data).shape[:2]
            (path := self.package / name).parent.mkdir(exist_ok=True)
            path.write_bytes(data)
            self.stored[name] = ImageFile(
                path=path, digest=digest, width=width, height=height, suffix=suffix
            )
        return name
