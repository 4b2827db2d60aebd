"""Which weights a name means, and where they run."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from threading import RLock
from typing import Any

from provise.core.errors import InputError, MissingExtraError, missing_extra
from provise.core.files import read_json

_SAMPLED = 1 << 20  # Bytes from each end of a file: hashing a whole checkpoint takes minutes.
# transformers' lazy imports and its loading are not safe from several threads at once.
_LOADING = RLock()
_LOADED: dict[tuple[Any, ...], Any] = {}


def has_local(*packages: str) -> bool:
    return all(find_spec(name) for name in ("torch", "transformers", *packages))


def require_local(*packages: str) -> None:
    if not has_local(*packages):
        raise missing_extra("local")


@dataclass(frozen=True)
class Weights:
    """A repository on the Hub at one commit, or a folder with a digest of its files."""

    name: str
    revision: str

    @classmethod
    def find(cls, name: str, revision: str | None = None, marker: str = "config.json") -> "Weights":
        """Fetches only `marker`, a small file that every such model has."""
        folder = Path(name).expanduser()
        if (folder / marker).is_file():
            return cls(str(folder), _folder_digest(folder))
        return cls(name, _hub_file(name, marker, revision).parent.name)

    @classmethod
    def pinned(cls, text: str) -> "Weights":
        """From `NAME@REVISION`, as `str` writes it, or from a bare name. Nothing is fetched."""
        name, _, revision = text.rpartition("@")
        return cls(name, revision) if name and "/" not in revision else cls(text, "main")

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"

    def read_json(self, name: str) -> dict[str, Any]:
        if Path(self.name).is_dir():
            return read_json(Path(self.name, name))
        return read_json(_hub_file(self.name, name, self.revision))

    def load(self, kind: Any, **options: Any) -> Any:
        pinned = {} if Path(self.name).is_dir() else {"revision": self.revision}
        return kind.from_pretrained(self.name, **pinned, **options)


def _hub_file(repository: str, name: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    with explained(repository):
        return Path(hf_hub_download(repository, name, revision=revision))


def _folder_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and not name.startswith("."):
            size = path.stat().st_size
            with path.open("rb") as file:
                digest.update(f"{name}:{size}".encode() + file.read(_SAMPLED))
                file.seek(max(0, size - _SAMPLED))
                digest.update(file.read())
    return digest.hexdigest()[:40]


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The Hub's client and the loaders raise a dozen kinds.
        cause = " ".join(str(error).split())[:300]
        if isinstance(error, ImportError):  # Such as torchvision, which Qwen-VL's processors use.
            raise MissingExtraError(
                f"{name} needs a package that is not installed ({cause})."
            ) from None
        raise InputError(
            f"{name} cannot be loaded ({cause}). Name a repository on the Hugging Face Hub that "
            "you may read, or a model's folder."
        ) from None


def loaded_once(make: Callable[..., Any], weights: Weights, *settings: Any) -> Any:
    """`make(weights, *settings)`, shared by all who ask for the same."""
    with _LOADING, explained(weights.name):
        if (key := (make, weights, *settings)) not in _LOADED:
            _LOADED[key] = make(weights, *settings)
        return _LOADED[key]


def pick_device(asked: str | None = None) -> str:
    import torch

    fastest = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    return asked or fastest


def pick_dtype(device: str, asked: str | None = None) -> Any:
    """Half precision on a GPU, which large generators need in order to fit."""
    import torch

    usual = "float16" if device == "mps" else "float32"
    if device.startswith("cuda") and not asked:
        usual = "bfloat16" if torch.cuda.is_bf16_supported() else "float16"
    return getattr(torch, asked or usual)
