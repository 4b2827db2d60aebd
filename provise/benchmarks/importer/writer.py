"""Write a package from raw data and a card. It appears whole, or not at all."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from provise.benchmarks.cards import Card, CardTask
from provise.benchmarks.data_warnings import Doubts
from provise.benchmarks.importer.assets import Assets, holds_image
from provise.benchmarks.importer.invalid import InvalidRecords
from provise.benchmarks.importer.mapping import Json, Mapper
from provise.benchmarks.importer.paper_records import repacked
from provise.benchmarks.importer.raw import RawData
from provise.benchmarks.importer.values import Values, is_empty, reference
from provise.benchmarks.importer.withheld import UNNAMED, Withheld
from provise.benchmarks.package import Manifest
from provise.benchmarks.package_records import (
    NAMES_IN_USE,
    PackageRecord,
    as_list,
    note_task,
    to_sample,
)
from provise.core.errors import InputError
from provise.core.files import scratch_folder, write_whole
from provise.core.meanings import HINT
from provise.core.samples import ImageFile, Origin, Sample
from provise.core.schema import validated
from provise.core.yaml_files import read_yaml_as, yaml_text

CARD_FILE = "card.yaml"
_EXAMPLES_KEPT = 500  # Of each task, to try its route on. Keeping all would not keep memory flat.
INVALID_FILE = "invalid.json"


@dataclass
class Imported:
    """What went in, and what did not."""

    files: list[str]
    records: int = 0
    images: int = 0
    tasks: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    invalid: InvalidRecords = field(default_factory=InvalidRecords)
    routes: dict[str, str | list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    examples: list[Sample] = field(default_factory=list)


def require_new(out: Path) -> None:
    if out.is_file() or (out.is_dir() and any(out.iterdir())):
        raise InputError(f"{out} already exists. Name a new or empty folder with --out.")


def write_import(
    raw: RawData,
    card: Card,
    out: Path,
    skip_invalid: bool,
    advance: Callable[[bool], None] = lambda failed: None,
) -> Imported:
    """`advance` is called for each record, with whether it was invalid."""
    require_new(out)
    out = out.resolve()
    with scratch_folder(out.parent) as unfinished:
        writer = _Writer(raw, card, unfinished)
        with (unfinished / "records").open("wb") as data:
            for record in writer.records(advance):
                line = json.dumps(record, ensure_ascii=False, default=str)
                data.write(line.encode(errors="replace") + b"\n")
        writer.finish(skip_invalid)
        if invalid := writer.done.invalid.causes:
            folders = {"SOURCE": raw.folder.root, "OUT": unfinished}
            folders |= {"IMAGES": raw.images.root} if raw.images else {}
            listed = _without_folders(json.dumps(invalid, indent=1), folders)
            write_whole(unfinished / INVALID_FILE, listed)
        write_whole(unfinished / CARD_FILE, yaml_text(card.plain()))
        write_whole(unfinished / "benchmark.yaml", yaml_text(writer.manifest()))
        (unfinished / "records").rename(unfinished / "data.jsonl")
        if out.is_dir():
            out.rmdir()
        unfinished.rename(out)
        writer.done.examples = [
            sample.with_paths(lambda image: out / image.path.relative_to(unfinished))
            for sample in writer.done.examples
        ]
    return writer.done


def _without_folders(listed: str, folders: dict[str, Path]) -> str:
    """A package may be passed on, so its JSON does not say where its maker's files lay."""
    for name, folder in sorted(folders.items(), key=lambda pair: -len(pair[1].parts)):
        root, slash = (json.dumps(str(part))[1:-1] for part in (folder, os.sep))
        listed = listed.replace(root + slash, "").replace(root, name)
    return listed


def _described(record: Json, task: CardTask, values: Values) -> Json:
    """With the card's meaning, and every field that is not a part of the sample already."""
    parts = [task.question, task.answer, task.mask, task.polygons, task.choices]
    parts += [*task.images, *task.choices, *task.geometry.values()]
    kept = {
        f"raw_{name}" if name in NAMES_IN_USE else name: value
        for name, value in (values.row.values.items() if task.question else ())
        if reference(name) not in parts and not is_empty(value) and not holds_image(value)
    }
    if said := {k: v if isinstance(v, bool) else values.text(v) for k, v in task.meaning.items()}:
        kept[HINT] = said | {"by": "card"}
    own = record.get("metadata", {})
    kept = json.loads(json.dumps(kept, default=str), parse_constant=lambda _: None)
    unmapped = sorted({*record.get("unmapped", ()), *(kept.keys() - own.keys())})
    return record | {"metadata": kept | own, "unmapped": unmapped}


class _Writer:
    def __init__(self, raw: RawData, card: Card, package: Path) -> None:
        self.raw, self.card, self._package = raw, card, package
        self.done = Imported(raw.tables_for(card))
        self._tasks = card.full_tasks()
        self._stored: dict[str, ImageFile] = {}
        self._ids: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self._pools: dict[str, str] = {}
        self._levels: dict[str, str] = {}
        self._found: dict[str, bool] = {}
        self._cleaned = 0
        self._inherited = Manifest()
        self._doubts, self._withheld = Doubts(), Withheld()

    def records(self, advance: Callable[[bool], None]) -> Iterator[Json]:
        for table in self.done.files:
            folders = self.card.image_folders
            if self.card.layout == "package":
                folders = (self._inherit(table).benchmark_root, *folders)
            places = self.raw.places(table, folders)
            assets = Assets(self.raw, table, places, self._package, self._stored)
            for row in self.raw.rows(table, self.card.layout):
                self.done.records += 1
                try:
                    yield from self._converted(Values(row, self.card.derive, self._found), assets)
                except InputError as error:
                    self.done.invalid.add(row.place, error)
                    advance(True)
                else:
                    advance(False)

    def finish(self, skip_invalid: bool) -> None:
        examples, count = self.done.invalid.examples(), sum(self.done.invalid.counts().values())
        if count and not (skip_invalid and self.done.tasks):
            total = self.done.records
            fix = f"{count} of {total} records do not fit. To leave them out, pass --skip-invalid."
            raise InputError("\n".join([*examples, *[fix] * bool(self.done.tasks)]))
        self.done.notes += [f"Left out: {example}" for example in examples]
        if self._cleaned:
            self.done.notes.append(
                f"Choices, chat markup or a demand on the reply's form were taken out of the words "
                f"of {self._cleaned} questions. `written_as` in data.jsonl has each as it was."
            )
        if not self.done.tasks:
            why = f"all were skipped ({'; '.join(self.done.skipped)})" if self.done.skipped else ""
            raise InputError(f"{', '.join(self.done.files)}: {why or 'there are no records'}.")
        self.done.images = len(self._stored)
        self.done.notes += [*self._withheld.notes(), *self._doubts.notes()]
        if others := [table for table in self.raw.files() if table not in self.done.files]:
            self.done.notes.append(
                f"{len(others)} other tables were not read: {', '.join(others):.300}"
            )
        if absent := sorted(name for name, found in self._found.items() if not found):
            self.done.notes.append(f"The card names fields that no record has: {', '.join(absent)}")

    def _inherit(self, table: str) -> Manifest:
        """A package's own manifest says where its images are, and may name routes."""
        file = self.raw.folder.locate(str(Path(table).with_name("benchmark.yaml")))
        self._inherited = read_yaml_as(Manifest, file) if file.is_file() else Manifest()
        return self._inherited

    def _converted(self, values: Values, assets: Assets) -> list[Json]:
        """A row may give several records. None is counted unless all are valid."""
        for skip in self.card.skip:
            if values.meet(skip.where):
                self.done.skipped[skip.reason] += 1
                return []
        tasks = [task for task in self._tasks if values.meet(task.where)]
        if not tasks:
            names = dict.fromkeys(name for task in self._tasks for name in task.where)
            raise InputError(
                f"{' and '.join(map(values.described, names))}, which matches none of the card's "
                "tasks. Add a task or a `skip` rule to the card."
            )
        records, samples = [], list[Sample]()
        for task in tasks[:1] if self.card.match == "first" else tasks:
            if self.card.layout == "package":
                parts = [repacked(values.row.values, assets)]
            else:
                parts = Mapper(values, task, assets).records()
            for part in parts:
                record, sample = self._named(_described(part, task, values), task, values, samples)
                records.append(record)
                samples.append(sample)
        for sample in samples:
            self._count(sample, values.row.place)
        self._cleaned += sum("written_as" in record for record in records)
        return records

    def _named(
        self, fields: Json, task: CardTask, values: Values, earlier: list[Sample]
    ) -> tuple[Json, Sample]:
        """A whole record and its sample. `earlier` are those that the same row has given."""
        record = {"schema_version": "genbench.v1", "id": "?", "benchmark": self.card.name}
        record |= {"task": values.text(task.name) if task.name else UNNAMED} | fields
        sample = to_sample(validated(PackageRecord, record), self._stored.__getitem__)
        name = sample.question.task if task.name or "task" in fields else sample.question.kind
        note_task(name, self._spellings)
        placeholder = (fields.get("evaluation") or {}).get("withheld")
        self._withheld.add(record["task"], placeholder, values.row.place)
        number = self.done.tasks[name] + sum(s.question.task == name for s in earlier) + 1
        key = sample.question.id if "id" in fields else f"{name}-{number}"
        if key in self._ids or any(s.question.id == key for s in earlier):
            raise InputError(
                f"the id {key!r} is also that of {self._ids.get(key, values.row.place)}. Remove "
                "one; or in the card, make `id` of more fields or leave it out."
            )
        self._settle("route", self.done.routes, name, task.route)
        self._settle("level", self._levels, name, task.level and values.text(task.level))
        self._settle("pool", self._pools, name, values.text(task.pool))
        naming = {"id": key, "task": name}
        question = sample.question.model_copy(update=naming)
        return record | naming, sample.model_copy(update={"question": question})

    def _count(self, sample: Sample, place: str) -> None:
        self._ids[sample.question.id] = place
        self._doubts.add(sample)
        self.done.tasks[sample.question.task] += 1
        if self.done.tasks[sample.question.task] <= _EXAMPLES_KEPT:
            self.done.examples.append(sample)

    @staticmethod
    def _settle(what: str, chosen: dict[str, Any], task: str, value: object) -> None:
        if value and chosen.setdefault(task, value) != value:
            raise InputError(
                f"the task {task!r} has the {what} {chosen[task]!r}, and here {value!r}. Give the "
                "card's tasks names of their own."
            )

    def manifest(self) -> Json:
        inherited, official = self._inherited, self.card.official or self._inherited.official
        pools = self._pools if self.card.official else inherited.pools
        for task, route in inherited.routes.items():
            if any(name.endswith((".yaml", ".yml")) for name in as_list(route)):
                self.done.notes.append(f"The protocol file {route}, for {task}, was not copied.")
            else:
                self.done.routes.setdefault(task, route)
        manifest: Json = {"schema_version": inherited.schema_version, "benchmark": self.card.name}
        manifest["routes"] = self.done.routes
        origin = inherited.origin or Origin()
        if noted := Origin(
            revision=self.raw.revision or origin.revision,
            left_out=Counter(origin.left_out) + Counter(self.done.invalid.counts()),
            differs=self.card.differs or origin.differs,
        ).model_dump(mode="json", exclude_defaults=True):
            manifest["origin"] = noted
        levels = self._levels or (inherited.levels if self.card.layout == "package" else {})
        if levels is not None:
            manifest["levels"] = levels
        if official:
            try:
                official.weighed(self.done.tasks, pools)
                manifest |= {"official": official.model_dump(), "pools": pools}
            except InputError as error:
                self.done.notes.append(f"These records give no official figure: {error}")
        return manifest
