"""The last gate: does a real generator draw something readable? Never, whether it is right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from provise.baselines.controls import Control
from provise.builder.validation.certificate import MIN_AGREEMENT_RATE
from provise.core.samples import Sample
from provise.core.workers import parallel_map
from provise.engine.calls.caller import Caller
from provise.engine.calls.judge import ModelJudge
from provise.protocols.item import Item
from provise.protocols.protocol import Protocol, source_of
from provise.store.reply_store import ReplyStore
from provise.vision.images import RGB, decode

IMAGES = 3
MIN_READABLE_RATE = 0.66  # Two of the three, as in the paper.


@dataclass(frozen=True)
class Attempt:
    """A model's drawing, if it made one. `miss` says why it was not read, if it was not."""

    drawn: RGB | None
    miss: str | None
    judge_agreed: bool = True


Misses = list[tuple[str, RGB]]  # Drawings that were not read, each after the reason.


def misses_in(attempts: Sequence[Attempt]) -> Misses:
    return [(each.miss, each.drawn) for each in attempts if each.miss and each.drawn is not None]


@dataclass(frozen=True)
class SmokeTest:
    """It sends the very requests of a run, which therefore finds them in the cache."""

    generator: Caller
    store: ReplyStore
    samples: Sequence[Sample]

    def run(self, protocol: Protocol, judge: ModelJudge | None) -> tuple[dict[str, Any], Misses]:
        judges = [judge.afresh(n) for n in (0, 1)] if judge else []
        attempts = attempt_all(self.generator, self.store, protocol, self.samples[:IMAGES], judges)
        reasons = [attempt.miss for attempt in attempts if attempt.miss]
        readable, agreed = len(attempts) - len(reasons), sum(a.judge_agreed for a in attempts)
        failures = {
            f"{readable} of {len(attempts)} generated images could be read: "
            f"{'; '.join(dict.fromkeys(reasons))}.": readable < MIN_READABLE_RATE * len(attempts),
            f"The judge read only {agreed} of {len(attempts)} generated images the same way "
            "twice.": agreed < MIN_AGREEMENT_RATE * len(attempts),
        }
        figures = {
            "model": self.generator.record.spec,
            "control": self.generator.record.control,
            "passed": not any(failures.values()),
            "failures": [failure for failure, happened in failures.items() if happened],
            "images": len(attempts),
            "readable": readable,
            **({"judge_agreed": agreed} if protocol.parser.needs_judge else {}),
        }
        return figures, misses_in(attempts)


def attempt_all(
    generator: Caller,
    store: ReplyStore,
    protocol: Protocol,
    samples: Sequence[Sample],
    judges: Sequence[ModelJudge],
) -> list[Attempt]:
    """Have each sample drawn and read, by each of `judges` if the protocol needs one."""
    items = [Item(sample, protocol) for sample in samples]

    def attempt(item: Item) -> Attempt:
        request, question = item.request(0), item.question
        reply = generator.ask(request, store)
        if reply.image is None:
            return Attempt(None, "it was refused" if reply.refusal else "the reply holds no image")
        source, drawn = source_of(question), decode(reply.image)
        readers = judges if item.judged else [None]
        readings = [protocol.read(question, source, drawn, reader) for reader in readers]
        return Attempt(drawn, readings[0].reason, readings[0].answer == readings[-1].answer)

    if isinstance(generator.model, Control):
        generator.model.learn_targets({item.sample.question.id: item for item in items})
    return parallel_map(attempt, items, generator.concurrency)
