"""The frozen protocols of a report, read as data so that no plug-in is needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from provise.core.yaml_files import read_yaml
from provise.reports.boards import Board, ShownRun
from provise.reports.gallery import protocol_file
from provise.store.records import TaskRecord

_RATES = {
    "read_rate": "Drawn answers read right",
    "measured_rate": "Test pictures that gave a value",
    "false_answer_rate": "Non-answers read as an answer",
    "abstain_rate": "Untouched sources that the judge declined",
    "agreement_rate": "Agreement with itself",
}


@dataclass
class ProtocolCard:
    record: TaskRecord
    data: dict[str, Any]
    drawn: bool
    tasks: dict[str, None] = field(default_factory=dict)
    runs: dict[str, str] = field(default_factory=dict)  # Each one's label, by its key.
    uses: list[dict[str, str | None]] = field(default_factory=list)  # As a score's link names them.
    # The tasks of each metric, by its name and its meaning.
    metrics: dict[tuple[str, str], dict[str, None]] = field(default_factory=dict)

    def add_use(self, run: ShownRun, task: str) -> None:
        self.tasks[task], self.runs[run.key] = None, run.label
        self.uses.append({"model": run.key, "task": task, "level": run.record.tasks[task].level})
        for metric in run.metrics.get(task, {}).items():
            self.metrics.setdefault(metric, {})[task] = None

    @property
    def frozen(self) -> dict[str, Any]:
        return self.data.get("frozen") or {}

    @property
    def rates(self) -> list[tuple[str, float, Sequence[float] | None]]:
        """The certificate's headline figures, each in 0–1 and with its interval."""
        found = self.frozen.get("certificate") or {}
        return [
            (words, found[key], found.get(f"{key}_interval"))
            for key, words in _RATES.items()
            if found.get(key) is not None
        ]


def protocol_cards(boards: Sequence[Board]) -> list[ProtocolCard]:
    cards: dict[tuple[str | None, ...], ProtocolCard] = {}
    for run in (run for board in boards for run in board.runs):
        for name, task in run.record.tasks.items():
            key = (task.digest, task.protocol, task.mode, task.generation)
            if key not in cards:
                data = read_yaml(protocol_file(run, name))
                cards[key] = ProtocolCard(task, data, run.record.answer == "image")
            cards[key].add_use(run, name)
    return sorted(cards.values(), key=lambda card: not card.drawn)
