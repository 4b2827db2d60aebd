"""Load a package as an artifact has it: its tasks, input images and metrics win."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from pydantic import JsonValue

from provise.benchmarks.package import Manifest, RecordReader
from provise.benchmarks.package_records import (
    OpenImage,
    PackageRecord,
    as_list,
    mask_named,
    metadata_of,
    option_label,
    to_sample,
)
from provise.benchmarks.paper_names import our_metric
from provise.core.answers import Mask, Polyline
from provise.core.errors import InputError, UnsupportedError
from provise.core.samples import Option, Sample, Target
from provise.core.schema import validated
from provise.language.options import as_asked, can_answer
from provise.paper.components.pictures import file_grey
from provise.paper.matching import known_as, task_name
from provise.paper.task import JUDGED, Task, merged
from provise.paper.templates import names_in, supplied_names
from provise.vision.images import load

MODES = ("single", "metadata_images", "file_names_same_dir")
# A reader of theirs that scores by itself takes its limit from its own settings, and no record's.
_OWN_LIMITS = {"dfd": "success_dfd", "mask_precision": "success_precision"}
_THEIR_METRICS = ("dfd", "mask_precision", "point_in_mask", "qspatial_ratio")
_YES_OR_NO = (Option(label="yes", text="yes"), Option(label="no", text="no"))


class PaperRecords(RecordReader):
    def __init__(self, tasks: Mapping[str, Task], manifest: Manifest) -> None:
        super().__init__(manifest)
        self._tasks = tasks
        self._known: dict[str, Task | None] = {}

    def _task(self, name: str) -> Task | None:
        if name not in self._known:
            self._known[name] = known_as(name, self.manifest.benchmark or "", self._tasks)
        return self._known[name]

    def record(self, data: Any) -> PackageRecord:
        record = super().record(data)
        level = (self.manifest.levels or {}).get(record.task)
        return record.model_copy(update={"task": task_name(record, data, level, self._tasks)})

    def sample(self, record: PackageRecord, open_image: OpenImage) -> Sample:
        if (task := self._task(record.task)) is None:
            return to_sample(record, open_image)
        record = _changed(record, evaluation=_evaluation(task, record), input=_input(task, record))
        try:
            sample = to_sample(record, open_image)
        except UnsupportedError:  # Its choices may be only in the image, or only its two points.
            if record.choices or not (labels := _usual_labels(task)):
                raise
            sample = to_sample(_changed(record, choices=[{"label": n} for n in labels]), open_image)
        listed = tuple(
            Option(label=(label := each.label or option_label(n)), text=each.text or label)
            for n, each in enumerate(record.choices)
        )
        if task.reader == JUDGED and sample.question.kind == "boolean":
            sample = _as_choice(sample, listed)
        images = sample.question.images[
            : 1 if task.settings.get("mode", "single") == "single" else None
        ]
        changes = {
            "question": sample.question.model_copy(update={"images": images}),
            "target": _target(sample.target, record, open_image),
            "metadata": _supplied(task, sample, listed) | sample.metadata,
        }
        return _from_true_start(sample.model_copy(update=changes))


def _changed(record: PackageRecord, **fields: Any) -> PackageRecord:
    return validated(PackageRecord, record.model_dump(exclude_unset=True) | fields)


def _evaluation(task: Task, record: PackageRecord) -> dict[str, Any]:
    own = record.evaluation.model_dump(exclude_unset=True)
    metric, recorded = (
        our_metric(name, masked=bool(mask_named(record)))
        for name in (task.metric or record.evaluation.metric, record.evaluation.metric)
    )
    settings = record.evaluation.metric_config if recorded in (metric, None) else {}
    if limit := _OWN_LIMITS.get(metric or ""):
        settings = task.given(threshold=limit)
    if metric == "point_distance":
        settings = settings | task.given(threshold="distance_threshold")
    return own | {"metric": metric, "metric_config": merged(settings, task.metric_config)}


def _input(task: Task, record: PackageRecord) -> dict[str, Any]:
    mode, metadata = task.settings.get("mode", "single"), metadata_of(record)
    media = [medium.model_dump() for medium in record.input.media]
    aside = [m for m in media if m["role"] == "option" or "mask" in (m["role"], m["type"])]
    shown = [medium for medium in media if medium not in aside]
    if not shown and record.image_path and mode != "metadata_images":
        shown = [{"path": record.image_path, "role": "primary"}]
    if mode == "file_names_same_dir" and len(shown) == 1 and "file_names" in metadata:
        folder = PurePosixPath(shown[0]["path"]).parent
        names = (PurePosixPath(str(name)).name for name in as_list(metadata["file_names"]))
        shown = [{"path": str(folder / name), "role": "view"} for name in names]
    elif mode == "metadata_images" and len(shown) == 1 and "images" in metadata:
        shown = [{"path": str(path), "role": "view"} for path in as_list(metadata["images"])]
    for key in ("role", "label"):
        if shown and (wanted := task.settings.get(f"media_{key}s")):
            shown = [medium for medium in shown if medium.get(key) in as_list(wanted)]
            if not shown:
                raise InputError(f"the artifact asks for images whose {key} is in {wanted}.")
    return {"type": record.input.type, "media": shown + aside}


def _usual_labels(task: Task) -> tuple[str, ...] | None:
    if task.reader == JUDGED:
        return tuple(re.findall(r"\b[A-Z]\b", str(task.settings.get("answer_format"))) or "ABCD")
    return {"dense_depth_ab": ("A", "B")}.get(task.reader) or (
        task.labels() if task.reader == "label_code" else None
    )


def _as_choice(sample: Sample, listed: tuple[Option, ...]) -> Sample:
    """Their judged tasks mix yes or no with other choices, and one judge's question serves both."""
    question = sample.question.model_copy(update={"kind": "choice", "options": listed})
    if len(listed) != 2 or not can_answer("boolean", question):
        question = question.model_copy(update={"options": _YES_OR_NO})
    truth = sample.target.answer and as_asked(sample.target.answer, question)
    target = sample.target.model_copy(update={"answer": truth})
    return sample.model_copy(update={"question": question, "target": target})


def _target(target: Target, record: PackageRecord, open_image: OpenImage) -> Target:
    if target.metric not in _THEIR_METRICS:
        return target
    truth = target.answer
    if target.metric == "point_in_mask" and isinstance(truth, Mask):
        truth = Mask.of(file_grey(load(open_image(str(mask_named(record))).path)) > 0)
    return target.model_copy(
        update={"metric": f"paper_{target.metric}", "answer": truth, "defaults": {}}
    )


def _from_true_start(sample: Sample) -> Sample:
    if not isinstance(truth := sample.target.answer, Polyline):
        return sample
    metadata = sample.metadata | {"start_point": list(truth.points[0])}
    return sample.model_copy(update={"metadata": metadata, "hints_from_truth": ("start_point",)})


def _supplied(task: Task, sample: Sample, listed: tuple[Option, ...]) -> dict[str, JsonValue]:
    """The values of those names in the template that take the record, not only its question."""
    choices = ", ".join(f"{option.label}. {option.text}" for option in listed)
    values: dict[str, JsonValue] = {
        "id": sample.question.id,
        "choices": choices,
        "choices_text": choices,
        "answer_format": str(task.settings.get("answer_format", "")),
    }
    if task.reader == "label_code":
        labels = task.labels() or tuple(option.label for option in sample.question.options)
        slots = (f"slot {n}={_worded(label, listed)}" for n, label in enumerate(labels, 1))
        values |= {
            "label_count": len(labels),
            "label_list": ", ".join(labels),
            "label_slots": "; ".join(slots),
        }
    wanted = set(names_in(task.template)) & set(supplied_names(task))
    return {name: value for name, value in values.items() if name in wanted}


def _worded(label: str, listed: tuple[Option, ...]) -> str:
    words = next((option.text for option in listed if option.label == label), label)
    return label if words == label else f"{label} ({words})"
