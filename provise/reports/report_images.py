"""The report's images: small copies, each written once."""

import logging
from pathlib import Path

from PIL import Image

from provise.core.errors import InputError
from provise.core.files import read_bytes, write_whole
from provise.core.hashing import digest_bytes
from provise.vision.images import RGB, decode, encode, shrink

_LONGEST_SIDE = 640  # As large as the page shows one. The run folder keeps the originals.
_QUALITY = 85
_NAME_LENGTH = 20
log = logging.getLogger(__name__)


class ReportImages:
    """Images are named by their content. Several threads may add to it at once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._used: set[str] = set()
        self._copies: dict[Path, str | None] = {}

    def copy(self, path: Path) -> str | None:
        """The copy's name; None if the image is missing or damaged."""
        if path not in self._copies:
            try:
                self._copies[path] = self.add(read_bytes(path))
            except InputError:
                log.warning("%s is missing or damaged, so the report leaves it out.", path)
                self._copies[path] = None
        return self._copies[path]

    def size(self, name: str) -> tuple[int, int]:
        with Image.open(self._folder / name) as image:
            return image.size

    def add(self, image: bytes | RGB) -> str:
        content = image if isinstance(image, bytes) else image.tobytes()
        name = f"{digest_bytes(content)[:_NAME_LENGTH]}.jpg"
        if not (self._folder / name).exists():
            small = shrink(decode(image) if isinstance(image, bytes) else image, _LONGEST_SIDE)
            write_whole(self._folder / name, encode(small, ".jpg", _QUALITY))
        self._used.add(name)
        return name

    def drop_unused(self) -> None:
        """Remove what only an earlier report in this folder showed."""
        for path in self._folder.glob("[0-9a-f]" * _NAME_LENGTH + ".jpg"):
            if path.name not in self._used:
                path.unlink()
