"""One `genbench.v1` record, and the sample that it describes."""

import json
import re
from collections.abc import Callable
from string import ascii_uppercase
from typing import Annotated, Any, Literal
from unicodedata import normalize

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from provise.benchmarks.geometry import check_count, read_geometry
from provise.benchmarks.paper_names import our_metric, our_settings
from provise.benchmarks.true_masks import check_shape, true_region
from provise.benchmarks.truth import Context, answer_kind, read_answer, read_points
from provise.benchmarks.walls import with_walls
from provise.core.answers import Answer, Kind, Mask, Polyline
from provise.core.errors import InputError, UnsupportedError, within
from provise.core.json_records import shallow
from provise.core.meanings import HINT
from provise.core.samples import ImageFile, Option, Question, Sample, Target
from provise.language.rules import meaning_for
from provise.language.units import length_unit
from provise.metrics.places import NEAR_PATH

USUAL_METRIC: dict[Kind, str] = {
    "choice": "accuracy",
    "boolean": "accuracy",
    "direction": "accuracy",
    "count": "exact_count",
    "quantity": "numeric_relative_error",
    "score": "numeric_relative_error",
    "points": "point_distance",
    "box": "bbox_iou",
    "boxes": "box_f1",
    "mask": "mask_iou",
    "polyline": "dfd",
}
_NOT_A_STILL = re.compile(
    r"videos?|audio|simulat\w+|environment|interactive|point_?cloud|.*\.(mp4|mov|avi|mkv|webm)",
    re.I,
)
# Keys of `metadata` that the loader or the library's protocols read.
NAMES_IN_USE = {HINT, "coordinates", "start_point", "option_places", "subj", "obj", "caption"}
NAMES_IN_USE |= {"relation", "compare", "order", "mask", "images", "file_names", "noise_seed"}
NAMES_IN_USE |= {"unit", "answer_unit", "ground_truth_unit", "metadata_json"}
_MASK_METRICS = ("point_in_mask", "mask_precision", "mask_iou")


def as_text(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, bool | int | float) else value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Text = Annotated[str, BeforeValidator(as_text)]


class _RecordPart(BaseModel):
    """Benchmarks add fields of their own, and write null for those that they do not use."""

    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {"path": data, "text": data}  # A bare string is a medium's path or a choice.
        if isinstance(data, dict):
            return {
                key: value for key, value in data.items() if value is not None or key == "answer"
            }
        return data


class _Medium(_RecordPart):
    type: str = "image"
    path: str = Field(min_length=1)
    role: Literal["primary", "view", "frame", "reference", "option", "mask"] = "view"
    label: Text | None = None


_Media = Annotated[list[_Medium], BeforeValidator(as_list)]


class _Input(_RecordPart):
    type: str = "image"
    media: _Media = []


class _RecordChoice(_RecordPart):
    label: Text | None = None
    text: Text | None = None
    media: _Media = []


class _Evaluation(_RecordPart):
    metric: str | None = None
    metric_config: dict[str, JsonValue] = {}
    mask_path: str | None = None
    coordinates: JsonValue = None
    geometry: dict[str, JsonValue] = {}
    unit: JsonValue = None
    ground_truth_unit: JsonValue = None


class PackageRecord(_RecordPart):
    schema_version: Literal["genbench.v1"]
    id: Text = Field(min_length=1)
    task: Text = Field(min_length=1)
    question: str
    answer: JsonValue
    answer_type: str | None = None
    input: _Input = Field(default_factory=_Input)
    image_path: str | None = None
    choices: list[Annotated[_RecordChoice, BeforeValidator(as_text)]] = []
    evaluation: _Evaluation = Field(default_factory=_Evaluation)
    metadata: dict[str, JsonValue] = {}
    metadata_json: str | None = None
    unmapped: tuple[str, ...] = ()


OpenImage = Callable[[str], ImageFile]


def to_sample(record: PackageRecord, open_image: OpenImage) -> Sample:
    """`open_image` finds and checks an image by the path that the record gives."""
    require_stills(
        record.input.type, *(word for m in record.input.media for word in (m.type, m.path))
    )
    metadata = metadata_of(record)
    images = _shown(record, metadata, open_image)
    size = (images[0].width, images[0].height)
    place_hints(metadata, size)
    options = _options(record, metadata, open_image)
    unit = _unit(record.evaluation, metadata)
    for part_of_truth in ("answer_unit", "mask"):
        metadata.pop(part_of_truth, None)
    kind, target = _target(record, Context(options, size, unit, record.question), open_image)
    if target.metric == "avoids_walls":
        walls = mask_named(record)
        target = with_walls(
            target, images[0], check_shape(open_image(walls), size) if walls else None
        )
    borrowed: tuple[str, ...] = ()
    if isinstance(target.answer, Polyline) and "start_point" not in metadata:
        metadata["start_point"], borrowed = list(target.answer.points[0]), ("start_point",)
    question = Question(
        id=record.id,
        task=record.task,
        text=record.question,
        kind=kind,
        images=images,
        options=options if kind == "choice" else (),
    )
    with within(f"`metadata.{HINT}`"):
        meaning = meaning_for(question, metadata.get(HINT))
    return Sample(
        question=question,
        target=target,
        metadata=metadata,
        hints_from_truth=borrowed,
        unmapped=record.unmapped,
        meaning=meaning,
    )


def require_stills(*types_and_paths: str) -> None:
    for word in types_and_paths:
        if found := _NOT_A_STILL.fullmatch(word):
            raise UnsupportedError(
                f"its input is {found[0]!r}, and a protocol asks about still images only, with no "
                "video or simulator. Chosen frames can be given as images."
            )


def metadata_of(record: PackageRecord) -> dict[str, Any]:
    try:
        packed = record.metadata_json or record.metadata.get("metadata_json") or "{}"
        metadata = {**json.loads(str(packed)), **record.metadata}
    except (ValueError, TypeError, RecursionError):
        raise InputError("`metadata_json` is not a JSON object. Correct or remove it.") from None
    if record.evaluation.coordinates:
        metadata["coordinates"] = record.evaluation.coordinates
    return {key: shallow(value) for key, value in metadata.items() if value is not None}


def _unit(evaluation: _Evaluation, metadata: dict[str, Any]) -> str | None:
    """That of a truth which is written as a bare number."""
    settings = evaluation.metric_config
    field = str(settings.get("unit_field", "answer_unit"))
    named = [metadata.get(key) for key in (field, "answer_unit", "unit")]
    noted = [evaluation.unit, evaluation.ground_truth_unit]
    noted += [place.get("ground_truth_unit") for place in (settings, metadata)]
    lengths = [unit for unit in noted if isinstance(unit, str) and length_unit(unit)]
    return next(filter(None, [*named, *lengths]), None)


def place_hints(metadata: dict[str, Any], size: tuple[int, int]) -> None:
    """Bring the hints that are places into the 0–1 frame."""
    for name in ("coordinates", "start_point"):
        if name in metadata:
            with within(f"`{name}`"):
                points = [list(point) for point in read_points(metadata[name], size)]
            metadata[name] = points[0] if name == "start_point" else points


def _shown(
    record: PackageRecord, metadata: dict[str, Any], open_image: OpenImage
) -> tuple[ImageFile, ...]:
    """The images that a model sees, the primary one first. Never a candidate or a mask."""
    media = [m for m in record.input.media if m.role != "option" and "mask" not in (m.role, m.type)]
    media.sort(key=lambda medium: (medium.role != "primary", medium.role == "reference"))
    listed = metadata.get("file_names") or metadata.get("images") or record.image_path or []
    named = [(m.path, m.label) for m in media] or [(str(path), None) for path in as_list(listed)]
    if not named:
        raise InputError('there is no image. Give `input.media`: [{"path": "assets/…"}].')
    return tuple(open_image(path).model_copy(update={"label": label}) for path, label in named)


def _options(
    record: PackageRecord, metadata: dict[str, Any], open_image: OpenImage
) -> tuple[Option, ...]:
    candidates = [medium for medium in record.input.media if medium.role == "option"]
    choices = record.choices or _implied_choices(record, metadata, candidates)
    options = []
    for index, choice in enumerate(choices):
        label = choice.label or option_label(index)
        media = choice.media or [m for m in candidates if m.label == label]
        if not media and len(candidates) == len(choices) and candidates[index].label is None:
            media = [candidates[index]]
        image = open_image(media[0].path) if media else None
        options.append(Option(label=label, text=choice.text or label, image=image))
    if len({option.label for option in options}) < len(options):
        raise InputError("two choices have the same label. Give each its own.")
    return tuple(options)


def note_task(name: str, spellings: dict[str, str]) -> None:
    """Refuse a second spelling of a task, which would split it and so move the overall score."""
    plain = re.sub(r"[\s_-]+", " ", normalize("NFKC", name).casefold()).strip(" .")
    if (first := spellings.setdefault(plain, name)) != name:
        raise InputError(f"the task {name!r} is spelt {first!r} above. Spell it one way.")


def option_label(index: int) -> str:
    """A to Z, then AA, as spreadsheets name columns."""
    return (option_label(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def _implied_choices(
    record: PackageRecord, metadata: dict[str, Any], candidates: list[_Medium]
) -> list[_RecordChoice]:
    """Where `choices` is absent: candidate images, a lettered list in the question, or points."""
    if candidates:
        return [_RecordChoice(label=medium.label) for medium in candidates]
    if record.answer_type not in (None, "choice"):
        return []
    _, *parts = re.split(r"(?:^|\s)\(?([A-Z])[).:]\s+", record.question)
    labels, texts = parts[::2], [text.strip().split("\n")[0].rstrip(",;") for text in parts[1::2]]
    if len(labels) > 1 and labels == list(ascii_uppercase[: len(labels)]):
        return [
            _RecordChoice(label=label, text=text) for label, text in zip(labels, texts, strict=True)
        ]
    points = metadata.get("coordinates", [])
    metric = our_metric(record.evaluation.metric)
    compared = len(points) > 1 and metric in (None, "accuracy", "exact_match")
    return [_RecordChoice() for _ in points] if compared else []


def _pointer(record: PackageRecord) -> dict[str, Any]:
    """An answer that only says where the truth is, or else nothing."""
    value = record.answer
    return value if isinstance(value, dict) and value.get("type") == "evaluation_target" else {}


def mask_named(record: PackageRecord) -> str | None:
    masks = [m.path for m in record.input.media if "mask" in (m.role, m.type)]
    paths = [record.evaluation.mask_path, _pointer(record).get("path")]
    return next(map(str, filter(None, [*paths, metadata_of(record).get("mask"), *masks])), None)


def _target(record: PackageRecord, context: Context, open_image: OpenImage) -> tuple[Kind, Target]:
    evaluation, pointer, mask_path = record.evaluation, _pointer(record), mask_named(record)
    value = None if pointer else record.answer
    metric = our_metric(evaluation.metric or pointer.get("metric"), masked=bool(mask_path))
    kind = answer_kind(record.answer_type, metric, value, context)
    if metric == "point_in_mask" and kind == "mask":
        kind = "points"  # Such a record's `answer_type` names the truth, not the reply.
    # Whoever names `dfd` means the paper's, whose limit passes almost any line from the start.
    defaults: dict[str, Any] = {"threshold": NEAR_PATH} if not metric and kind == "polyline" else {}
    metric = metric or ("point_in_mask" if mask_path and kind == "points" else USUAL_METRIC[kind])
    answer: Answer | None = None
    if mask_path and (kind == "mask" or metric in _MASK_METRICS):
        answer = Mask.of(true_region(check_shape(open_image(mask_path), context.size).path))
    elif value is not None and not (metric == "unverified" and value in ("", "hidden")):
        answer = read_answer(kind, value, context)
    settings = our_settings(metric, evaluation.metric_config)
    with within("`evaluation.geometry`"):
        geometry = read_geometry(evaluation.geometry, context.size) if evaluation.geometry else {}
        check_count(geometry, answer)
    return kind, Target(
        answer=answer, metric=metric, settings=settings, defaults=defaults, geometry=geometry
    )
