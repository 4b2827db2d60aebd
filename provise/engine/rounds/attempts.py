"""One sample's rounds: what to draw next, and which answer stands in the end.

Nothing here is given a target or a score, so no round can depend on whether an answer is right.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from provise.core.answers import Answer
from provise.core.hashing import digest
from provise.engine.grading import Read
from provise.engine.rounds.voting import combined, most_central
from provise.models.base import Request
from provise.store.records import Decision, Result
from provise.store.run_folder import reply_name

LONGEST_FEEDBACK = 1500  # Bytes. It is bounded so that a run's worst cost is known beforehand.
# A request's `repeat` picks its seed and its place in the cache. Each round has a range of its own,
# or the same feedback twice would bring the same drawing twice.
_REPEATS_PER_ROUND = 1_000_000


@dataclass(frozen=True)
class Turn:
    """A drawing to ask for."""

    round: int
    voter: int
    feedback: str | None = None

    def request(self, first: Request, vote: int) -> Request:
        """`first` is what a single attempt would ask."""
        repeat = (self.round - 1) * _REPEATS_PER_ROUND + first.repeat * vote + self.voter
        prompt = f"{first.prompt}\n\n{self.feedback}" if self.feedback else first.prompt
        return replace(first, prompt=prompt, repeat=repeat)


def stored_name(request: Request) -> str:
    """A later round's name covers its prompt, so that it is never served for other feedback."""
    earlier, repeat = divmod(request.repeat, _REPEATS_PER_ROUND)
    later = f"-round{earlier + 1}-{digest(request.prompt)[:8]}" if earlier else ""
    return reply_name(request.id, repeat) + later


def shortened(text: str, size: int) -> str:
    return text.encode(errors="replace")[:size].decode(errors="ignore")


@dataclass(frozen=True)
class RoundDrawing:
    turn: Turn
    read: Read

    @property
    def outcome(self) -> str | None:
        """None if an answer was read."""
        return self.read.fields.get("outcome")

    @property
    def may_be_redrawn(self) -> bool:
        """A refusal is not pressed, and what we cannot measure is not the drawing's fault."""
        return self.outcome in (None, "no_answer")

    def fault(self) -> str:
        if self.outcome == "no_answer":
            return f"An earlier attempt could not be read: {self.read.fields['reason']}"
        failed = "; ".join(check.rstrip(".") for check in self.read.failed_checks)
        return failed and f"In an earlier attempt, {failed}"


@dataclass(frozen=True)
class Recorded:
    """The course that a sample took in a stored run, for a replay.

    If it is `fixed`, the same drawing stands whatever is now read: a second opinion that could
    choose among the rounds would flatter the score in its turn.
    """

    turns: tuple[Turn, ...]
    decisions: tuple[Decision, ...]
    final: Turn | None
    finished: bool
    fixed: bool

    @classmethod
    def of(cls, result: Result, *, fixed: bool) -> "Recorded":
        turns = {Turn(a.round, a.voter, a.feedback): a.final for a in result.attempts}
        final = next((turn for turn, is_final in turns.items() if is_final), None)
        finished = result.outcome != "error"
        return cls(tuple(turns), result.decisions, final, finished, fixed and finished)


@dataclass
class Rounds:
    limit: int
    vote: int
    recorded: Recorded | None = None
    drawings: list[RoundDrawing] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    cut_short: bool = False

    @property
    def used(self) -> int:
        return self.drawings[-1].turn.round if self.drawings else 0

    @property
    def decision(self) -> Decision | None:
        """The planner's, on the latest round."""
        return next((each for each in self.decisions if each.round == self.used), None)

    @property
    def may_go_on(self) -> bool:
        return self.used < self.limit and any(d.may_be_redrawn for d in self.latest())

    @property
    def was_finished(self) -> bool:
        """False only in the replay of a sample that ended in an error."""
        return self.recorded is None or self.recorded.finished

    def replay_decision(self) -> bool:
        """Take what the planner once made of this round, if this is a replay and it was asked."""
        made = [d for d in self.recorded.decisions if d.round == self.used] if self.recorded else []
        self.decisions += made
        return bool(made)

    def latest(self) -> list[RoundDrawing]:
        """Each voter's last drawing."""
        return list({drawing.turn.voter: drawing for drawing in self.drawings}.values())

    def next_turns(self) -> list[Turn]:
        """The next round's drawings. With none, the sample is finished."""
        wanted = self._wanted()
        if not (self.recorded and self.drawings):
            return wanted
        drawn = {turn.voter: turn for turn in self.recorded.turns if turn.round == self.used + 1}
        if self.recorded.fixed:
            return list(drawn.values())
        if not self.recorded.finished:  # What was never drawn is then an error again.
            return [drawn.get(turn.voter, turn) for turn in wanted]
        self.cut_short |= any(turn.voter not in drawn for turn in wanted)
        return [drawn[turn.voter] for turn in wanted if turn.voter in drawn]

    def _wanted(self) -> list[Turn]:
        if not self.drawings:
            return [Turn(1, voter) for voter in range(self.vote)]
        action = self.decision and self.decision.action
        if not self.may_go_on or action == "answer" or self._is_accepted():
            return []
        instruction = self.decision.words if self.decision and action == "redraw" else ""
        return [
            Turn(self.used + 1, drawing.turn.voter, _feedback(drawing.fault(), instruction))
            for drawing in self.latest()
            if drawing.may_be_redrawn and (action == "redraw" or drawing.fault())
        ]

    def _is_accepted(self) -> bool:
        """A planner cannot accept what holds no answer."""
        accepted = self.decision is not None and self.decision.action == "accept"
        return accepted and any(drawing.read.answer for drawing in self.latest())

    def standing(self) -> list[RoundDrawing]:
        """Each voter's drawing at the end. An unreadable one does not undo an earlier answer."""
        if self.recorded and self.recorded.fixed:
            return [drawing for drawing in self.drawings if drawing.turn == self.recorded.final]
        if self._is_accepted():
            return self.latest()
        readable = {drawing.turn.voter: drawing for drawing in self.drawings if drawing.read.answer}
        return [readable.get(drawing.turn.voter, drawing) for drawing in self.latest()]


def _feedback(fault: str, instruction: str) -> str:
    parts = (
        fault and f"{shortened(fault, LONGEST_FEEDBACK // 3).rstrip('.')}.",
        "Start afresh, and follow the instructions above exactly.",
        instruction and f"Also: {instruction}",
    )
    return shortened(" ".join(filter(None, parts)), LONGEST_FEEDBACK)


def elected(drawings: Sequence[RoundDrawing]) -> tuple[RoundDrawing, Answer | None]:
    """The drawing that speaks for several, and their answer.

    Those that failed a check vote only if no other is readable.
    """
    readable = [drawing for drawing in drawings if drawing.read.answer]
    voters = [drawing for drawing in readable if not drawing.read.failed_checks] or readable
    if not (answers := [drawing.read.answer for drawing in voters if drawing.read.answer]):
        return drawings[0], None
    place = most_central(answers)
    return voters[place], combined(answers, answers[place])
