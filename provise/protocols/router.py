"""The protocols that are tried for a question when nobody has named one, the best first."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from provise.core.answers import Kind
from provise.core.meanings import Meaning
from provise.core.samples import Question, Sample
from provise.language.forms import has_form
from provise.metrics.base import UNVERIFIED
from provise.protocols.protocol import Protocol, library, load_protocol

BY_NAME = "the default for a task of this name"
BY_MEANING = "by what the question means"
AS_A_CODE = "no drawing is known to show what the question means"
# A count and a quantity are one here, since only the truth's spelling may tell them apart.
NUMBERS: tuple[Kind, ...] = ("count", "quantity")
_LABELS: tuple[Kind, ...] = ("choice", "boolean")
_BY_LABEL = {"accuracy", "exact_match", "exact_count", UNVERIFIED}


class Candidate(NamedTuple):
    protocol: Protocol
    reason: str


def library_name(task: str) -> str:
    """`Mental Modeling` as protocols list it: `mental_modeling`."""
    return "_".join(task.lower().replace("-", " ").split())


def named(name: str, own: Sequence[Protocol]) -> Protocol:
    """The user's own protocol of that name, or else the library's."""
    return next((p for p in own if p.name == name), None) or load_protocol(name)


def suits(protocol: Protocol, question: Question, meaning: Meaning | None) -> bool:
    """Whether it draws what the question is known to mean. One that names no form draws any."""
    forms = protocol.spec.suits
    return forms is None or bool(meaning and has_form(meaning, len(question.images), forms))


def distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Each protocol once, with its first reason."""
    firsts: dict[Protocol, Candidate] = {}
    for candidate in candidates:
        firsts.setdefault(candidate.protocol, candidate)
    return list(firsts.values())


def by_name(task: str) -> list[Candidate]:
    name = library_name(task)
    return [Candidate(protocol, BY_NAME) for protocol in library() if name in protocol.spec.tasks]


def by_kind(kinds: set[Kind], metrics: set[str], protocols: Sequence[Protocol]) -> list[Candidate]:
    metrics = metrics - {UNVERIFIED}
    metric = ", ".join(sorted(metrics)) or UNVERIFIED
    return [
        Candidate(protocol, f"by answer kind ({protocol.kind}) and metric ({metric})")
        for protocol in protocols
        if protocol.spec.metrics and metrics <= set(protocol.spec.metrics)
        if kinds == {protocol.kind}
    ]


@cache
def by_meaning(kind: Kind, metric: str) -> list[Candidate]:
    """The library's drawings of a state, by their `order`: those that are tied to the source's own
    pixels come before a plan, and one that needs a judge comes last."""
    if kind in _LABELS and metric not in _BY_LABEL:
        return []
    kinds = next((group for group in (NUMBERS, _LABELS) if kind in group), (kind,))
    drawn = [p for p in library() if p.spec.order and p.kind in kinds]
    return [Candidate(p, BY_MEANING) for p in sorted(drawn, key=lambda p: p.spec.order or 0)]


def candidates_for(task: str, kind: Kind, metric: str, own: Sequence[Protocol]) -> list[Candidate]:
    """The default for the task's name, the user's own, the drawings that may show a question's
    meaning, and then the library's protocols for any question, such as slots."""
    kinds = NUMBERS if kind in NUMBERS else (kind,)
    if kind in NUMBERS:
        last = [Candidate(p, AS_A_CODE) for p in library() if p.name == "written_number"]
    else:
        last = [
            Candidate(c.protocol, AS_A_CODE) if c.protocol.spec.shows == "code" else c
            for c in by_kind({kind}, {metric}, library())
        ]
    own_kinds = (each for one in kinds for each in by_kind({one}, {metric}, own))
    return [*by_name(task), *own_kinds, *by_meaning(kind, metric), *last]


def is_for(candidate: Candidate, sample: Sample) -> bool:
    """A task's name gives way to a meaning that is known to be another. A pictured choice is more
    than words."""
    suited = suits(candidate.protocol, sample.question, sample.meaning)
    if candidate.reason == BY_MEANING:
        return suited and not any(option.image for option in sample.question.options)
    return suited or candidate.reason != BY_NAME or sample.meaning is None
