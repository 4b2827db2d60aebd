"""The agent's bounded tool loop.

Each turn is one request that holds the whole exchange so far and asks for structured output. So it
works alike on every provider, and an interrupted build replays from the cache.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from provise.builder.agent.drafts import AgentTurn, as_draft, compile_draft
from provise.builder.agent.prompt import opening_prompt
from provise.builder.asking import GaveUpError, read_reply
from provise.builder.validation.validator import Validation, Validator, for_one_task
from provise.core.errors import InputError, UnsupportedError, unknown
from provise.protocols.prompt_marks import colour_fault
from provise.protocols.protocol import Protocol, library
from provise.vision.images import RGB, load, shrink

MAX_TURNS = 12
_SHOWN_SIDE, _SHEET_SIDE = 768, 1536
_LONGEST_REPLY = 12_000


class Agent:
    """It designs one task's protocol, and `transcript` grows as it works.

    The methods from `show` on are its tools. Each returns what the agent is told.
    """

    def __init__(self, validator: Validator, own: Sequence[Protocol]) -> None:
        self.validator = validator
        self.protocols = {protocol.name: protocol for protocol in (*library(), *own)}
        self.transcript: dict[str, Any] = {}
        self.current: tuple[Protocol, bool] | None = None
        self.last: Validation | None = None
        self.pictures: Sequence[RGB] = ()
        self.pick: Validation | None = None

    def design(self) -> Validation:
        """Raises `UnsupportedError` with the agent's reason, or `IncompleteError`."""
        asker = self.validator.asker
        assert asker is not None
        opening, files = opening_prompt(self.validator, self.protocols, MAX_TURNS)
        images = [shrink(load(file.path), _SHOWN_SIDE) for file in files]
        turns: list[dict[str, str]] = []
        self.transcript = {"agent": asker.caller.record.spec, "prompt": opening, "turns": turns}
        problem = "it never tried to finish."
        while self.pick is None:
            if len(turns) == MAX_TURNS:
                raise GaveUpError(f"the agent did not finish in {MAX_TURNS} turns: {problem}")
            shown = [shrink(picture, _SHEET_SIDE) for picture in self.pictures]
            self.pictures, before = (), self.last
            said = asker.ask(_with_history(opening, turns), (*images, *shown), AgentTurn)
            turns.append({"reply": said[:_LONGEST_REPLY], "result": ""})
            try:
                turn = read_reply(AgentTurn, said)
                turns[-1]["result"] = getattr(self, turn.tool)(turn)
            except UnsupportedError:
                raise
            except InputError as error:
                turns[-1]["result"] = f"Error: {error}"
                problem = str(error).partition(" Known: ")[0]
            if self.last and self.last is not before and self.last.failures:
                problem = self.last.failures[0]
        return self.pick

    def _named(self, name: str | None) -> Protocol:
        if name not in self.protocols:
            raise unknown("protocol", name, self.protocols)
        return self.protocols[name]

    def _subject(self, turn: AgentTurn) -> tuple[Protocol, bool]:
        """The protocol that a turn is about, and whether it is reused as it is."""
        subject: tuple[Protocol, bool] | None = self.current
        if turn.draft and turn.protocol:
            raise InputError("give `protocol` or `draft`, not both.")
        if turn.draft:
            brief = self.validator.brief
            name = re.sub(r"\W+", "_", brief.task).strip("_") or "built"
            subject = compile_draft(turn.draft, name, brief), False
        elif turn.protocol:
            subject = for_one_task(self._named(turn.protocol)), True
        if subject is None:
            raise InputError("nothing has compiled yet. Give `protocol` or `draft`.")
        self.validator.check(subject[0])
        if fault := colour_fault(subject[0], self.validator.brief.asked_by(subject[0])):
            raise InputError(fault)
        self.current = subject
        return subject

    def show(self, turn: AgentTurn) -> str:
        return json.dumps(as_draft(self._named(turn.protocol)))

    def compile(self, turn: AgentTurn) -> str:
        protocol, _ = self._subject(turn)
        prompt = protocol.prompt.render(self.validator.brief.asked_by(protocol)[0])
        return f"It compiles, and fits every question. Its first prompt is: {json.dumps(prompt)}"

    def certify(self, turn: AgentTurn) -> str:
        self.last = self.validator.certify(self._subject(turn)[0])
        return _findings(self.last)

    def look(self, turn: AgentTurn) -> str:
        if not self.last or not self.last.pictures:
            return "There are no misses to look at."
        self.pictures = self.last.pictures
        return (
            f"For this turn only, the last {len(self.pictures)} of the attached images show the "
            f"misses. A sheet has each source beside its drawing. {json.dumps(self.last.misses)}"
        )

    def finish(self, turn: AgentTurn) -> str:
        protocol, reused = self._subject(turn)
        self.last = self.validator.validate(protocol)
        if not self.last.failures:
            self.pick = replace(self.last, rationale=turn.reason, reused=reused)
        return _findings(self.last)

    def unsupported(self, turn: AgentTurn) -> str:
        raise UnsupportedError(turn.reason)


def _findings(validation: Validation) -> str:
    certificate, figures = validation.certificate.plain(), validation.certificate.rates()
    for kind, perfect in (("read_by_condition", 1), ("false_answers_by_condition", 0)):
        tallies = certificate.get(kind, {}).items()
        if flawed := {name: t["rate"] for name, t in tallies if t["rate"] != perfect}:
            figures[kind] = flawed
    verdict = f"Failed. {' '.join(validation.failures)}" if validation.failures else "Passed."
    figures["prompt_check"] = validation.certificate.prompt_check
    return " ".join([verdict, *validation.warnings(), json.dumps(figures)])


def _with_history(opening: str, turns: Sequence[dict[str, str]]) -> str:
    past = [
        f"# Turn {number}\nYou: {turn['reply']}\nResult: {turn['result']}"
        for number, turn in enumerate(turns, 1)
    ]
    return "\n\n".join([opening, *past, f"# Turn {len(turns) + 1} of {MAX_TURNS}\nYour reply:"])
