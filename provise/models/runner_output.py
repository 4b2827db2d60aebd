"""The output folder of the runner of the paper's authors: `TASK/ID_generated.png`."""

import re
from collections.abc import Iterable
from pathlib import Path

from provise.core.json_records import json_records

_ENDING = "_generated"
_LONGEST_ID = 180


def _stem(sample_id: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", sample_id)[:_LONGEST_ID] + _ENDING


def _sent_prompts(task_folder: Path) -> dict[str, str]:
    """By id. A run that was stopped has drawings, and no record of their prompts."""
    file = task_folder / "results.json"
    rows = json_records(file, "detailed_results") if file.is_file() else ()
    return {str(row.get("id")): row["prompt"] for row in rows if isinstance(row.get("prompt"), str)}


class RunnerOutput:
    """Those of a folder's files that the runner wrote, for samples among `ids`."""

    def __init__(self, folder: Path, names: Iterable[Path], ids: Iterable[str]) -> None:
        self._drawings: dict[str, list[Path]] = {}
        self._ids: dict[str, set[str]] = {}
        for name in names:
            if name.stem.endswith(_ENDING):
                self._drawings.setdefault(name.stem, []).append(name)
        for sample_id in ids:
            self._ids.setdefault(_stem(sample_id), set()).add(sample_id)
        tasks = {name.parent for names in self._drawings.values() for name in names}
        self._prompts = {task: _sent_prompts(folder / task) for task in tasks}

    def drawings(self, sample_id: str) -> list[Path]:
        """Less those of another sample, which has the same file name in another task."""
        names = self._drawings.get(_stem(sample_id), [])
        return [name for name in names if sample_id in self.claimants(name, sample_id)]

    def claimants(self, name: Path, sample_id: str) -> set[str]:
        """The samples that the runner would have saved under a name, each over the one before."""
        if name not in self._drawings.get(name.stem, ()):
            return {sample_id}
        ids = self._ids.get(name.stem, set()) | {sample_id}
        return ids & self._prompts[name.parent].keys() or ids

    def prompt(self, name: Path, sample_id: str) -> str | None:
        found = name in self._drawings.get(_stem(sample_id), ())
        return self._prompts[name.parent].get(sample_id) if found else None
