"""A person answers the questions themselves, and that makes an ordinary run in text."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from provise.core.errors import InputError
from provise.core.files import write_whole
from provise.core.hashing import stable_seed
from provise.core.replies import Reply
from provise.core.samples import Benchmark
from provise.engine.calls.caller import Caller
from provise.engine.plan import Plan, make_text_plan
from provise.engine.run.execution import execute
from provise.engine.run.folder_choice import default_folder
from provise.engine.run.job import Job
from provise.models.base import Model, ProviderError, Request
from provise.models.specs import ModelSpec
from provise.protocols.text import TextProtocol
from provise.reviews.label_answers import read_drawn
from provise.reviews.review_items import ReviewItem
from provise.reviews.session import Session
from provise.store.labels import Label, LabelFile, editing, is_model
from provise.store.records import ModelRecord, RunRecord
from provise.store.run_folder import RunFolder, reply_name

HUMAN_PREFIX = "human:"
_ANSWERS = "answers.jsonl"


class _Person(Model):
    cached = False
    identified = True

    def __init__(self, plan: Plan, protocol: TextProtocol) -> None:
        self._plan, self._protocol = plan, protocol
        self.answers: dict[str, Label] = {}

    def send(self, request: Request) -> Reply:
        if (label := self.answers.get(request.id)) is None:
            raise ProviderError("it has not been answered yet.", "this_request")
        if label.drawn is None:
            return Reply(text="")
        question = self._plan.items[request.id].question
        answer = read_drawn(label.drawn, question, question.kind)
        return Reply(text=self._protocol.write(question, answer))


def _withdraw_changed(person: _Person, plan: Plan, folder: RunFolder) -> None:
    """An answer that was undone or changed must not be scored from its earlier reply."""
    for name, item in plan.items.items():
        stored = folder.replies.get(place := reply_name(name, 0))
        if stored and not (
            name in person.answers and person.send(item.request(0)).text == stored.text
        ):
            folder.replies.discard(place, stored)


def _own_samples(folder: RunFolder, record: RunRecord) -> dict[str, str]:
    """Their ids by their digests, if the folder is a run of the same person."""
    with suppress(InputError):
        if folder.record().model == record.model:
            return {sample.digest(): sample.question.id for sample in folder.samples()}
    return {}


def _answers_beside(folder: RunFolder, record: RunRecord, digests: set[str]) -> list[Label]:
    """The person's answers to the same samples under another --limit or --task, oldest first."""
    found = []
    for file in folder.path.parent.glob(f"*/{_ANSWERS}"):
        own = _own_samples(RunFolder(file.parent), record)
        ids = {own[key] for key in own.keys() & digests}
        found += (
            [label for label in LabelFile(file).labels.values() if label.id in ids] if ids else []
        )
    return sorted(found, key=lambda label: label.at or "")


def _make_room(folder: RunFolder, record: RunRecord, digests: set[str]) -> None:
    """The person's run on some of these samples grows. Its scores follow from its answers."""
    if set() < set(_own_samples(folder, record)) < digests:
        with editing(folder.path / _ANSWERS):
            for name in ("summary.json", "results.jsonl"):
                (folder.path / name).unlink(missing_ok=True)
            write_whole(folder.path / "run.json", record.model_dump_json(indent=2) + "\n")


@contextmanager
def answering(
    benchmark: Benchmark, person: str, out: Path | None
) -> Iterator[tuple[Session, Path]]:
    """The run folder is scored at the start, at the last answer and at the end."""
    protocol = TextProtocol.load()
    plan = make_text_plan(benchmark, protocol)
    model, name = _Person(plan, protocol), person if is_model(person) else HUMAN_PREFIX + person
    kind, _, who = name.partition(":")
    caller = Caller(ModelSpec(kind, who), model, ModelRecord(spec=name))
    job = Job(plan, caller)
    folder = RunFolder(out or default_folder(job.record))
    digests = {sample.digest() for sample in benchmark.samples}
    is_new = not (out or folder.path.exists())
    earlier = _answers_beside(folder, job.record, digests) if is_new else []
    _make_room(folder, job.record, digests)
    with folder.claim(job.record):
        pass  # It is ours, before any answer is put there.
    with editing(folder.path / _ANSWERS) as file:
        file.add(*earlier)

        def score() -> None:
            model.answers = {label.id: label for label in file.labels.values()}
            _withdraw_changed(model, plan, folder)
            execute(job, folder.path, progress=False)

        score()
        tasks = list(plan.tasks)
        # A benchmark's own order may follow its answers.
        items = sorted(
            (item for item in plan.items.values() if not item.unusable),
            key=lambda item: (tasks.index(item.question.task), stable_seed(item.question.id)),
        )
        cards = [ReviewItem(file, item.question, item.sample.target.metric) for item in items]
        try:
            yield Session(cards, person, score), folder.path
        finally:
            score()
