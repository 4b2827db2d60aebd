"""Replies that were made elsewhere and saved in a folder."""

from pathlib import Path

from provise.core.errors import InputError
from provise.core.files import file_stem, read_bytes, read_text
from provise.core.replies import Reply
from provise.models.base import Model, ProviderError, Request, provider
from provise.vision.images import IMAGE_SUFFIXES

_SUFFIXES = {"image": IMAGE_SUFFIXES, "text": (".txt",)}


class FolderModel(Model):
    cached = False

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Ids are looked up in this listing and never joined to a path, so none can lead outside.
        self._files: dict[str, list[Path]] = {}

    def connect(self) -> None:
        if not self._folder.is_dir():
            raise InputError(
                f"{self._folder} is not a folder. Name the one that holds the replies."
            )
        for path in sorted(self._folder.rglob("*")):
            stem = path.relative_to(self._folder).with_suffix("").as_posix()
            self._files.setdefault(stem, []).append(path)

    def send(self, request: Request) -> Reply:
        stems = dict.fromkeys((request.id, file_stem(request.id)))
        named = [path for stem in stems for path in self._files.get(stem, ())]
        suffixes = _SUFFIXES[request.wants]
        found = [path for path in named if path.suffix.lower() in suffixes]
        if len(found) != 1:
            problem = (
                f"holds {' and '.join(path.name for path in found)}. Keep one."
                if found
                else f"has no {request.id} with the suffix {' or '.join(suffixes)}. Add it."
            )
            raise ProviderError(f"{self._folder} {problem}", "this_request")
        if request.wants == "text":
            return Reply(text=read_text(found[0]), details={"file": found[0].name})
        return Reply(image=read_bytes(found[0]), details={"file": found[0].name})


@provider(version=1)
def folder(name: str) -> Model:
    """Replies made elsewhere: `folder:DIR` reads `<id>.png`, `.jpg`, `.jpeg` or `.webp`, or
    `<id>.txt` for answers in text."""
    return FolderModel(Path(name).expanduser())
