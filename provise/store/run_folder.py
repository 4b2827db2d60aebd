"""A run folder: all that went into a run and came out of it. It can be moved."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from provise.core.errors import InputError, within
from provise.core.files import (
    json_object,
    read_json,
    require_empty,
    write_json,
    write_whole,
    writing_whole,
)
from provise.core.paths import file_stem
from provise.core.samples import Benchmark, ImageFile, Question, Sample
from provise.core.schema import M, validated
from provise.core.yaml_files import yaml_text
from provise.store.locks import holding
from provise.store.migrations import model_without_code
from provise.store.records import Charge, Result, RunRecord, TaskRecord
from provise.store.reply_store import ReplyStore
from provise.store.results_check import RESTORE, checked


def reply_name(sample_id: str, repeat: int) -> str:
    return f"{file_stem(sample_id)}.{repeat}"


class _QuestionOnly(BaseModel, defer_build=True):
    question: Question


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.replies = ReplyStore(path / "replies")
        self.verdicts = ReplyStore(path / "verdicts")

    def holds_a_run(self) -> bool:
        return (self.path / "run.json").is_file()

    def record(self) -> RunRecord:
        file = self.path / "run.json"
        if not self.holds_a_run():
            raise InputError(f"{self.path} is not a run folder: it has no run.json.")
        data = read_json(file)
        with within(file):
            if data.get("format") != RunRecord.model_fields["format"].default:
                raise InputError(
                    f"its format, {data.get('format')!r}, is unknown. Upgrade ProVisE."
                )
            return validated(RunRecord, data)

    def summary(self) -> dict[str, Any]:
        file = self.path / "summary.json"
        if not file.is_file():
            raise InputError(f"the run in {self.path} did not finish. Run its command again.")
        return read_json(file)

    def results(self) -> Iterator[Result]:
        """Each in turn. Read them to the end, where a file that was cut or edited is refused."""
        asked = self._records("samples.jsonl", _QuestionOnly)
        tasks = {each.question.id: each.question.task for each in asked}
        summary = self.summary() if (self.path / "summary.json").is_file() else None
        results, file = self._records("results.jsonl", Result), self.path / "results.jsonl"
        return checked(results, tasks, self.record().repeats, summary, file)

    def samples(self) -> Iterator[Sample]:
        for sample in self._records("samples.jsonl", Sample):
            yield sample.with_paths(lambda image: self.path / "images" / image.path.name)

    def benchmark(self) -> Benchmark:
        record = self.record()
        levels = {name: task.level for name, task in record.tasks.items() if task.level}
        return Benchmark(
            name=record.benchmark,
            samples=tuple(self.samples()),
            levels=levels,
            official=record.official,
            origin=record.origin,
            tool=record.tool,
        )

    def protocol_file(self, part: TaskRecord) -> Path:
        return self.path / "protocols" / Path(part.file).name

    def scores(self) -> Iterator[dict[str, Any]]:
        """A verification tool's figures, as a flat row for each image."""
        record, rows = self.record(), 0
        for _, data in self._lines("scores.jsonl"):
            rows += 1
            yield data
        if rows != (expected := record.samples * record.repeats):
            file = self.path / "scores.jsonl"
            raise InputError(f"{file} has {rows} of its run's {expected} rows. {RESTORE}")

    def charges(self) -> list[Charge]:
        file, latest = self.path / "charges.jsonl", {}
        for line in file.read_bytes().splitlines() if file.exists() else ():
            with suppress(ValueError):  # A line that a crash cut short.
                charge = Charge.model_validate_json(line)
                latest[charge.id] = charge
        return list(latest.values())

    def note_charge(self, charge: Charge) -> None:
        with (self.path / "charges.jsonl").open("ab+") as file:
            file.seek(max(file.tell() - 1, 0))
            unfinished = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * unfinished + charge.model_dump_json().encode() + b"\n")

    def _records(self, name: str, kind: type[M]) -> Iterator[M]:
        for place, data in self._lines(name):
            with within(place):
                yield validated(kind, data)

    def _lines(self, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
        file = self.path / name
        if not file.is_file():
            raise InputError(f"{file} is missing. Run the command that made this folder again.")
        with file.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                with within(place := f"{file}, line {number}"):
                    data = json_object(line)
                yield place, data

    @contextmanager
    def claim(self, record: RunRecord) -> Iterator[None]:
        """Hold the folder for one run. Refuse one that holds anything else, or is in use.

        Earlier results stay, with their own record, until `write_results` has their successor.
        """
        self.check_free_for(record)
        with holding(self.path):
            self.check_free_for(record)
            if not (self.path / "results.jsonl").exists():
                self._write_record(record)
            yield

    def _write_record(self, record: RunRecord) -> None:
        write_whole(self.path / "run.json", record.model_dump_json(indent=2) + "\n")

    def is_free_for(self, record: RunRecord) -> bool:
        return self.holds_a_run() and not _differences(self.record(), record)

    def check_free_for(self, record: RunRecord) -> None:
        if not self.holds_a_run():
            require_empty(self.path)
        elif differences := _differences(self.record(), record):
            raise InputError(
                f"{self.path} holds a run with {' and '.join(differences)}. Use another --out; "
                "replies that were paid for come from the cache."
            )

    def write_inputs(self, samples: Iterable[Sample], protocols: Mapping[str, object]) -> None:
        """Store the samples with their images, and each frozen protocol under its file name."""
        for name, data in protocols.items():
            write_whole(self.path / name, yaml_text(data))
        with writing_whole(self.path / "samples.jsonl") as file:
            for sample in samples:
                file.write(sample.with_paths(self._keep).model_dump_json().encode() + b"\n")

    def _keep(self, image: ImageFile) -> Path:
        name = Path("images", image.digest[:32] + image.suffix)
        if not (self.path / name).exists():
            with image.path.open("rb") as original, writing_whole(self.path / name) as copy:
                shutil.copyfileobj(original, copy)
        return name

    def write_results(self, record: RunRecord, lines: Iterable[bytes]) -> None:
        with writing_whole(self.path / "results.jsonl") as file:
            file.writelines(line + b"\n" for line in lines)
            file.flush()
            self._write_record(record)
            for stale in ("summary.json", "scores.jsonl"):  # Both are made from the results.
                (self.path / stale).unlink(missing_ok=True)

    def write_scores(self, rows: Iterable[Mapping[str, object]]) -> None:
        with writing_whole(self.path / "scores.jsonl") as file:
            file.writelines(json.dumps(row).encode() + b"\n" for row in rows)

    def write_summary(self, summary: Mapping[str, object]) -> None:
        write_json(self.path / "summary.json", summary)


def _differences(old: RunRecord, new: RunRecord) -> list[str]:
    def digests(record: RunRecord) -> dict[str, str]:
        return {name: task.digest for name, task in record.tasks.items()}

    same_data = old.data_digest == new.data_digest
    same_model = old.model in (new.model, model_without_code(new.model))
    found = {
        f"another model, or other settings or code ({old.model.spec})": not same_model,
        f"other data ({old.samples} samples of {old.benchmark})": not same_data,
        "other protocols or another judge": same_data
        and (digests(old), old.places) != (digests(new), new.places),
        "another --agent": new.agent not in (None, old.agent),
        "other routes for its groups": new.groups not in ({}, old.groups),
        "other rounds, checks, vote or planner": old.system != new.system,
        "replies from another run": old.rescored_from != new.rescored_from,
        f"more repeats ({old.repeats})": old.repeats > new.repeats,
    }
    return [difference for difference, differs in found.items() if differs]
