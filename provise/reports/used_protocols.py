"""The frozen protocols of a report, read as data so that no plug-in is needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from provise.core.yaml_files import read_yaml
from provise.protocols.prompt_marks import BY_CONSTRUCTION, FOLLOWED, UNCHECKED
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun, address
from provise.store.records import TaskRecord

PROMPT_CHECK_MEANINGS = {
    BY_CONSTRUCTION: "The prompt holds the parser's own words for what to draw.",
    FOLLOWED: "A model that saw only the prompt drew what the parser reads.",
    UNCHECKED: "Nothing has tested that the prompt asks for what the parser reads.",
}
_RATES = {
    "read_rate": "Drawn answers read right",
    "measured_rate": "Test pictures that gave a value",
    "false_answer_rate": "Non-answers read as an answer",
    "abstain_rate": "Untouched sources that the judge declined",
    "agreement_rate": "Agreement with itself",
}


@dataclass
class UsedProtocol:
    record: TaskRecord
    data: dict[str, Any]
    drawn: bool
    example: tuple[str, str] | None = None  # A prompt as it was sent, and a link to its sample.
    tasks: dict[str, str] = field(default_factory=dict)  # With how much of each, if not all.
    runs: dict[str, str] = field(default_factory=dict)  # Each one's label, by its key.
    uses: list[dict[str, str]] = field(default_factory=list)  # As a link names them.
    # The tasks of each metric, by its name and its meaning.
    metrics: dict[tuple[str, str], dict[str, None]] = field(default_factory=dict)

    def add_use(self, run: ReportedRun, task: str) -> None:
        self.tasks[task], self.runs[run.key] = _part_of(run, task, self.record), run.label
        self.uses.append({"model": run.key, "task": task})
        for result in () if self.example else run.results:
            if result.prompt and run.record.part(result.task, result.id) == self.record:
                link = address("gallery", sample=result.id, **{"from": run.key})
                self.example = result.prompt, link
                break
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


def _part_of(run: ReportedRun, task: str, part: TaskRecord) -> str:
    if not run.record.tasks[task].route:
        return ""
    samples = run.benchmark.by_task()[task]
    own = sum(run.record.part(task, s.question.id).digest == part.digest for s in samples)
    return f"{own} of {len(samples)} samples"


def used_protocols(boards: Sequence[Leaderboard]) -> list[UsedProtocol]:
    used: dict[tuple[str | None, ...], UsedProtocol] = {}
    for run in (run for board in boards for run in board.runs):
        for name, task in run.record.tasks.items():
            for part in task.parts:
                key = (part.digest, part.protocol, part.mode, part.generation)
                if key not in used:
                    data = read_yaml(run.folder.protocol_file(part))
                    used[key] = UsedProtocol(part, data, run.record.answer == "image")
                used[key].add_use(run, name)
    return sorted(used.values(), key=lambda each: not each.drawn)
