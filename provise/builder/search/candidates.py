"""Building with no agent: certify the protocols that could fit, and keep the best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from provise.builder.briefs import Brief
from provise.builder.search.assembly import assembled
from provise.builder.search.palette import COMMON, colour_shares, rare_marks
from provise.builder.validation.validator import Validation, Validator, for_one_task
from provise.core.errors import InputError, ProviseError
from provise.language.forms import meaning_of
from provise.protocols import router
from provise.protocols.protocol import Protocol, library
from provise.protocols.router import Candidate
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
    new = old if protocol.needs_judge else rare_marks(old, shares, common)
    swaps = {colour_name(old[n]): colour_name(new[n]) for n in old if old[n] != new[n]}
    if swaps:
        description = " ".join(swaps.get(word, word) for word in description.split())
        changes = " and ".join(f"{to} for {common}" for common, to in swaps.items())
        yield _Rival(
            for_one_task(protocol, marks=new, description=description),
            f"The graph of {protocol.name} ({reason}), with {changes}, which these images hold.",
        )
    yield _Rival(for_one_task(protocol), f"{protocol.name}: {reason}.", reused=True)


def _candidates(brief: Brief, own: Sequence[Protocol]) -> Iterator[Candidate]:
    """Those that the router would try, the most specific first, and then any that read the kind."""
    claims = [protocol for protocol in own if brief.task in protocol.spec.tasks]
    yield from (Candidate(protocol, "your own protocol for this task") for protocol in claims)
    if brief.route:
        yield Candidate(router.named(brief.route, own), "the benchmark names it")
    yield from router.by_name(brief.task)
    kind, metric, known = brief.questions[0].kind, brief.metrics[0].name, (*own, *library())
    drawn = [each for each in router.by_meaning(kind, metric) if not each.protocol.needs_judge]
    for each in (
        *drawn,
        *router.by_kind(brief.kinds, {use.name for use in brief.metrics}, known),
        *router.candidates_for(brief.task, kind, metric, own),
        *(Candidate(p, "by answer kind") for p, _ in router.by_kind(brief.kinds, set(), known)),
    ):
        by_meaning_only = each.protocol not in own and (each in drawn or kind in router.NUMBERS)
        suited = (router.suits(each.protocol, q, meaning_of(q)) for q in brief.questions)
        if not by_meaning_only or all(suited):
            yield each


def _rounds(brief: Brief, own: Sequence[Protocol]) -> Iterator[list[_Rival]]:
    """Groups of rivals, one for each reason. A later group is tried only if none passed."""
    found, shares = router.distinct(_candidates(brief, own)), colour_shares(brief.questions)
    # The second time, even a little scenery of a mark's colour is suspected of the failure.
    for common, reason in product((COMMON, 0), dict.fromkeys(each.reason for each in found)):
        rivals = [each.protocol for each in found if each.reason == reason]
        yield [each for p in rivals for each in _with_rare_colours(p, reason, shares, common)]
    rarest = min(reversed(shares), key=shares.__getitem__)
    yield [
        _Rival(protocol, "Assembled from plug-in components, by their types.")
        for kind in sorted(brief.kinds)
        for protocol in assembled("assembled", kind, rarest)
    ]


def _merit(validation: Validation) -> tuple[bool, float]:
    figures = validation.certificate.rates()
    # To the nearest two points: a single miss is no reason to give up the rarer colour.
    net = figures.get("read_rate", 0) - figures.get("false_answer_rate", 0)
    return validation.protocol.spec.shows == "state", round(net / 0.02)


def search(validator: Validator, own: Sequence[Protocol]) -> Validation:
    problems: list[str] = []
    failed: list[str] = []  # Of the problems, those of protocols that fit the task.
    tried: list[ProtocolSpec] = []
    for rivals in _rounds(validator.brief, own):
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
                return replace(
                    validation, rationale=rival.reason + passed_over, reused=rival.reused
                )
            failed.append(f"{rival.protocol.name}: {validation.failures[0]}")
            problems.append(failed[-1])
    if failed:
        raise NothingPassedError(f"No protocol passed. The closest is {failed[0]}", problems)
    if problems:
        raise NothingPassedError(f"No protocol fits. The closest is {problems[0]}", problems)
    kinds = " and ".join(sorted(validator.brief.kinds))
    raise NothingPassedError(f"No protocol reads {kinds} answers.", problems)
