"""How many of some generators' drawings can be read. Never, whether they are right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any

from provise.baselines.controls import Control
from provise.builder.validation.certificate import MIN_AGREEMENT_RATE
from provise.core.samples import Sample
from provise.core.workers import parallel_map
from provise.engine.calls.caller import Caller
from provise.engine.calls.judge import EXAMPLE_VERDICT_REQUEST, ModelJudge
from provise.engine.summary import percent
from provise.protocols.item import Item
from provise.protocols.protocol import Protocol, source_of
from provise.protocols.source_faults import source_fault
from provise.stats.intervals import wilson
from provise.store.reply_store import ReplyStore
from provise.vision.images import RGB, decode

IMAGES = 3
MIN_READABLE_RATE = 0.66  # Two of the three, as in the paper.


@dataclass(frozen=True)
class TrialDrawing:
    """A model's drawing, if it made one. `miss` says why it was not read, if it was not."""

    drawn: RGB | None
    miss: str | None
    judge_agreed: bool = True


Misses = list[tuple[str, RGB]]  # Drawings that were not read, each after the reason.


def misses_in(attempts: Sequence[TrialDrawing]) -> Misses:
    return [(each.miss, each.drawn) for each in attempts if each.miss and each.drawn is not None]


@dataclass(frozen=True)
class Readability:
    """Each generator's attempts at the same questions, under one prompt."""

    protocol: Protocol
    attempts: Mapping[str, Sequence[TrialDrawing]]

    def share(self, generator: str) -> float:
        return fmean(attempt.miss is None for attempt in self.attempts[generator])

    @property
    def worst_first(self) -> list[str]:
        return sorted(self.attempts, key=self.share)

    @property
    def worst(self) -> float:
        return min(map(self.share, self.attempts))

    @property
    def merit(self) -> tuple[float, float]:
        """The worst generator decides, and the mean breaks a tie."""
        return self.worst, round(fmean(map(self.share, self.attempts)), 9)

    def figures(self, key: str, generator: str | None = None) -> dict[str, Any]:
        """A generator's percentage, or else the worst one's."""
        attempts = self.attempts[generator or self.worst_first[0]]
        readable = sum(attempt.miss is None for attempt in attempts)
        interval = [percent(end) for end in wilson(readable, len(attempts))]
        return {key: percent(readable / len(attempts)), f"{key}_interval": interval}


@dataclass(frozen=True)
class Generators:
    """They are sent the very requests of a run, which therefore finds them in the cache."""

    callers: Mapping[str, Caller]
    store: ReplyStore
    judges: Sequence[ModelJudge]  # Each reads every drawing, if the protocol needs a judge.

    def draw(self, protocol: Protocol, samples: Sequence[Sample]) -> Readability:
        items, attempts = [Item(sample, protocol) for sample in samples], {}
        for name, caller in self.callers.items():
            if isinstance(caller.model, Control):
                caller.model.learn_targets({item.sample.question.id: item for item in items})
            attempt = partial(self._attempt, caller, protocol)
            attempts[name] = parallel_map(attempt, items, caller.concurrency)
        return Readability(protocol, attempts)

    def _attempt(self, caller: Caller, protocol: Protocol, item: Item) -> TrialDrawing:
        reply = caller.ask(item.request(0), self.store)
        if reply.image is None:
            miss = "it was refused" if reply.refusal else "the reply holds no image"
            return TrialDrawing(None, miss)
        question, drawn = item.question, decode(reply.image)
        readers = self.judges if item.judged else [None]
        readings = [protocol.read(question, source_of(question), drawn, each) for each in readers]
        return TrialDrawing(drawn, readings[0].reason, readings[0].answer == readings[-1].answer)

    def worst_cost(self, protocol: Protocol, samples: Sequence[Sample]) -> float:
        """The most that `draw` may cost."""
        requests = [Item(sample, protocol).request(0) for sample in samples]
        cost = sum(c.sender.worst(r) for c in self.callers.values() for r in requests)
        if protocol.needs_judge:
            verdict = self.judges[0].caller.sender.worst(EXAMPLE_VERDICT_REQUEST)
            cost += verdict * len(requests) * len(self.callers)
        return cost


@dataclass(frozen=True)
class SmokeTest:
    """The last gate: does a real generator draw something readable?"""

    generator: Caller
    store: ReplyStore
    samples: Sequence[Sample]

    def run(self, protocol: Protocol, judge: ModelJudge | None) -> tuple[dict[str, Any], Misses]:
        judges = [judge.afresh(n) for n in (0, 1)] if judge else []
        name = self.generator.record.spec
        generators = Generators({name: self.generator}, self.store, judges)
        usable = (s for s in self.samples if not source_fault(protocol, Item(s, protocol).question))
        attempts = generators.draw(protocol, list(islice(usable, IMAGES))).attempts[name]
        reasons = [attempt.miss for attempt in attempts if attempt.miss]
        readable, agreed = len(attempts) - len(reasons), sum(a.judge_agreed for a in attempts)
        failures = {
            "No sample has a source that the protocol can use.": not attempts,
            f"{readable} of {len(attempts)} generated images could be read: "
            f"{'; '.join(dict.fromkeys(reasons))}.": readable < MIN_READABLE_RATE * len(attempts),
            f"The judge read only {agreed} of {len(attempts)} generated images the same way "
            "twice.": agreed < MIN_AGREEMENT_RATE * len(attempts),
        }
        figures = {
            "model": name,
            "control": self.generator.record.control,
            "passed": not any(failures.values()),
            "failures": [failure for failure, happened in failures.items() if happened],
            "images": len(attempts),
            "readable": readable,
            **({"judge_agreed": agreed} if protocol.needs_judge else {}),
        }
        return figures, misses_in(attempts)
