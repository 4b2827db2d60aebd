"""Write a package from raw data and a card. It appears whole, or not at all."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from provise.benchmarks.cards import Card, CardTask
from provise.benchmarks.data_folder import DataFolder
from provise.benchmarks.data_warnings import Doubts
from provise.benchmarks.importer.assets import Assets, embedded, holds_image
from provise.benchmarks.importer.invalid import InvalidRecords
from provise.benchmarks.importer.mapping import Json, Mapper
from provise.benchmarks.importer.raw import RawData
from provise.benchmarks.importer.values import Values, is_empty, reference, unpacked
from provise.benchmarks.importer.withheld import UNNAMED, Withheld
from provise.benchmarks.package import Manifest
from provise.benchmarks.package_records import (
    NAMES_IN_USE,
    PackageRecord,
    as_list,
    note_task,
    to_sample,
)
from provise.benchmarks.paper_records import our_record
from provise.core.errors import InputError
from provise.core.files import scratch_folder, write_whole
from provise.core.meanings import HINT
from provise.core.samples import ImageFile, Origin, Sample
from provise.core.schema import validated
from provise.core.yaml_files import read_yaml_as, yaml_text

CARD_FILE = "card.yaml"
_EXAMPLES_KEPT = 500  # Of each task, to try its route on. Keeping all would not keep memory flat.
INVALID_FILE = "invalid.json"
_NESTED = ("input", "choices", "evaluation", "metadata", "target", "file_names", "images")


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
        with (unfinished / "records").open("w", encoding="utf-8", newline="\n") as data:
            data.writelines(writer.lines(advance))
        writer.finish(skip_invalid)
        if invalid := writer.done.invalid.causes:
            root = json.dumps(f"{raw.folder.root}{os.sep}")[1:-1]  # A package may be passed on.
            write_whole(unfinished / INVALID_FILE, json.dumps(invalid, indent=1).replace(root, ""))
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


def _is_index(value: Any) -> bool:
    return isinstance(value, str | int) and str(value).isdecimal()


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
        self.raw, self.card, self.assets = raw, card, Assets(package)
        self.done = Imported(raw.tables_for(card))
        self._tasks = card.full_tasks()
        self._places: list[tuple[DataFolder, str]] = []
        self._ids: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self._pools: dict[str, str] = {}
        self._levels: dict[str, str] = {}
        self._found: dict[str, bool] = {}
        self._cleaned = 0
        self._inherited = Manifest()
        self._doubts, self._withheld = Doubts(), Withheld()

    def lines(self, advance: Callable[[bool], None]) -> Iterator[str]:
        for table in self.done.files:
            folders = self.card.image_folders
            if self.card.layout == "package":
                folders = (*self._inherit(table), *folders)
            self._places = self.raw.places(table, folders)
            self._images_by_index = cache(partial(self._indexed, table))
            for row in self.raw.rows(table, self.card.layout):
                self.done.records += 1
                try:
                    yield from list(self._converted(Values(row, self.card.derive, self._found)))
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
        self.done.images = len(self.assets.stored)
        self.done.notes += [*self._withheld.notes(), *self._doubts.notes()]
        if others := [table for table in self.raw.files() if table not in self.done.files]:
            self.done.notes.append(
                f"{len(others)} other tables were not read: {', '.join(others):.300}"
            )
        if absent := sorted(name for name, found in self._found.items() if not found):
            self.done.notes.append(f"The card names fields that no record has: {', '.join(absent)}")

    def _inherit(self, table: str) -> list[str]:
        """A package's own manifest says where its images are, and may name routes."""
        file = self.raw.folder.locate(str(Path(table).with_name("benchmark.yaml")))
        self._inherited = read_yaml_as(Manifest, file) if file.is_file() else Manifest()
        return [self._inherited.benchmark_root]

    def _converted(self, values: Values) -> Iterator[str]:
        for skip in self.card.skip:
            if values.meet(skip.where):
                self.done.skipped[skip.reason] += 1
                return
        tasks = [task for task in self._tasks if values.meet(task.where)]
        if not tasks:
            names = dict.fromkeys(name for task in self._tasks for name in task.where)
            raise InputError(
                f"{' and '.join(map(values.described, names))}, which matches none of the card's "
                "tasks. Add a task or a `skip` rule to the card."
            )
        for task in tasks[:1] if self.card.match == "first" else tasks:
            if self.card.layout == "package":
                records = [self._repacked(values)]
            else:
                records = Mapper(values, task, self._store).records()
            yield from (self._line(_described(r, task, values), task, values) for r in records)

    def _indexed(self, table: str) -> dict[str, str]:
        """In VLMEvalKit's tables, a row's `image` may be the `index` of the row that holds it."""
        rows = (row.values for row in self.raw.rows(table) if embedded(row.values.get("image")))
        return {str(row.get("index")): self._store(row["image"])[0] for row in rows}

    def _store(self, value: Any) -> tuple[str, ImageFile]:
        name = self._images_by_index().get(str(value)) if _is_index(value) else None
        name = name or self.assets.store(value, self._places)
        return name, self.assets.stored[name]

    def _repacked(self, values: Values) -> Json:
        """A record that is in our format already, with its images brought along."""
        record: Json = {"schema_version": "genbench.v1"} | {
            key: unpacked(value) if key in _NESTED else value
            for key, value in values.row.values.items()
            if key == "answer" or not is_empty(value)
        }
        moved: dict[str, str] = {}

        def brought(value: Any) -> Any:
            if embedded(value) is not None:
                return self._store(value)[0]
            if isinstance(value, dict):
                return {key: brought(item) for key, item in value.items()}
            if isinstance(value, list):
                return list(map(brought, value))
            return moved.get(value, value) if isinstance(value, str) else value

        def stored(name: str) -> str:
            moved[name] = name if name in self.assets.stored else self._store(name)[0]
            return moved[name]

        try:
            record = our_record(brought(record), stored)
        except (TypeError, ValueError, AttributeError):
            raise InputError("`input`, `metadata` or `target` is not a JSON object.") from None
        to_sample(validated(PackageRecord, record), lambda name: self.assets.stored[stored(name)])
        return dict(brought(record))

    def _line(self, fields: Json, task: CardTask, values: Values) -> str:
        record = {"schema_version": "genbench.v1", "id": "?", "benchmark": self.card.name}
        record |= {"task": values.text(task.name) if task.name else UNNAMED} | fields
        sample = to_sample(validated(PackageRecord, record), self.assets.stored.__getitem__)
        name = sample.question.task if task.name or "task" in fields else sample.question.kind
        note_task(name, self._spellings)
        placeholder = (fields.get("evaluation") or {}).get("withheld")
        self._withheld.add(record["task"], placeholder, values.row.place)
        key = sample.question.id if "id" in fields else f"{name}-{self.done.tasks[name] + 1}"
        if key in self._ids:
            raise InputError(
                f"the id {key!r} is also that of {self._ids[key]}. Remove one; or in the card, "
                "make `id` of more fields or leave it out."
            )
        self._settle("route", self.done.routes, name, task.route)
        self._settle("level", self._levels, name, task.level and values.text(task.level))
        self._settle("pool", self._pools, name, values.text(task.pool))
        self._ids[key] = values.row.place
        self.done.tasks[name] += 1
        self._cleaned += "written_as" in fields
        question = sample.question.model_copy(update={"id": key, "task": name})
        self._doubts.add(sample := sample.model_copy(update={"question": question}))
        if self.done.tasks[name] <= _EXAMPLES_KEPT:
            self.done.examples.append(sample)
        line = json.dumps(record | {"id": key, "task": name}, ensure_ascii=False, default=str)
        return line.encode(errors="replace").decode() + "\n"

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
