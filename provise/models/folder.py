"""Replies that were made elsewhere and saved in a folder."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

from provise.core.errors import InputError
from provise.core.files import read_bytes
from provise.core.paths import caseless, file_stem
from provise.core.replies import Reply
from provise.core.text_files import read_text
from provise.models.base import MissingReplyError, Model, ProviderError, Request, provider
from provise.models.runner_output import RunnerOutput
from provise.vision.images import IMAGE_SUFFIXES, RARER_IMAGE_SUFFIXES

log = logging.getLogger(__name__)
SENT_PROMPT = "sent_prompt"  # In a reply's details, where the folder says what was really asked.
# The usual suffixes first, so that a TIFF original may lie beside its PNG.
_SUFFIXES = {"image": (IMAGE_SUFFIXES, RARER_IMAGE_SUFFIXES), "text": ((".txt",),)}
# What ComfyUI, a browser or a file manager adds. A plain `_2` may well be part of another id.
_COUNTER = re.compile(r"(_\d{5}_| ?\(\d+\)|( -)? copy( \d+)?)$")


class FolderModel(Model):
    cached = False
    concurrency = 1  # Files are copied far quicker than they are read, and threads only contend.
    has_one_reply = True

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Ids are looked up in these listings and never joined to a path, so none can lead outside.
        self._exact: dict[str, list[Path]] = {}
        self._alike: dict[str, list[Path]] = {}
        self._taken_for: dict[Path, str] = {}
        self._runner = RunnerOutput(folder, (), ())
        self._ids: set[str] = set()
        self._own_stems: set[str] = set()
        self._warned = False

    def learn_ids(self, ids: Iterable[str]) -> None:
        """A file with exactly the name of one of these is taken for no other."""
        self._ids = set(ids)
        self._own_stems = {stem for name in self._ids for stem in (name, file_stem(name))}

    def connect(self) -> None:
        if not self._folder.is_dir():
            raise InputError(
                f"{self._folder} is not a folder. Name the one that holds the replies."
            )
        for path in sorted(filter(Path.is_file, self._folder.rglob("*"))):
            name = path.relative_to(self._folder)
            stem = name.with_suffix("").as_posix()
            self._exact.setdefault(stem, []).append(name)
            for plain in {caseless(stem), _COUNTER.sub("", caseless(stem))}:
                self._alike.setdefault(plain, []).append(name)
        names = self._unclaimed(name for names in self._exact.values() for name in names)
        self._runner = RunnerOutput(self._folder, names, self._ids)

    def send(self, request: Request) -> Reply:
        path = self._folder / (name := self._find(request))
        if request.wants == "text":
            return Reply(text=read_text(path), details={"file": path.name})
        details = {"file": path.name} | self._asked(name, request)
        return Reply(image=read_bytes(path), details=dict(details))

    def _asked(self, name: Path, request: Request) -> dict[str, str]:
        if (sent := self._runner.prompt(name, request.id)) is None:
            return {}
        if sent.strip() != request.prompt and not self._warned:
            self._warned = True
            log.warning(
                "%s was drawn for a different prompt from its protocol's, and other replies may "
                "have been too. Each result records the prompt that was sent.",
                self._folder / name,
            )
        return {SENT_PROMPT: sent}

    def _find(self, request: Request) -> Path:
        stems = dict.fromkeys((request.id, file_stem(request.id)))
        exact = [name for stem in stems for name in self._exact.get(stem, ())]
        alike = [name for stem in set(map(caseless, stems)) for name in self._alike.get(stem, ())]
        candidates = (
            sorted(name for name in names if name.suffix.lower() in suffixes)
            for names in (exact, self._runner.drawings(request.id), self._unclaimed(alike))
            for suffixes in _SUFFIXES[request.wants]
        )
        if not (found := next(filter(None, candidates), None)):
            raise MissingReplyError(f"{self._folder} {self._missing(request)}", "this_request")
        if len(found) > 1:
            problem = f"holds {' and '.join(map(str, found))}. Keep one."
        elif len(ids := self._runner.claimants(found[0], request.id)) > 1:
            problem = (
                f"has only {found[0]} for {' and '.join(map(repr, sorted(ids)))}, and it cannot be "
                "told whose it is. Give each a file of exactly its name."
            )
        elif (other := self._taken_for.setdefault(found[0], request.id)) != request.id:
            problem = (
                f"has only {found[0]} for both {other!r} and {request.id!r}. Give each a file of "
                "exactly its name, and run into a new folder."
            )
        else:
            return found[0]
        raise ProviderError(f"{self._folder} {problem}", "this_request")

    def _unclaimed(self, names: Iterable[Path]) -> list[Path]:
        return [name for name in names if name.with_suffix("").as_posix() not in self._own_stems]

    def _missing(self, request: Request) -> str:
        plain = caseless(request.id)
        as_a_word = re.compile(rf"(?<![^\W_]){re.escape(plain)}(?![^\W_])")
        stems = [stem for stem in self._alike if plain in stem and as_a_word.search(stem)]
        near = sorted({str(name) for stem in stems for name in self._unclaimed(self._alike[stem])})
        fix = f"If it is {' or '.join(near[:3])}, rename or convert that." if near else "Add it."
        suffixes = " or ".join(_SUFFIXES[request.wants][0])
        return f"has no {request.id} with the suffix {suffixes}. {fix}"


@provider(version=1)
def folder(name: str) -> Model:
    """Replies made elsewhere: `folder:DIR` reads `<id>.png` or another kind of image, or
    `<id>.txt` for answers in text. DIR may be an output folder of the paper's own runner."""
    return FolderModel(Path(name).expanduser())
