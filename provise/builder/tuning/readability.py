"""How many of some generators' drawings can be read. Never, whether they are right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from statistics import fmean
from typing import Any

import numpy as np

from provise.builder.briefs import with_made_up_start
from provise.builder.validation.smoke_test import Attempt, attempt_all
from provise.core.errors import InputError
from provise.core.samples import Sample
from provise.engine.calls.caller import Caller
from provise.engine.calls.judge import EXAMPLE_VERDICT_REQUEST, ModelJudge
from provise.engine.summary import percent
from provise.protocols.item import Item
from provise.protocols.protocol import Protocol
from provise.protocols.source_faults import source_fault
from provise.stats.intervals import wilson
from provise.store.reply_store import ReplyStore


@dataclass(frozen=True)
class Readability:
    """Each generator's attempts at the same questions, under one prompt."""

    protocol: Protocol
    attempts: Mapping[str, Sequence[Attempt]]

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
    callers: Mapping[str, Caller]
    store: ReplyStore
    judge: ModelJudge | None

    def draw(self, protocol: Protocol, samples: Sequence[Sample]) -> Readability:
        judges = [self.judge] if self.judge else []
        attempts = {
            name: attempt_all(caller, self.store, protocol, samples, judges)
            for name, caller in self.callers.items()
        }
        return Readability(protocol, attempts)

    def worst_cost(self, protocol: Protocol, samples: Sequence[Sample]) -> float:
        """The most that `draw` may cost."""
        requests = [Item(sample, protocol).request(0) for sample in samples]
        cost = sum(c.sender.worst(r) for c in self.callers.values() for r in requests)
        if self.judge and protocol.parser.needs_judge:
            verdict = self.judge.caller.sender.worst(EXAMPLE_VERDICT_REQUEST)
            cost += verdict * len(requests) * len(self.callers)
        return cost


def split(
    protocol: Protocol, samples: Sequence[Sample], count: int
) -> tuple[list[Sample], list[Sample]]:
    """Up to `count` samples to tune on, and as many fresh ones, with no source image in both.

    Only places and images decide, since even an id may be made from the answer.
    """
    by_source: dict[str, list[Sample]] = {}
    for place in np.random.default_rng(0).permutation(len(samples)):
        sample = with_made_up_start(samples[place], int(place))
        by_source.setdefault(sample.question.images[0].digest, []).append(sample)
    halves: tuple[list[list[Sample]], ...] = [], []
    for group in by_source.values():
        if len(halves[1]) == count:
            break
        usable = (s for s in group if not source_fault(protocol, Item(s, protocol).question))
        if kept := list(islice(usable, count)):
            min(halves, key=len).append(kept)
    if not halves[1]:
        raise InputError(
            "tuning needs two source images or more, so that some can be held out. Give a larger "
            "--bench."
        )
    tuning, fresh = (
        [sample for turn in zip_longest(*half) for sample in turn if sample][:count]
        for half in halves
    )
    return tuning, fresh
