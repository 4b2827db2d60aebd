"""Building with no agent: certify the protocols that could fit, and keep the best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from provise.builder.briefs import Brief
from provise.builder.search.assembly import assembled
from provise.builder.search.palette import COMMON, colour_shares, rare_marks
from provise.builder.validation.validator import ChosenProtocol, Validation, Validator, for_one_task
from provise.core.errors import InputError, ProviseError
from provise.language.forms import has_form, meaning_of
from provise.protocols.protocol import Protocol, load_protocol
from provise.protocols.router import (
    BY_NAME,
    NUMBERS,
    Candidate,
    by_meaning,
    candidates,
    candidates_for,
)
from provise.protocols.schema import ProtocolSpec
from provise.vision.colour import colour_name


class NothingPassedError(ProviseError):
    """Every protocol that was tried failed a gate. `tried` says how, for each."""

    def __init__(self, reason: str, tried: list[str]) -> None:
        super().__init__(
            f"{reason} Try --agent, or write a protocol and run `provise freeze` on it."
        )
        self.tried = tried


@dataclass(frozen=True)
class _Rival:
    protocol: Protocol
    reason: str
    reused: bool = False


def _with_rare_colours(
    protocol: Protocol, reason: str, shares: dict[str, float], common: float
) -> Iterator[_Rival]:
    """The protocol in rare colours, if its own are not; then as it is."""
    old, description = protocol.spec.marks, protocol.spec.description
    # A judge's rule names its colours in words.
    new = old if protocol.parser.needs_judge else rare_marks(old, shares, common)
    swaps = {colour_name(old[n]): colour_name(new[n]) for n in old if old[n] != new[n]}
    if swaps:
        description = " ".join(swaps.get(word, word) for word in description.split())
        changes = " and ".join(f"{to} for {common}" for common, to in swaps.items())
        yield _Rival(
            for_one_task(protocol, marks=new, description=description),
            f"The graph of {protocol.name} ({reason}), with {changes}, which these images hold.",
        )
    yield _Rival(for_one_task(protocol), f"{protocol.name}: {reason}.", reused=True)


def _draws_every_question(protocol: Protocol, brief: Brief) -> bool:
    forms = protocol.spec.suits
    return forms is None or all(
        (meaning := meaning_of(question)) and has_form(meaning, len(question.images), forms)
        for question in brief.questions
    )


def _rounds(validator: Validator, own: Sequence[Protocol]) -> Iterator[list[_Rival]]:
    """Groups of rivals, the most specific first. A later group is tried only if none passed."""
    brief, shares = validator.brief, colour_shares(validator.brief)
    kinds = {question.kind for question in brief.questions}
    found = [(p, "your own protocol for this task") for p in own if brief.task in p.spec.tasks]
    if brief.route:
        named = next((p for p in own if p.name == brief.route), None) or load_protocol(brief.route)
        found.append((named, "the benchmark names it"))
    metrics = {metric.name for metric in brief.metrics}
    general = list(candidates(brief.task, kinds, metrics, own))
    found += [(r.protocol, r.reason) for r in general if r.reason == BY_NAME]
    kind, metric = brief.questions[0].kind, brief.metrics[0].name
    drawn = [r for r in by_meaning(kind, metric) if not r.protocol.parser.needs_judge]
    others = [*drawn, *general, *candidates_for(brief.task, kind, metric, own)]
    others += [
        Candidate(r.protocol, "by answer kind") for r in candidates(brief.task, kinds, set(), own)
    ]
    found += [
        (r.protocol, r.reason)
        for r in others
        if r.protocol in own
        or _draws_every_question(r.protocol, brief)
        or (r not in drawn and kind not in NUMBERS)
    ]
    first_reasons = dict(reversed(found))
    # The second time, even a little scenery of a mark's colour is suspected of the failure.
    for common, reason in product((COMMON, 0), dict.fromkeys(reason for _, reason in found)):
        rivals = [p for p in dict(found) if first_reasons[p] == reason]
        yield [each for p in rivals for each in _with_rare_colours(p, reason, shares, common)]
    rarest = min(reversed(shares), key=shares.__getitem__)
    yield [
        _Rival(protocol, "Assembled from plug-in components, by their types.")
        for kind in sorted(kinds)
        for protocol in assembled("assembled", kind, rarest)
    ]


def _merit(validation: Validation) -> tuple[bool, float]:
    figures = validation.certificate.rates()
    # To the nearest two points: a single miss is no reason to give up the rarer colour.
    net = figures.get("read_rate", 0) - figures.get("false_answer_rate", 0)
    return validation.protocol.spec.shows == "state", round(net / 0.02)


def search(validator: Validator, own: Sequence[Protocol]) -> ChosenProtocol:
    problems: list[str] = []
    failed: list[str] = []  # Of the problems, those of protocols that fit the task.
    tried: list[ProtocolSpec] = []
    for rivals in _rounds(validator, own):
        certified = []
        for rival in [rival for rival in rivals if rival.protocol.spec not in tried]:
            tried.append(rival.protocol.spec)
            try:
                certified.append((rival, validator.certify(rival.protocol)))
            except InputError as error:
                problems.append(f"{rival.protocol.name}: {str(error).rstrip('.')}.")
        for rival, _ in sorted(certified, key=lambda pair: _merit(pair[1]), reverse=True):
            validation = validator.validate(rival.protocol)
            if not validation.failures:
                passed_over = f" Passed over: {' '.join(problems)}" if problems else ""
                return ChosenProtocol(validation, rival.reason + passed_over, rival.reused)
            failed.append(f"{rival.protocol.name}: {validation.failures[0]}")
            problems.append(failed[-1])
    if failed:
        raise NothingPassedError(f"No protocol passed. The closest is {failed[0]}", problems)
    if problems:
        raise NothingPassedError(f"No protocol fits. The closest is {problems[0]}", problems)
    kinds = " and ".join(sorted({question.kind for question in validator.brief.questions}))
    raise NothingPassedError(f"No protocol reads {kinds} answers.", problems)
