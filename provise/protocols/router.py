"""The protocols that are tried for a question when nobody has named one, the best first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from provise.core.answers import Kind
from provise.core.forms import FORMS
from provise.core.samples import Question, Sample
from provise.metrics.base import UNVERIFIED
from provise.protocols.protocol import Protocol, library

BY_NAME = "the default for a task of this name"
BY_WORDING = "by the words of the question and its choices"
# Drawings of a state, for what would otherwise be ticked in a slot. Those that are tied to the
# source's own pixels come before a plan, and one that needs a judge comes last.
_DRAWN = (
    *("counting_choice", "ordering", "grid_moves"),
    *("depth_points", "depth_boxes", "depth_circled", "marked_object"),
    *("arrow_choice", "plan_heading", "relation_choice", "relation_sides", "plan_view"),
    *("plan_distances", "size_bars", "fit_in_space", "plan_relation", "relation_zone"),
    "named_object",
)
_FOR_KIND = {"points": ("points",), "quantity": ("written_number",)}
_BY_LABEL = {"accuracy", "exact_match", "exact_count", UNVERIFIED}


@dataclass(frozen=True)
class Candidate:
    protocol: Protocol
    reason: str


def library_name(task: str) -> str:
    """`Mental Modeling` as protocols list it: `mental_modeling`."""
    return "_".join(task.lower().replace("-", " ").split())


def suits(protocol: Protocol, question: Question) -> bool:
    return protocol.spec.suits is None or FORMS[protocol.spec.suits](question)


def _by_name(task: str) -> list[Candidate]:
    name = library_name(task)
    return [Candidate(protocol, BY_NAME) for protocol in library() if name in protocol.spec.tasks]


def _by_kind(kinds: set[Kind], metrics: set[str], protocols: Sequence[Protocol]) -> list[Candidate]:
    metrics = metrics - {UNVERIFIED}
    metric = ", ".join(sorted(metrics)) or UNVERIFIED
    return [
        Candidate(protocol, f"by answer kind ({protocol.kind}) and metric ({metric})")
        for protocol in protocols
        if protocol.spec.metrics and metrics <= set(protocol.spec.metrics)
        if kinds == {protocol.kind}
    ]


@cache
def by_wording(kind: Kind, metric: str) -> list[Candidate]:
    labelled = kind in ("choice", "boolean") and metric in _BY_LABEL
    names = _DRAWN if labelled else _FOR_KIND.get(kind, ())
    shipped = {protocol.name: protocol for protocol in library()}
    return [Candidate(shipped[n], BY_WORDING) for n in names]


def candidates(
    task: str, kinds: set[Kind], metrics: set[str], own: Sequence[Protocol]
) -> Iterator[Candidate]:
    """The protocols that are meant for a task of this name, then those for any task like it."""
    yield from _by_name(task)
    yield from _by_kind(kinds, metrics, (*own, *library()))


def candidates_for(task: str, kind: Kind, metric: str, own: Sequence[Protocol]) -> list[Candidate]:
    """As `candidates`, with the drawings that may suit a question's words before the library's
    protocols for any question, of which slots are the last.
    """
    return [
        *_by_name(task),
        *_by_kind({kind}, {metric}, own),
        *by_wording(kind, metric),
        *_by_kind({kind}, {metric}, library()),
    ]


def is_for(candidate: Candidate, sample: Sample) -> bool:
    """Only a candidate by wording must suit the question. A pictured choice is more than words."""
    if candidate.reason != BY_WORDING:
        return True
    protocol, pictured = candidate.protocol, any(option.image for option in sample.question.options)
    return not pictured and suits(protocol, sample.asked(protocol.spec.hints))
