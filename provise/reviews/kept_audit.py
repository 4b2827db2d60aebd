"""`audit.json`: the latest audit of a run, which the report shows."""

import json
import logging
from collections.abc import Sequence
from os.path import relpath
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.core.files import read_bytes, read_json, write_keeping, write_whole
from provise.core.hashing import digest, digest_bytes
from provise.reviews.audit import FORMAT, audit, picked_labels
from provise.store.labels import label_files

_FILE = "audit.json"
log = logging.getLogger(__name__)


def audit_and_keep(path: Path, files: Sequence[Path] = ()) -> dict[str, Any]:
    """By the labels in `files`, or else by those in the run folder."""
    found, file = audit(path, files), path / _FILE
    given = {relpath(each.resolve(), path.resolve()): _digest(each) for each in files}
    inputs = {"inputs": _inputs(path), "results": _inputs(path, labels=False), "files": given}
    try:
        # An audit of other files cannot be made again if those are gone.
        others = file.is_file() and read_json(file).get("files", {}).keys() - given.keys()
    except InputError:
        others = False
    try:
        (write_keeping if others else write_whole)(
            file, json.dumps(found | inputs, indent=2) + "\n"
        )
    except OSError as error:
        found["warnings"].append(f"{file} cannot be written ({error.strerror}).")
    return found


def latest_audit(path: Path) -> dict[str, Any] | None:
    """The one that was kept, made again if its labels have changed. None if there are no labels."""
    try:
        kept = read_json(path / _FILE) if (path / _FILE).is_file() else {}
        results = _inputs(path, labels=False)
        # An earlier release noted no files. With no labels in the run, it must have had some.
        if kept.get("format") == FORMAT and (kept.get("files") or kept.get("inputs") == results):
            return _of_given_files(path, kept, kept.get("results", kept["inputs"]) == results)
        if (kept.get("format"), kept.get("inputs")) == (FORMAT, _inputs(path)):
            return kept
        if kept and not label_files(path):
            raise InputError("the run or its labels have changed. Run `provise audit` again.")
        return audit(path, ()) if label_files(path) else None
    except InputError as error:
        log.warning("The audit of %s is left out: %s", path, error)
        return None


def _of_given_files(path: Path, kept: dict[str, Any], same_results: bool) -> dict[str, Any]:
    """A file that is gone, as when the run was moved, changes nothing."""
    files = {(path.resolve() / name).resolve(): own for name, own in kept.get("files", {}).items()}
    found = kept
    if not same_results or any(
        file.is_file() and _digest(file) != own for file, own in files.items()
    ):
        if not (files and all(file.is_file() for file in files)):
            raise InputError("the run or its labels have changed. Run `provise audit` again.")
        found = audit(path, list(files))
    if kept["inputs"] == _inputs(path) or not label_files(path):
        return found
    picked, sampled = picked_labels(path)
    note = "The labels that `provise review` saved are not in these figures: they are of --labels."
    return found | {
        "picked": found["picked"] + [label for label in picked if label not in found["picked"]],
        "warnings": found["warnings"] + [note] * bool(sampled),
    }


def _digest(file: Path) -> str:
    return digest_bytes(read_bytes(file))


def _inputs(path: Path, *, labels: bool = True) -> str:
    return digest([_digest(f) for f in (path / "results.jsonl", *(label_files(path) * labels))])
