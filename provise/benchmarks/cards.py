"""A card says how a benchmark's raw records become samples. It is data, and holds no code."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from provise.benchmarks.importer.option_boxes import DRAWN
from provise.benchmarks.official import ALL, Aggregation
from provise.benchmarks.package_records import Text, as_list
from provise.core.errors import unknown
from provise.core.paths import library_folder
from provise.core.schema import Record
from provise.core.tables import folded
from provise.core.yaml_files import read_yaml_as

FORMAT = "provise.card.v1"
Texts = Annotated[tuple[Text, ...], BeforeValidator(as_list)]
Scale = Literal["fractions", "percent", "thousandths", "pixels"]
AnswerIs = Literal["label", "text", "index_from_0", "index_from_1"]
# Field → the value, or any of the values, that it must have. None stands for an empty field.
Where = dict[str, Annotated[tuple[Text | None, ...], BeforeValidator(as_list)]]


class CardSource(Record):
    url: str | None = None
    licence: str = "not stated"
    hub: str | None = None
    download: Texts = ()
    how_to_get: str | None = None


def _number_format(spec: str) -> str:
    if not re.fullmatch(r"(0[1-9]\d?)?(d|\.\d\d?f)", spec):
        raise ValueError("write such a format as 012d, for 12 digits, or .2f, for 2 decimals")
    return spec


class Derived(Record):
    """A new field: `of`, or `otherwise` if that is empty; then cut, looked up, formatted, split."""

    of: str
    otherwise: str | None = None
    before: Texts = ()
    map: dict[str, JsonValue] = Field(default_factory=dict)
    format: Annotated[str, AfterValidator(_number_format)] | None = None
    split: str | None = Field(None, min_length=1)


class SampleFields(Record):
    """Where each part of a sample is. `$field` or `${a field}` stands for a record's value."""

    id: Text | None = None
    question: str | None = None
    images: Texts = ()
    choices: str | tuple[Text, ...] = ()
    both_orders: bool = False
    answer: Text | None = None
    answer_is: AnswerIs | None = None
    answer_type: str | None = None
    unit: str | None = None
    mask: str | None = None
    polygons: str | None = None
    scale: Scale | None = None
    box: Literal["xyxy", "xywh"] | None = None
    metric: str | None = None
    metric_config: dict[str, JsonValue] = Field(default_factory=dict)
    hints: dict[str, Text] = Field(default_factory=dict)
    geometry: dict[str, str] = Field(default_factory=dict)
    option_boxes: str | None = None
    meaning: dict[str, str | bool] = Field(default_factory=dict)


class CardTask(SampleFields):
    """With no `name`, a task is called after its kind of answer."""

    name: Text | None = None
    where: Where = Field(default_factory=dict)
    route: str | list[str] | None = Field(None, min_length=1)
    level: str | None = None
    pool: str = ALL


class Skip(Record):
    where: Where = Field(min_length=1)
    reason: str


class Card(Record):
    schema_version: Literal["provise.card.v1"]
    name: Text = Field(min_length=1)
    description: str = ""
    source: CardSource = Field(default_factory=CardSource)
    met_real_data: bool = False
    quirks: Texts = ()
    differs: Texts = ()
    official: Aggregation | None = None
    layout: Literal["table", "instances", "package"] = "table"
    files: Texts = ()
    image_folders: Texts = ()
    known_by: Texts = ()
    known_where: Where = Field(default_factory=dict)
    derive: dict[str, Derived] = Field(default_factory=dict)
    skip: tuple[Skip, ...] = ()
    sample: SampleFields = Field(default_factory=SampleFields)
    match: Literal["first", "every"] = "first"
    tasks: tuple[CardTask, ...] = Field(default_factory=lambda: (CardTask(),), min_length=1)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for task in self.full_tasks() if self.layout != "package" else ():
            truth = task.answer or task.mask or task.polygons or task.metric == "unverified"
            given = {"question": task.question, "images": task.images, "answer": truth}
            if missing := [f"`{name}`" for name, value in given.items() if not value]:
                raise ValueError(f"`sample` lacks {' and '.join(missing)}. Name a $field for each")
            if task.option_boxes not in (None, DRAWN) and not (task.scale and task.box):
                raise ValueError("`option_boxes` names a field, so set `scale` and `box` too")
        return self

    def full_tasks(self) -> list[CardTask]:
        """The tasks, with whatever they leave unsaid taken from `sample`."""
        shared = self.sample.model_dump(mode="json", exclude_unset=True)
        own = (task.model_dump(mode="json", exclude_unset=True) for task in self.tasks)
        return [CardTask(**shared | fields) for fields in own]

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)


@cache
def library() -> tuple[Card, ...]:
    return tuple(
        read_yaml_as(Card, path) for path in sorted(library_folder("bench").glob("*.yaml"))
    )


def shipped(name: str) -> Card | None:
    """The card of this name, or of this name on the Hub."""
    named = (c for c in library() if folded(name) in map(folded, (c.name, c.source.hub or c.name)))
    return next(named, None)


def load_card(name_or_path: str | Path) -> Card:
    if isinstance(name_or_path, str) and (card := shipped(name_or_path)):
        return card
    path = Path(name_or_path).expanduser()
    if path.suffix.lower() not in (".yaml", ".yml") and not path.is_file():
        raise unknown("card", str(name_or_path), (card.name for card in library()))
    return read_yaml_as(Card, path)
