"""What a reviewer saw in a run's drawings. Each reviewer has one file in the run folder."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import Field, JsonValue

from provise.core.errors import within
from provise.core.files import write_whole
from provise.core.paths import file_stem
from provise.core.schema import Record, validated
from provise.core.tables import read_table
from provise.store.locks import acquired

FORMAT: Literal["provise.label.v1"] = "provise.label.v1"
MODEL_PREFIX = "model:"
_FOLDER = "labels"
Key = tuple[str, int, int | None, bool]


class Label(Record):
    format: Literal["provise.label.v1"] = FORMAT
    id: str
    repeat: int = 0
    attempt: int | None = Field(None, description="From 1; None for the one that the result shows.")
    drawn: JsonValue = Field(description="A plain answer, or null for none.")
    reviewer: str
    picked: bool = Field(False, description="Chosen by hand, and so no part of a random sample.")
    blind: bool = Field(True, description="Whether the parser's reading was kept from view.")
    rejected: bool = Field(False, description="The reading is wrong, and nothing more is known.")
    reply_digest: str | None = None
    at: str | None = None

    @property
    def key(self) -> Key:
        return self.id, self.repeat, self.attempt, self.picked

    @property
    def by_model(self) -> bool:
        return is_model(self.reviewer)


def is_model(reviewer: str) -> bool:
    return reviewer.casefold().startswith(MODEL_PREFIX)


def label_files(run: Path) -> list[Path]:
    return sorted((run / _FOLDER).glob("[!.]*.jsonl"))


def reviewer_file(run: Path, reviewer: str) -> Path:
    return run / _FOLDER / f"{file_stem(reviewer)}.jsonl"


class LabelFile:
    """Every change is on disk before it counts."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.labels: dict[Key, Label] = {}
        for row in read_table(path) if path.exists() else ():
            with within(row.place):
                label = validated(Label, row.values)
            self.labels[label.key] = label

    def add(self, *labels: Label) -> None:
        """Each takes the place of any earlier one with its key."""
        self._write([*self.labels.values(), *labels])

    def remove(self, label: Label) -> None:
        self._write(other for other in self.labels.values() if other.key != label.key)

    def _write(self, labels: Iterable[Label]) -> None:
        kept = {label.key: label for label in labels}
        if kept:
            write_whole(self._path, "".join(f"{one.model_dump_json()}\n" for one in kept.values()))
        else:
            self._path.unlink(missing_ok=True)
        self.labels = kept


@contextmanager
def editing(path: Path) -> Iterator[LabelFile]:
    """Two pages on one file would each write over the other's labels."""
    busy = f"another review is writing {path}. Finish that one, or give --as another name."
    with acquired(path.with_name(f".{path.stem}.lock"), busy, "Review a copy of the run."):
        yield LabelFile(path)
