"""What stands around the model: how many rounds and votes it has, and who gives it feedback."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from provise.core.errors import InputError, within
from provise.core.hashing import digest
from provise.core.samples import Question
from provise.drawings.graph import Reading
from provise.engine.calls.caller import Caller
from provise.engine.calls.judge import EXAMPLE_VERDICT_REQUEST, ModelJudge
from provise.engine.grading import Inspect
from provise.engine.plan import Plan
from provise.engine.rounds.attempts import LONGEST_FEEDBACK, Recorded, Turn
from provise.engine.rounds.planner import Planner
from provise.models.base import Request
from provise.protocols.item import Item
from provise.protocols.protocol import Protocol, source_of
from provise.store.records import SystemRecord
from provise.vision.images import RGB

MOST_ROUNDS, MOST_VOTES = 20, 50  # Past these, a number is more likely a slip than a study.
# A tool's faults in an image, from the question, the reading and the evidence of any judge.
Feedback = Callable[[Question, Reading, Sequence[str]], Sequence[str]]


@dataclass(frozen=True)
class RetryPolicy:
    """With its defaults, a single attempt. `recorded` is by sample and repeat, in a replay."""

    rounds: int = 1
    vote: int = 1
    planner: Planner | None = None
    feedback: Feedback | None = None
    recorded: Mapping[tuple[str, int], Recorded] = field(default_factory=dict)

    def __post_init__(self) -> None:
        limits = (("rounds", self.rounds, MOST_ROUNDS), ("vote", self.vote, MOST_VOTES))
        for option, number, most in limits:
            if not (isinstance(number, int) and 1 <= number <= most):
                raise InputError(f"--{option} must be a whole number from 1 to {most}.")

    @property
    def is_single(self) -> bool:
        return self.rounds == self.vote == 1 and not self.planner

    @property
    def planning(self) -> Caller | None:
        return self.planner.caller if self.planner else None

    def record(self, plan: Plan, caller: Caller, judge: Caller | None) -> SystemRecord | None:
        """Raises `InputError` if it cannot serve this plan, which is to be a whole one."""
        if self.is_single:
            return None
        self._require_fit(plan, caller)
        optimistic = bool(plan.benchmark.tool)
        return SystemRecord(
            rounds=self.rounds,
            vote=self.vote,
            planner=self.planning and self.planning.record,
            checks=checks_digest(plan),
            optimistic=optimistic,
            feedback_judge=judge.record.spec if judge and optimistic else None,
        )

    def _require_fit(self, plan: Plan, caller: Caller) -> None:
        if caller.model.has_one_reply and (self.rounds > 1 or self.vote > 1):
            raise InputError(
                f"{caller.spec} holds one reply for each sample, and cannot be asked again. Leave "
                "out --rounds and --vote."
            )
        if self.planner and plan.answer == "text":
            raise InputError("--planner looks at drawings, so it is not for --answer text.")
        if plan.benchmark.tool and (self.vote > 1 or self.rounds == 1):
            raise InputError(
                f"{plan.benchmark.name} measures images, so there is no answer to vote on or to "
                "give in words. Use --rounds, with or without --planner; or --repeats."
            )
        for item, protocol in plan.drawn_items():
            with within(f"sample {item.sample.question.id!r}"):
                if protocol.checks.steps:
                    protocol.checks.require_fit(item.question)
                if self.planner and not item.unusable:
                    self.planner.dearest_request(item)

    def inspector(self, protocol: Protocol | None, judge: ModelJudge | None) -> Inspect | None:
        """None where nothing would be done with what it finds."""
        if self.is_single or protocol is None:
            return None

        def inspect(
            question: Question, drawn: RGB, reading: Reading
        ) -> tuple[list[str], list[str]]:
            evidence = [verdict["evidence"] for verdict in judge.verdicts] if judge else []
            failed = []
            if reading.answer:
                failed = protocol.checks.failed(question, source_of(question), drawn, reading)
                failed += self.feedback(question, reading, evidence) if self.feedback else ()
            captions = [str(value) for value in reading.steps.values() if _has_caption(value)]
            return failed, [*captions, *evidence] if self.planner else []

        return inspect

    def further_requests(
        self, item: Item, first: Request, caller: Caller, judge: Caller | None
    ) -> list[tuple[Caller, Request, int]]:
        """All that a sample can need beyond its first round's drawings: of whom, what at its
        dearest, and how many times."""
        redraw = Turn(2, 0, " " * LONGEST_FEEDBACK).request(first, self.vote)
        further = [(caller, redraw, (self.rounds - 1) * self.vote)]
        if judge:
            further.append((judge, EXAMPLE_VERDICT_REQUEST, item.judged * self.rounds * self.vote))
        if self.planner and self.planning:
            times = self.rounds - (item.sample.question.kind == "score")
            further.append((self.planning, self.planner.dearest_request(item), times))
        return [each for each in further if each[2]]


def _has_caption(value: object) -> bool:
    """A default `str` may hold an address, which would change the request from run to run."""
    return type(value).__str__ not in (object.__str__, BaseModel.__str__)


def checks_digest(plan: Plan) -> str | None:
    checks = {
        file: data["checks"] for file, data in plan.protocol_files.items() if data.get("checks")
    }
    return digest(checks) if checks else None
