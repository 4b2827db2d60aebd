"""What a run folder's JSON files hold."""

import json
from typing import Any, Literal

from pydantic import Field, JsonValue

from provise.core.meanings import RoutedBy
from provise.core.samples import Official, Origin
from provise.core.schema import Record
from provise.core.secrets import known_secrets, redacted

Outcome = Literal["correct", "incorrect", "no_answer", "refused", "unscored", "error"]
Stage = Literal["input", "provider", "parser", "judge", "planner", "metric", "budget"]
Answerer = Literal["drawing", "vote", "planner"]
Flaw = Literal[
    "missed", "extra", "misplaced", "wrong_scale", "wrong_path", "wrong_order", "wrong_answer"
]
_SAID = ("reason", "text", "findings", "verdicts", "attempts", "decisions")


class ModelRecord(Record):
    spec: str
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    control: bool = False


class TaskRecord(Record):
    """How a task was asked. `file` is its frozen protocol, within the run folder.

    A task with several protocols has a record for each in `route`, and is itself their sum.
    """

    level: str | None
    metrics: tuple[str, ...]
    protocol: str
    digest: str
    file: str
    reason: str
    frozen: bool = Field(description="Whether the protocol had been frozen before this run.")
    shows: str | None = None
    mode: str | None = None
    generation: str | None = None
    reading: str | None = Field(None, description="For the authors' prompts: `paper` or `ours`.")
    prompt_check: str | None = None
    judge: str | None = None
    corrections: tuple[dict[str, JsonValue], ...] = ()
    hints_from_truth: tuple[str, ...] = ()
    route: tuple["TaskRecord", ...] = ()

    @property
    def parts(self) -> tuple["TaskRecord", ...]:
        """A record for each of its protocols, be they one or several."""
        return self.route or (self,)


class Shard(Record):
    """Which part of a whole run this is. `positions` are its samples' places in the whole."""

    index: int
    count: int
    whole_digest: str
    whole_protocols: dict[str, str]
    official: Official | None
    positions: tuple[int, ...]


class SystemRecord(Record):
    """What stands around a model that is given more than one attempt."""

    rounds: int
    vote: int
    planner: ModelRecord | None = None
    checks: str | None = Field(None, description="The digest of its protocols' checks.")
    optimistic: bool = Field(False, description="Whether what gave the feedback also scores.")
    feedback_judge: str | None = Field(None, description="The judge that a tool's feedback used.")

    @property
    def label(self) -> str:
        parts = (
            self.rounds > 1 and f"up to {self.rounds} rounds",
            self.vote > 1 and f"vote of {self.vote}",
            self.planner and f"planner {self.planner.spec}",
        )
        return ", ".join(part for part in parts if part)


class RunRecord(Record):
    """`run.json`."""

    format: Literal["provise.run.v1"] = "provise.run.v1"
    provise_version: str
    benchmark: str
    data_digest: str
    samples: int
    repeats: int
    model: ModelRecord
    name: str | None = Field(None, description="What tables and plots call it, if not its spec.")
    answer: Literal["image", "text"] = "image"
    judge: ModelRecord | None = None
    agent: ModelRecord | None = Field(None, description="The model that said what questions mean.")
    groups: dict[str, list[str]] = Field({}, description="The routes given to groups of questions.")
    tasks: dict[str, TaskRecord]
    places: dict[str, int] = Field(
        default_factory=dict, description="Sample → its protocol's place in a `route`."
    )
    official: Official | None = None
    origin: Origin | None = None
    left_out: dict[str, str] = Field(default_factory=dict, description="Task → the reason.")
    shard: Shard | None = None
    rescored_from: str | None = None
    tool: str | None = Field(None, description="The verification tool whose figures it has.")
    system: SystemRecord | None = Field(None, description="None for a single attempt.")

    def part(self, task: str, sample: str) -> TaskRecord:
        """How one sample was asked."""
        return self.tasks[task].parts[self.places.get(sample, 0)]


class Charge(Record):
    """A line of `charges.jsonl`: one request, whether or not it succeeded.

    Under a budget it is also noted before it is sent, and the later line with its `id` stands.
    """

    id: str
    model: str
    cost: float | None
    worst: float = 0

    @property
    def counted(self) -> float:
        """Against a budget, an unknown cost counts as the worst case."""
        return self.worst if self.cost is None else self.cost


class Attempt(Record):
    """One of the drawings that a system made for a sample. It is scored when all are made."""

    round: int = Field(description="From 1.")
    voter: int = Field(description="Its place in a vote, from 0.")
    feedback: str | None = Field(None, description="What was added to the prompt for it.")
    reply: str | None = None
    text: str | None = None
    outcome: Outcome
    prediction: JsonValue = None
    score: float | None = None
    reason: str | None = None
    failed_checks: tuple[str, ...] = ()
    final: bool = Field(False, description="Whether it is the one that the result shows.")
    cost: float | None = Field(None, description="With that of its verdicts.")


class Decision(Record):
    """What the planner made of a round."""

    round: int
    action: Literal["accept", "redraw", "answer", "declined"]
    reasoning: str = ""
    words: str = Field("", description="Its instruction, or its answer.")
    prompt: str
    cost: float | None = None
    latency: float | None = None


class Result(Record):
    """A line of `results.jsonl`."""

    id: str
    repeat: int
    task: str
    outcome: Outcome
    prediction: JsonValue = None
    score: float | None = None
    faithful: bool | None = Field(None, description="Whether the drawn state is the true one.")
    flaw: Flaw | None = Field(None, description="How it differs from the true one.")
    reward: float | None = Field(None, description="The score, held to the drawn state.")
    source_frame: tuple[float, ...] | None = Field(
        None, description="The source's box in 0–1 of a drawing whose state was checked."
    )
    truth: JsonValue = None
    metric: str
    details: dict[str, float] = Field(default_factory=dict)
    findings: dict[str, JsonValue] = Field(default_factory=dict, description="What was measured.")
    # Not `JsonValue`, whose check of every run in a mask costs more than finding the mask.
    places: dict[str, Any] = Field(default_factory=dict, description="Where, in the reply.")
    registered: bool | None = Field(None, description="Whether the drawing matched its source.")
    reason: str | None = Field(None, description="Why there is no answer, or an error's cause.")
    stage: Stage | None = None
    protocol: str
    protocol_digest: str
    shows: str | None = Field(None, description="`state`, or `code` for a drawing that is a tick.")
    routed_by: RoutedBy | None = Field(None, description="Who chose the protocol. None in text.")
    generation: str | None = Field(None, description="Whether a built protocol met a generator.")
    prompt_check: str | None = Field(None, description="How its prompt was held to its parser.")
    prompt: str
    reply: str | None = Field(None, description="The drawing, within the run folder.")
    text: str | None = Field(None, description="What the model wrote.")
    usage: dict[str, int] = Field(default_factory=dict)
    cost: float | None = None
    latency: float | None = None
    verdicts: tuple[dict[str, JsonValue], ...] = Field((), description="What the judge said.")
    hints_from_truth: tuple[str, ...] = ()
    control: bool = False
    rounds: int = Field(1, description="How many were used.")
    answered_by: Answerer | None = Field(None, description="None for a single attempt.")
    agreement: float | None = Field(None, description="The share of a vote that agrees.")
    attempts: tuple[Attempt, ...] = ()
    decisions: tuple[Decision, ...] = ()
    cut_short: bool = Field(False, description="A replay wanted a round that was never drawn.")

    def line(self) -> bytes:
        """As it is stored, with no secret in what a model or an error said."""
        line = self.model_dump_json()
        spellings = (json.dumps(secret, ensure_ascii=False)[1:-1] for secret in known_secrets())
        if any(secret in line for secret in spellings):
            data = json.loads(line)
            line = Result(**data | redacted({name: data[name] for name in _SAID})).model_dump_json()
        return line.encode()
