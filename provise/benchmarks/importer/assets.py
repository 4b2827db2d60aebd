"""Bring images into a package, from paths, base64 or bytes, each once and as it came."""

import base64
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from provise.benchmarks.data_folder import DataFolder
from provise.benchmarks.importer.raw import RawData
from provise.benchmarks.importer.values import shown, unpacked
from provise.benchmarks.package_records import require_stills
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


def _paths_meant(path: str) -> list[str]:
    """Records of the paper's authors may name a file by its place in their own tree."""
    bare = re.sub(r"^(.*/)?(benchmarks_full|benchmarks|subbenchmarks)/", "", path)
    return [path, bare, *(name.replace("/mask/", "/masks/") for name in (path, bare))]


@dataclass
class Assets:
    """Stores the images of one table. All tables share `stored`, by path in the package."""

    raw: RawData
    table: str
    places: list[tuple[DataFolder, str]]
    package: Path
    stored: dict[str, ImageFile]

    def store(self, value: Any) -> str:
        """Put an image in the package, and give its path there."""
        if (data := embedded(value)) is not None:
            return self._keep(data)
        if isinstance(value, str | int) and str(value).isdecimal() and str(value) in self._by_index:
            return self._by_index[str(value)]
        name = value.get("path") if isinstance(value, dict) else value
        if not isinstance(name, str):
            raise InputError(
                f"found {shown(value)}, which is not an image: a path, base64 or bytes."
            )
        data = read_bytes(path := self._find(name.strip()))
        with within(path):
            return self._keep(data)

    @cached_property
    def _by_index(self) -> dict[str, str]:
        """In VLMEvalKit's tables, a row's `image` may be the `index` of the row that holds it."""
        rows = (r.values for r in self.raw.rows(self.table) if embedded(r.values.get("image")))
        return {str(row.get("index")): self.store(row["image"]) for row in rows}

    def _find(self, name: str) -> Path:
        """The file of this name in the first of the places that has one."""
        require_stills(name)
        if re.match(r"\w+://", name):
            raise InputError(
                f"{shown(name)} is a URL, and URLs are not fetched. Download the images, and "
                "name their files."
            )
        for meant, (folder, base) in product(_paths_meant(name), self.places):
            if (path := folder.locate(base, meant)).is_file():
                return path
        tried = ", ".join(dict.fromkeys(str(folder.root / base) for folder, base in self.places))
        raise InputError(
            f"there is no file {shown(name)} in {tried}. Correct it, or name the images' folder "
            "with --images DIR."
        )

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
