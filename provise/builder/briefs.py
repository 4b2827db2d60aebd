"""What the builder is told of a task. Truths stop here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from provise.builder.validation.metric_check import MetricUse, commonest_metrics
from provise.core.answers import Kind
from provise.core.hashing import digest
from provise.core.meanings import HINT
from provise.core.samples import Question, Sample, fields_of
from provise.protocols.protocol import Protocol, library, tool_protocol


@dataclass(frozen=True)
class Brief:
    """`questions` carry every hint that a protocol may declare, under its field's name, and
    `allowed` names those fields, present or not. `route` is the benchmark's own.
    """

    task: str
    questions: Sequence[Question]
    metrics: Sequence[MetricUse]
    description: str | None = None
    route: str | None = None
    allowed: frozenset[str] = frozenset()

    @property
    def kinds(self) -> set[Kind]:
        return {question.kind for question in self.questions}

    def asked_by(self, protocol: Protocol) -> list[Question]:
        fields = fields_of(protocol.spec.hints).items()
        return [
            q.model_copy(update={"hints": {n: q.hints[f] for n, f in fields if f in q.hints}})
            for q in self.questions
        ]

    def digest(self) -> str:
        paths: Any = {"images": {"__all__": {"path"}}, "options": {"__all__": {"image": {"path"}}}}
        paths["hints"] = {HINT}  # It follows from the rest.
        questions = [q.model_dump(mode="json", exclude=paths) for q in self.questions]
        metrics = [metric.model_dump() for metric in self.metrics]
        return digest([self.task, self.description, self.route, questions, metrics])


def varied(questions: Sequence[Question], count: int) -> list[Question]:
    """Some questions on different images, from across a task."""
    firsts = {q.images[0].digest if q.images else q.id: q for q in reversed(questions)}
    distinct = list(firsts.values())[::-1]
    places = np.unique(np.linspace(0, len(distinct) - 1, count).round().astype(int))
    return [distinct[place] for place in places]


def brief_of(
    samples: Sequence[Sample],
    own: Iterable[Protocol],
    description: str | None = None,
    route: str | None = None,
    allowed: Iterable[str] = (),
) -> Brief:
    """`allowed` names the fields of `metadata` that the user allows as hints."""
    # Other metadata may give the answer away, and nobody has vouched for it as a hint.
    known = (*library(), *own, *filter(None, [tool_protocol(route)]))
    fields = frozenset(allowed).union(*(fields_of(p.spec.hints).values() for p in known))
    questions = [_numbered(sample, n).asked(sorted(fields)) for n, sample in enumerate(samples, 1)]
    metrics = commonest_metrics(samples)
    return Brief(questions[0].task, questions, metrics, description, route, fields)


def _numbered(sample: Sample, number: int) -> Sample:
    """Ids are often made from answers."""
    question = sample.question.model_copy(update={"id": f"number {number}"})
    return with_made_up_start(sample, number).model_copy(update={"question": question})


def with_made_up_start(sample: Sample, number: int) -> Sample:
    """A path's start may have been taken from the truth."""
    rng = np.random.default_rng(number)
    made_up = {h: rng.uniform(0.15, 0.85, 2).round(3).tolist() for h in sample.hints_from_truth}
    return sample.model_copy(update={"metadata": sample.metadata | made_up})
