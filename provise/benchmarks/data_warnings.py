"""What is probably wrong with a benchmark's data, though it can be scored as it is."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from provise.benchmarks.importer.withheld import is_placeholder
from provise.core.answers import Answer, Mask, Quantity
from provise.core.samples import Sample, Target
from provise.language.equal_options import alike_in

log = logging.getLogger(__name__)
_FEWEST_ALIKE = 20  # So many yes-or-no answers agree by chance twice in a million times.
_IDS_NAMED = 3
_NO_TARGET = Target(answer=None, metric="")
_EQUAL = "Choices with the same words, which are scored alike"
_CONTRADICTED = "The same question and images as an earlier sample, with another answer"
_NO_LENGTH = "A true length of 0 or less"
_NO_COUNT = "A question of how many, with yes or no for its answer"
_EVERYWHERE = "A true mask that covers the whole image"


class Doubts:
    """Gathers them one sample at a time, and keeps no sample."""

    def __init__(self) -> None:
        self._ids: defaultdict[str, list[str]] = defaultdict(list)
        self._answers: dict[str, str] = {}
        self._truths: defaultdict[str, Counter[Answer]] = defaultdict(Counter)

    def add(self, sample: Sample) -> None:
        question, truth = sample.question, sample.target.answer
        for doubt in _of_one(sample):
            self._ids[doubt].append(question.id)
        if truth is None:
            return
        # Several points or regions can be right for one question, but not two labels.
        if question.kind in ("choice", "boolean", "count"):
            unnamed = question.model_copy(update={"id": ""})
            asked = sample.model_copy(update={"question": unnamed, "target": _NO_TARGET})
            if self._answers.setdefault(asked.digest()[:16], repr(truth)) != repr(truth):
                self._ids[_CONTRADICTED].append(question.id)
        if len(truths := self._truths[question.task]) < 2:  # Two show that they vary.
            truths[truth] += 1

    def notes(self, *, whole: bool = True) -> list[str]:
        """In part of a benchmark that is sorted by its answers, all may well be the same."""
        notes = []
        for doubt, ids in self._ids.items():
            more = f" and {len(ids) - _IDS_NAMED} more" * (len(ids) > _IDS_NAMED)
            notes.append(f"{doubt}: {', '.join(ids[:_IDS_NAMED])}{more}.")
        for task, truths in self._truths.items():
            shown = f"{next(iter(truths)).plain()!s:.40}"
            is_many = whole and truths.total() >= _FEWEST_ALIKE
            if len(truths) == 1 and (is_many or is_placeholder(shown)):
                notes.append(
                    f"Every answer of the task {task!r} is {shown}. If they are withheld, give it "
                    "the metric unverified. If not, a model can score 100 without looking."
                )
        return notes


def _of_one(sample: Sample) -> Iterator[str]:
    truth = sample.target.answer
    if any(label != first for label, first in alike_in(sample).items()):
        yield _EQUAL
    if isinstance(truth, Quantity) and truth.unit and truth.value <= 0:
        yield _NO_LENGTH
    if sample.question.kind == "boolean" and sample.question.text.lower().startswith("how many"):
        yield _NO_COUNT
    if isinstance(truth, Mask) and truth.pixels().all():
        yield _EVERYWHERE


def warn_of_doubts(samples: Iterable[Sample]) -> None:
    """For a package that was written by hand, and so met no import."""
    doubts = Doubts()
    for sample in samples:
        doubts.add(sample)
    for note in doubts.notes(whole=False):
        log.warning("%s", note)
