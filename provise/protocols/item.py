"""One sample of a run."""

from dataclasses import dataclass, replace

from provise.core.meanings import RoutedBy
from provise.core.samples import Question, Sample
from provise.models.base import Request
from provise.protocols.protocol import Protocol
from provise.protocols.text import TextProtocol


@dataclass(frozen=True, slots=True)
class Item:
    """A sample, and the way in which it is asked."""

    sample: Sample
    protocol: Protocol | TextProtocol
    place: int = 0  # Of the protocol, in the task's route.
    unusable: str | None = None  # Why the source cannot be used. Nothing is then asked.
    routed_by: RoutedBy | None = None

    @property
    def question(self) -> Question:
        return self.sample.asked(self.protocol.spec.hints)

    @property
    def judged(self) -> bool:
        return self.protocol.needs_judge

    @property
    def unscorable(self) -> str | None:
        return self.protocol.why_unscorable(self.question)

    def request(self, repeat: int) -> Request:
        seed = self.sample.metadata.get("noise_seed")
        return replace(self.protocol.request(self.question), repeat=repeat, seed=seed)
