"""Propose a card for an unknown layout. What the values leave open is left for the user to set."""

import glob
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from provise.benchmarks.cards import FORMAT
from provise.benchmarks.importer.assets import holds_image
from provise.benchmarks.importer.raw import RawData
from provise.benchmarks.importer.values import is_empty, reference, unpacked
from provise.benchmarks.package_records import as_list
from provise.core.errors import InputError
from provise.core.tables import Row, folded

_ROWS_STUDIED = 200
_IMAGE = "<image>"
_NOT_FOR_THE_MODEL = re.compile(r"mask|seg|depth|url|link|answer|target|thumb", re.IGNORECASE)
_IMAGE_FILE = re.compile(r".+\.(png|jpe?g|webp|gif|bmp|tiff?)", re.IGNORECASE)
# The likeliest name first. Case and separators do not count.
_NAMES = {
    "id": "id uid qid questionid sampleid idx index key",
    "task": "task tasktype category questiontype subtask type",
    "question": "question prompt query instruction statement caption text q",
    "choices": "choices options answeroptions answerchoices candidates answers",
    "answer": "answer correctanswer groundtruth gt gtanswer label target solution correct "
    "answervalue answerindex answeridx correctindex correctoption gold count number num points "
    "point bbox box",
    "unit": "unit answerunit units",
}
_SINGLE = ("id", "task", "unit")  # A list of tags, for one, is none of these.


def _squeezed(name: str) -> str:
    return folded(name).replace("_", "")


@dataclass(frozen=True)
class Inventory:
    """The values of each field in a table's first rows, with embedded images left out."""

    table: str
    fields: dict[str, list[Any]]

    @classmethod
    def of(cls, raw: RawData) -> "Inventory":
        table = _only_table(raw)
        fields: dict[str, list[Any]] = {}
        for row in islice(raw.rows(table), _ROWS_STUDIED):
            for name, value in row.values.items():
                values = fields.setdefault(name, [])
                if not is_empty(value):
                    values.append(_light(unpacked(value)))
        return cls(table, fields)

    def named(self, role: str) -> str | None:
        names = {
            _squeezed(name): name
            for name, values in self.fields.items()
            if values
            and (role not in _SINGLE or not any(isinstance(v, list | dict) for v in values))
        }
        return next((names[name] for name in _NAMES[role].split() if name in names), None)

    def summary(self, examples: int) -> dict[str, Any]:
        return {
            name: {
                "filled": len(values),
                "distinct": len(set(map(repr, values))),
                "examples": [text[:400] for text in dict.fromkeys(map(repr, values))][:examples],
            }
            for name, values in self.fields.items()
        }


def _light(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_light, value))
    return _IMAGE if holds_image(value) else value


def _only_table(raw: RawData) -> str:
    firsts = raw.first_rows
    tables = {table: row for table, row in firsts.items() if isinstance(row, Row)}
    questions = set(_NAMES["question"].split())
    asking = [t for t, row in tables.items() if questions & set(map(_squeezed, row.values))]
    if len(asking or tables) == 1:
        return next(iter(asking or tables))
    if tables:
        listed = ", ".join(asking or tables)
        raise InputError(
            f"{raw.name} holds several tables: {listed:.600}. Name one of them, or give a --card "
            "whose `files` lists those to read."
        )
    problems = (problem for problem in firsts.values() if isinstance(problem, InputError))
    raise next(problems, InputError(f"{raw.name} holds no JSON, CSV, TSV or Parquet file."))


def _file_name(value: Any) -> str | None:
    name = value.get("path") if isinstance(value, dict) else value
    return name.strip() if isinstance(name, str) and _IMAGE_FILE.fullmatch(name.strip()) else None


def folder_of(raw: RawData, inventory: Inventory, field: str, words: str) -> str | None:
    """The folder that holds a field's files, if not where its values say. Empty if none does."""
    names = [_file_name(item) for value in inventory.fields[field] for item in as_list(value)]
    if not (name := next(filter(None, names), None)):
        return None
    places = raw.places(inventory.table, ())
    if any(folder.locate(base, name).is_file() for folder, base in places):
        return None
    found = [place for place in raw.listing if raw.folder.locate(place, name).is_file()]
    likely = [place for place in found if re.search(words, Path(place).name, re.IGNORECASE)]
    return (likely or found)[0] if len(likely or found) == 1 else None if found else ""


def as_card(raw: RawData, inventory: Inventory, roles: dict[str, Any]) -> dict[str, Any]:
    """`roles` gives a field's name for each part of a sample, and any settings."""
    given = {role: value for role, value in roles.items() if not is_empty(value)}
    fields = ("id", "question", "answer", "unit", "mask")
    sample = {role: reference(given[role]) for role in fields if role in given}
    images, choices = given.get("images", []), given.get("choices", [])
    derive = {}
    if "cut_before" in given and "question" in sample:
        derive["asked"] = {"of": sample["question"], "before": given["cut_before"]}
        sample["question"] = "$asked"
    if "mask" in given and (folder := folder_of(raw, inventory, given["mask"], "mask|seg")):
        sample["mask"] = f"{folder.replace('$', '$$')}/{sample['mask']}"
    parts: dict[str, Any] = sample | {"images": list(map(reference, images))}
    if choices:
        parts["choices"] = list(map(reference, choices)) if choices[1:] else reference(choices[0])
    if len(choices) == 1 and (separator := _separator(inventory.fields[choices[0]])):
        derive["listed"], parts["choices"] = {"of": parts["choices"], "split": separator}, "$listed"
    settings = ("answer_type", "answer_is", "scale", "box")
    folders = [folder_of(raw, inventory, name, "im(a?g|age)|photo|pic") for name in images]
    card = {
        "schema_version": FORMAT,
        "name": raw.name,
        "files": [glob.escape(inventory.table)],
        "image_folders": list(dict.fromkeys(filter(None, folders))),
        "derive": derive,
        "sample": parts | {name: given[name] for name in settings if name in given},
        "tasks": [{"name": reference(given["task"])}] if "task" in given else [],
    }
    return {key: value for key, value in card.items() if value}


def _separator(values: Sequence[Any]) -> str | None:
    plain = all(isinstance(value, str) and value[0] not in "[{" for value in values)
    return next((mark for mark in "\n|;" if plain and all(mark in v for v in values)), None)


def propose(raw: RawData, inventory: Inventory) -> dict[str, Any]:
    fields = inventory.fields
    if "genbench.v1" in fields.get("schema_version", ()):
        card = {"schema_version": FORMAT, "name": raw.name, "layout": "package"}
        return card | {"files": [glob.escape(inventory.table)]}
    roles: dict[str, Any] = {role: inventory.named(role) for role in _NAMES}
    if (key := roles["id"]) and len(set(map(repr, fields[key]))) < len(fields[key]):
        roles["id"] = None
    lettered = {
        re.sub(r"^(option|choice|opt|answer)(?=\w$)", "", _squeezed(name)): name for name in fields
    }
    columns = [lettered[key] for key in ascii_lowercase[:10] if key in lettered]
    columns = columns or [lettered[key] for key in "0123456789" if key in lettered]
    roles["choices"] = [roles["choices"]] if roles["choices"] else columns if columns[1:] else []
    roles |= _pictures(raw, inventory)
    return as_card(raw, inventory, roles | _answer_settings(fields, roles))


def _pictures(raw: RawData, inventory: Inventory) -> dict[str, Any]:
    def pictured(name: str) -> list[Any]:
        items = [item for value in inventory.fields[name] for item in as_list(value)]
        return [item for item in items if item == _IMAGE or _file_name(item)]

    def stems(names: list[str]) -> set[str]:
        return {re.sub(r"[\W\d_]|s$", "", name.lower()) for name in names}

    found = [name for name in inventory.fields if pictured(name)]
    images = [name for name in found if not _NOT_FOR_THE_MODEL.search(name)]
    held = [name for name in images if _IMAGE in pictured(name)]
    there = [name for name in images if name in held or folder_of(raw, inventory, name, "") != ""]
    # A path beside an embedded image is that image's old name. If several sorts are left, one of
    # them may show the answer, so the user has to choose.
    images = next((names for names in (there, held, images) if len(stems(names)) == 1), [])
    # A view that the first rows lack may be there in a later one.
    images += [
        n for n, values in inventory.fields.items() if not values and stems([n]) == stems(images)
    ]
    images.sort(key=lambda name: (re.sub(r"\D", "", name).zfill(9), len(name)))
    masks = [name for name in found if re.search("mask|seg", name, re.IGNORECASE)]
    return {"images": images, "mask": masks[0] if len(masks) == 1 else None}


def _answer_settings(fields: dict[str, list[Any]], roles: dict[str, Any]) -> dict[str, Any]:
    answers, asked = fields.get(roles["answer"], []), fields.get(roles["question"], [])
    placed = bool(answers) and all(isinstance(a, list) and not _is_words(a) for a in answers)
    if roles.get("mask") and (placed or not answers):
        pointing = placed or any(re.search(r"\b(point|locate)", str(q), re.I) for q in asked)
        return {"answer": None, "answer_type": "points" if pointing else "mask"}
    settings: dict[str, Any] = {"mask": None}
    if placed and not roles["choices"]:
        boxes = all(len(answer) == 4 and not isinstance(answer[0], list) for answer in answers)
        return settings | {"answer_type": "bbox" if boxes else "points"}
    texts = [str(answer).strip() for answer in answers]
    if roles["choices"]:
        return settings | {"answer_is": "text" if _are_texts(fields, roles, texts) else None}
    counting = all(re.search(r"how many|number of|count", str(q), re.I) for q in asked)
    if texts and set(texts) <= {"0", "1"} and not counting:
        return settings | {"answer_type": "boolean"}
    return settings


def _is_words(answer: list[Any]) -> bool:
    return isinstance(answer[0], str) and not re.search(r"\d", answer[0])


def _are_texts(fields: dict[str, list[Any]], roles: dict[str, Any], answers: list[str]) -> bool:
    """Are numeric answers among the choices, with one at least too large to be an index?"""
    columns = [fields[name] for name in roles["choices"]]
    lists = list(zip(*columns, strict=False)) if columns[1:] else list(map(as_list, columns[0]))
    pairs = list(zip(answers, lists, strict=False))
    among = all(answer in map(str, choices) for answer, choices in pairs)
    return among and any(a.isdecimal() and int(a) > len(choices) for a, choices in pairs)
