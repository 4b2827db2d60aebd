"""Apply a card's task to a raw record, which gives `genbench.v1` records."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from provise.benchmarks.cards import CardTask
from provise.benchmarks.importer.assets import Assets
from provise.benchmarks.importer.option_boxes import DRAWN, drawn_boxes, listed_boxes
from provise.benchmarks.importer.values import Values, is_empty, shown, unpacked, words
from provise.benchmarks.importer.withheld import withheld_kind
from provise.benchmarks.package_records import as_list, option_label
from provise.benchmarks.polygons import filled
from provise.benchmarks.true_masks import check_shape
from provise.benchmarks.truth import kind_named, point_array
from provise.core.answers import OVERHANG, Kind
from provise.core.errors import InputError, within
from provise.core.samples import Option
from provise.language.equal_options import first_alike
from provise.language.options import find_option
from provise.language.questions import (
    bare_question,
    lettered_choices,
    reversed_order,
    with_images_renumbered,
    without_choices,
)
from provise.language.units import asked_unit
from provise.vision.images import load

Json = dict[str, Any]
_SPANS = {"fractions": 1, "percent": 100, "thousandths": 1000}
_PLACE_HINTS = ("coordinates", "start_point", "option_places")


class Mapper:
    def __init__(self, values: Values, task: CardTask, assets: Assets) -> None:
        self.values, self.task, self.assets = values, task, assets
        self.paths, self.numbers = self._images()
        self.source = assets.stored[self.paths[0]]
        self.size = (self.source.width, self.source.height)

    def records(self) -> list[Json]:
        """With no `id` or `task` where the card leaves those to the importer."""
        task, values = self.task, self.values
        media = [{"type": "image", "path": path, "role": "view"} for path in self.paths]
        media[0]["role"] = "primary"
        with within(f"`choices` ({task.choices})"):
            options = self._options()
        with within(f"`question` ({task.question})"):
            written = with_images_renumbered(values.text(task.question or ""), self.numbers)
        question = written
        if kind_named(task.answer_type, task.metric) in (None, "choice"):
            question, options = without_choices(written, options)
        question = bare_question(question)
        with within(f"`answer` ({task.answer})"):
            withheld = self._withheld(question, options)
            answer = None if withheld else self._answer(question, options)
        evaluation: Json = {"metric": task.metric, "metric_config": task.metric_config}
        if withheld:
            evaluation = {"metric": "unverified", "withheld": values.text(task.answer or "")}
        evaluation |= {"mask_path": self._mask(), "geometry": self._geometry()}
        record = {
            "id": task.id and values.text(task.id),
            "input": {"type": "multi_image" if media[1:] else "image", "media": media},
            "question": question,
            "answer": answer,
            "answer_type": withheld or task.answer_type,
            "choices": [{"label": option.label, "text": option.text} for option in options],
            "evaluation": _given(evaluation),
            "metadata": self._option_boxes(question, options) | self._hints(),
            "written_as": written if question != written else None,
        }
        record = _given(record) | {"answer": answer}
        order = reversed_order(options) if task.both_orders else []
        return [record, _reordered(record, order)] if order else [record]

    def _images(self) -> tuple[list[str], list[str]]:
        """Their paths, and the number in the name of each one's field, as in `image_3`."""
        found: list[tuple[str, str]] = []
        for template in self.task.images:
            with within(f"`images` ({template})"):
                given = unpacked(self.values.get(template, optional=True))
                own = [self.assets.store(value) for value in as_list(given) if not is_empty(value)]
            if isinstance(given, list):  # A field for the first view may stand beside the list.
                found = [pair for pair in found if pair[0] not in own]
            found += [(image, re.sub(r"\D", "", template)) for image in own]
        if not found:
            with within("`images`"):
                self.values.get(self.task.images[0])  # This names the field, if it is at fault.
                raise InputError(f"{self.task.images[0]} holds no image.")
        return [image for image, _ in found], [number for _, number in found]

    def _options(self) -> tuple[Option, ...]:
        given = self.task.choices
        if isinstance(given, str):
            listed = unpacked(self.values.get(given, optional=True)) or []
        else:
            listed = [self.values.get(template, optional=True) for template in given]
        if isinstance(listed, dict) and listed.keys() == {"label", "text"}:
            listed = dict(zip(as_list(listed["label"]), as_list(listed["text"]), strict=False))
        if isinstance(listed, list):
            listed = dict(_labelled(index, item) for index, item in enumerate(listed))
        if not isinstance(listed, dict):
            raise InputError(f'found {shown(listed)}. Write a list, such as ["left", "right"].')
        texts = {label: words(text) for label, text in listed.items() if not is_empty(text)}
        if len(texts) == 1:
            raise InputError(f"found only {shown(texts)}. Give two or more.")
        rest, lettered = lettered_choices("\n".join(texts.values()))
        if not rest and len(lettered) == len(texts):  # An index goes by their places even so.
            by_place = dict(zip(texts, lettered.values(), strict=True))
            indexed = "index" in (self.task.answer_is or "")
            texts = by_place if indexed else dict(sorted(lettered.items()))
        return tuple(Option(label=label, text=text) for label, text in texts.items())

    def _withheld(self, question: str, options: tuple[Option, ...]) -> Kind | None:
        """The kind of answer, if the record has only a placeholder for it."""
        task = self.task
        if not task.answer or task.mask or task.polygons or task.metric == "unverified":
            return None
        value = self.values.get(task.answer)
        if not isinstance(value, str | int | float) or find_option(words(value), options):
            return None
        kind = "choice" if options else kind_named(task.answer_type, task.metric)
        return withheld_kind(words(value), question, kind)

    def _answer(self, question: str, options: tuple[Option, ...]) -> Any:
        task = self.task
        if task.answer is None:
            return None
        value = self.values.get(task.answer)
        kind = kind_named(task.answer_type, task.metric)
        if isinstance(listed := unpacked(value), list) and list(map(type, listed)) == [str]:
            value = listed[0]
        if options:
            return self._chosen(words(value), options).label
        if task.answer_is:
            raise InputError(f"it should be a choice's {task.answer_is}, but there are no choices.")
        if kind == "box":
            return self._box(value)
        if kind == "boxes":
            return [self._box(box) for box in as_list(listed)]
        if kind in ("points", "polyline"):
            return self._places(value).tolist()
        return value if isinstance(value, dict) else self._written(words(value), question, kind)

    def _written(self, text: str, question: str, kind: Kind | None) -> Any:
        if kind == "boolean" or (text.upper() in ("Y", "N") and not kind):
            return {"1": True, "0": False, "Y": True, "N": False}.get(text.upper(), text)
        parts = re.fullmatch(r"(.*\d)\s*(\D*)", text)
        if not parts or (number := self.values.row.as_number(parts[1])) is None:
            return text
        unit = parts[2] or (self.task.unit and self.values.text(self.task.unit))
        unit = unit or (asked_unit(question) if kind in (None, "quantity") else None)
        return f"{words(number)} {unit}" if unit else int(number) if number % 1 == 0 else number

    def _chosen(self, text: str, options: tuple[Option, ...]) -> Option:
        rule, index = self.task.answer_is, re.fullmatch(r"(\d{1,9})(\.0+)?", text)
        if rule is None and index:
            raise InputError(
                f"found {text}, which may be an index from 0, an index from 1 or a choice's text. "
                "Set `answer_is` in the card to index_from_0, index_from_1 or text."
            )
        alike = first_alike(options)
        distinct = tuple(option for option in options if alike[option.label] == option.label)
        if rule == "text":
            found = [option for option in distinct if option.text == text] or [
                option for option in distinct if _plain(option.text) == _plain(text)
            ]
        elif rule in ("index_from_0", "index_from_1"):
            place = int(index[1]) - int(rule[-1]) if index else -1
            in_order = {option_label(n) for n in range(2 * len(options) + 26)}
            if all(option.label in in_order for option in options):  # Empty choices keep a place.
                found = [o for o in options if place >= 0 and o.label == option_label(place)]
            else:
                found = list(options[place : place + 1]) if place >= 0 else []
        else:
            found = list(filter(None, [find_option(text, options) or find_option(text, distinct)]))
            worded = [option for option in distinct if option.text == text]
            if rule is None and worded and found != worded:
                raise InputError(
                    f"found {text!r}, which may be a label or a text. Set `answer_is` in the card."
                )
        if len(found) != 1:
            listed = ", ".join(f"{option.label} ({option.text})" for option in options)
            raise InputError(
                f"found {shown(text)}, which is not the {rule or 'label or text'} of exactly one "
                f"of: {listed:.400}."
            )
        return found[0]

    def _places(self, value: Any, *, is_box: bool = False) -> NDArray[np.float64]:
        """In 0–1. A box gives two corners."""
        scale, listed = self.task.scale, as_list(unpacked(value))
        if scale is None:
            raise InputError(
                f"found {shown(value)}, on a scale that is not known. Set `scale` in the card to "
                f"{', '.join(_SPANS)} or pixels."
            )
        points = point_array(listed[0] if len(listed) == 1 else listed)
        points /= _SPANS.get(scale, self.size)
        if is_box and self.task.box is None:
            raise InputError(f"found {shown(value)}. Set `box` in the card to xyxy or xywh.")
        if is_box and self.task.box == "xywh":
            points = points.cumsum(axis=0)
        if points.min() < -OVERHANG or points.max() > 1 + OVERHANG:
            raise InputError(
                f"found {shown(value)}, which in {scale} lies outside the image. Correct it, or "
                "the card's `scale`."
            )
        return points.clip(0, 1)

    def _box(self, value: Any) -> Any:
        return self._places(value, is_box=True).ravel().tolist()

    def _mask(self) -> str | None:
        if self.task.polygons:
            with within(f"`polygons` ({self.task.polygons})"):
                listed = as_list(unpacked(self.values.get(self.task.polygons)))
                several = any(isinstance(p, list) and len(p) > 2 for p in listed)
                outlines = [self._places(p) * self.size for p in (listed if several else [listed])]
                if min(map(len, outlines)) < 3:
                    raise InputError(f"found {shown(listed)}. A polygon has 3 or more corners.")
                return self.assets.store(filled(outlines, self.size))
        if not self.task.mask:
            return None
        with within(f"`mask` ({self.task.mask})"):
            path = self.assets.store(self.values.get(self.task.mask))
            check_shape(self.assets.stored[path], self.size)
        return path

    def _option_boxes(self, question: str, options: tuple[Option, ...]) -> Json:
        """The hint `option_places`, unless a choice has no box of its own within the image."""
        given, boxes = self.task.option_boxes, None
        if given == DRAWN:
            boxes = drawn_boxes(load(self.source.path), question, options)
        elif given:
            listed = listed_boxes(unpacked(self.values.get(given, optional=True)), options)
            with suppress(InputError):
                boxes = [self._box(box) for box in listed or ()]
        return _given({"option_places": boxes})

    def _geometry(self) -> Json:
        if self.task.geometry and self.task.scale in ("percent", "thousandths"):
            raise InputError(f"`geometry` is read in 0–1 or in pixels, not in {self.task.scale}.")
        parts = self.task.geometry.items()
        found = {key: unpacked(self.values.get(field, optional=True)) for key, field in parts}
        return {key: value for key, value in found.items() if value is not None}

    def _hints(self) -> Json:
        hints = {}
        for name, template in self.task.hints.items():
            with within(f"`hints.{name}` ({template})"):
                value = unpacked(self.values.get(template, optional=True))
                if value is not None and name == "option_places":
                    value = [
                        self._box(p) if np.size(p) == 4 else self._places(p)[0].tolist()
                        for p in as_list(value)
                    ]
                elif value is not None and name in _PLACE_HINTS:
                    value = self._places(value).tolist()
                hints[name] = value
        return _given(hints)


def _plain(text: str) -> str:
    return " ".join(text.casefold().rstrip(".").split())


def _labelled(index: int, item: Any) -> tuple[str, Any]:
    if isinstance(item, dict) and "text" in item:
        return words(item.get("label") or option_label(index)), item["text"]
    return option_label(index), item


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if not is_empty(value)}


def _reordered(record: Json, order: list[int]) -> Json:
    """The same question with its choices in another order, under the same labels."""
    choices, metadata = record["choices"], dict(record.get("metadata", {}))
    pairs = [(own, choices[n]) for own, n in zip(choices, order, strict=True)]
    for name in {"coordinates", "option_places"} & metadata.keys():  # These go with the choices.
        metadata[name] = [metadata[name][n] for n in order if n < len(metadata[name])]
    changes = {
        "id": "id" in record and f"{record['id']}-reversed",
        "choices": [{"label": own["label"], "text": other["text"]} for own, other in pairs],
        "answer": {other["label"]: own["label"] for own, other in pairs}.get(record["answer"]),
        "metadata": metadata,
    }
    return record | {name: value for name, value in changes.items() if value}
