"""Benchmarks from the Hugging Face Hub, imported once into the cache."""

import logging
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from provise.benchmarks.cards import Card
from provise.benchmarks.importer.raw import open_raw
from provise.benchmarks.importer.writer import write_import
from provise.core.errors import IncompleteError, InputError
from provise.core.hashing import digest
from provise.core.paths import cache_folder
from provise.core.version import __version__

log = logging.getLogger(__name__)


def download(repository: str, patterns: Sequence[str] = ()) -> Path:
    """huggingface_hub shows the progress, sends the user's token and keeps the files."""
    from huggingface_hub import errors, snapshot_download

    try:
        folder = snapshot_download(
            repository, repo_type="dataset", allow_patterns=list(patterns) or None
        )
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise InputError(
            f"the Hub has no data set {repository!r} that you may read. Check its name; if it is "
            "gated or private, accept its terms there, and set HF_TOKEN or run `hf auth login`."
        ) from None
    except Exception as error:  # Each HTTP library under huggingface_hub has errors of its own.
        raise IncompleteError(
            f"{repository} could not be downloaded ({error!s:.300}). Run the same command again, "
            "or download it yourself and use `provise import FOLDER`."
        ) from None
    if not Path(folder).is_dir():
        raise InputError(f"{repository} has no file that matches {', '.join(patterns)}.")
    return Path(folder)


def fetch(card: Card) -> Path:
    if card.source.hub is None:
        raise InputError(
            f"{card.name} cannot be downloaded for you. {card.source.how_to_get or ''} Then run "
            f"`provise import FOLDER --card {card.name} --out PACKAGE`."
        )
    return download(card.source.hub, card.source.download)


def cached_package(card: Card) -> Path:
    """A changed card, or another release, imports anew."""
    folder = cache_folder() / "benchmarks"
    package = folder / f"{card.name}-{digest([card.plain(), __version__])[:12]}"
    if package.is_dir():
        return package
    source = fetch(card)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f"{package.name}.lock"):
        if not package.is_dir():
            log.warning("Importing %s, revision %s, into %s", card.name, source.name, package)
            with open_raw(source, folder) as raw:
                done = write_import(raw, card, package, skip_invalid=False)
            for note in [*(f"Skipped {n}: {why}" for why, n in done.skipped.items()), *done.notes]:
                log.warning("%s", note)
    return package
