"""The models and settings of a build."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from provise.builder.asking import Asker
from provise.builder.briefs import Brief
from provise.builder.validation.readability import SmokeTest
from provise.builder.validation.validator import SAMPLES, Validator
from provise.core.errors import InputError
from provise.core.hashing import digest
from provise.core.samples import Sample
from provise.engine.calls.caller import Caller
from provise.engine.calls.judge import EXAMPLE_VERDICT_REQUEST, ModelJudge
from provise.models.base import Request
from provise.protocols.protocol import Protocol
from provise.store.reply_store import ReplyStore


@dataclass(frozen=True)
class BuildSettings:
    agent: Caller | None = None
    generator: Caller | None = None
    judge: Caller | None = None
    samples: int = SAMPLES
    hints: Sequence[str] = ()  # The fields of `metadata` that the user allows as hints.

    def connect(self) -> None:
        if self.samples < 1:
            raise InputError(f"--samples must be at least 1. Leave it out for {SAMPLES}.")
        for caller in filter(None, (self.agent, self.judge)):
            caller.connect(EXAMPLE_VERDICT_REQUEST)
        if self.generator:
            self.generator.connect(Request(""))

    def validator(
        self, brief: Brief, samples: Sequence[Sample], store: ReplyStore, attempt: int = 0
    ) -> Validator:
        judge = ModelJudge(self.judge, store) if self.judge else None
        smoke = SmokeTest(self.generator, store, samples) if self.generator else None
        vlm = self.agent or self.judge
        asker = Asker(vlm, store, attempt) if vlm else None
        return Validator(brief, judge, asker, smoke, self.samples)

    def key(self, brief: Brief, own: Sequence[Protocol]) -> str:
        models = [caller and caller.record.model_dump() for caller in self._callers]
        offered = [protocol.spec.model_dump(mode="json", exclude_unset=True) for protocol in own]
        return digest([brief.digest(), models, self.samples, offered])

    @property
    def _callers(self) -> tuple[Caller | None, ...]:
        return self.agent, self.generator, self.judge

    @contextmanager
    def stopping_models(self, *others: Caller) -> Iterator[None]:
        """After Ctrl-C, nothing goes on being sent."""
        try:
            yield
        finally:
            for caller in filter(None, (*self._callers, *others)):
                caller.sender.stop("the command ended.")
