"""Ask, store, read and score every sample, round by round. A single attempt has one round.

Asking, reading and planning have separate threads, and no image passes between them.
So a slow parser never holds up a request, and memory does not grow with the backlog.
"""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from queue import SimpleQueue
from threading import Semaphore

from provise.core.errors import InputError, ProviseError
from provise.core.replies import Reply
from provise.core.workers import Workers, close_all, cores, keep_freed_memory
from provise.engine.calls.caller import Caller
from provise.engine.calls.judge import ModelJudge
from provise.engine.grading import Fields, Read, failure, read_reply, result_of
from provise.engine.rounds.attempts import RoundDrawing, Rounds, Turn, elected, stored_name
from provise.engine.rounds.final_result import result_fields
from provise.engine.rounds.planner import open_actions
from provise.engine.run.job import Job
from provise.engine.run.reader_processes import Readers, can_read_apart
from provise.models.base import Request
from provise.models.folder import SENT_PROMPT
from provise.protocols.item import Item
from provise.store.records import Stage
from provise.store.run_folder import RunFolder
from provise.vision.images import suffix_of
from provise.vision.threads import opencv_on_one_thread


@dataclass
class _Work:
    """One repeat of a sample, on its way to a result. `names` says where its replies are stored."""

    number: int
    item: Item
    repeat: int
    rounds: Rounds
    names: dict[Turn, str] = field(default_factory=dict)
    prompt: str | None = None  # Of its first request, once that is made.


def _planner_prompts(folder: RunFolder) -> dict[tuple[str, int, int], str]:
    """By sample, repeat and round, from any results that the folder already holds."""
    try:
        return {(r.id, r.repeat, d.round): d.prompt for r in folder.results() for d in r.decisions}
    except InputError:
        return {}


class Pipeline:
    def __init__(self, job: Job, folder: RunFolder) -> None:
        self._plan, self._record, self._policy = job.plan, job.record, job.policy
        self._folder, self._caller = folder, job.caller
        self._judge = judge = job.judge if job.record.judge else None
        self._asked = list(product(job.plan.items.values(), range(job.repeats)))
        self._finished: SimpleQueue[tuple[_Work, Fields] | BaseException] = SimpleQueue()
        width = min(job.caller.concurrency, len(self._asked))
        planner, failed = job.policy.planning, self._finished.put
        self._earlier_prompts = _planner_prompts(folder) if planner else {}
        self._turns_to_send = Semaphore(width)
        self._beginning = Workers(width, self._ask, failed)
        # Apart, or a later round would queue behind new samples that wait for its share of budget.
        self._asking_again = Workers(width if job.policy.rounds > 1 else 0, self._ask, failed)
        apart = job.policy.is_single and sum(can_read_apart(item) for item, _ in self._asked)
        self._readers = Readers(apart)
        # Twice as many, so that the next reply is at hand when a process is free.
        self._reading = Workers(2 * len(self._readers) or cores(), self._read, failed)
        self._judging = Workers(judge.concurrency if judge else 0, self._read, failed)
        self._planning = Workers(planner.concurrency if planner else 0, self._decide, failed)

    def run(self, advance: Callable[[bool], None]) -> Iterator[bytes]:
        """A line of results for each sample and repeat, in the benchmark's order."""
        lines: dict[int, bytes] = {}
        keep_freed_memory()
        with opencv_on_one_thread():
            try:
                for number, (item, repeat) in enumerate(self._asked):
                    recorded = self._policy.recorded.get((item.sample.question.id, repeat))
                    rounds = Rounds(self._policy.rounds, self._policy.vote, recorded)
                    self._beginning.put(_Work(number, item, repeat, rounds))
                while len(lines) < len(self._asked):
                    if isinstance(finished := self._finished.get(), BaseException):
                        raise finished
                    work, fields = finished
                    self._caller.budget.release(work.number)
                    question = work.item.sample.question
                    task = self._record.part(question.task, question.id)
                    fields |= {"control": self._record.model.control}
                    fields = {"prompt": work.prompt} | fields if work.prompt else fields
                    result = result_of(work.item, work.repeat, task, fields)
                    lines[work.number] = zlib.compress(result.line(), 1)
                    advance(result.outcome == "error")
            finally:
                for caller in filter(None, (self._caller, self._judge, self._policy.planning)):
                    caller.sender.stop("the run ended.")
                asking = self._beginning, self._asking_again
                close_all(*asking, self._planning, self._judging, self._reading)
                self._readers.close()
        return (zlib.decompress(lines[number]) for number in sorted(lines))

    def _ask(self, work: _Work) -> None:
        item, rounds = work.item, work.rounds
        try:
            if item.unusable:
                raise InputError(item.unusable)
            single = item.request(work.repeat)
            work.prompt = single.prompt
            for turn in rounds.next_turns():
                request = turn.request(single, rounds.vote)
                if not work.names:
                    self._set_aside(work, request)
                work.names[turn] = stored_name(request)
                with self._turns_to_send:
                    self._caller.call(request, self._folder.replies, work.names[turn])
        except OSError:
            raise  # Our own disk failed, so nothing more could be kept.
        except Exception as error:
            stage: Stage = "input" if isinstance(error, InputError) else "provider"
            self._finish(work, failure(stage, error))
        else:
            (self._judging if item.judged else self._reading).put(work)

    def _set_aside(self, work: _Work, first: Request) -> None:
        """A drawing is not bought if its verdict, or its later rounds, cannot be afforded."""
        if (caller := self._caller).budget.limit is None:
            return
        further = self._policy.further_requests(work.item, first, caller, self._judge)
        further += [(caller, first, 1)] * (self._policy.vote - 1)
        if further:
            later = sum(times * asked.sender.worst(request) for asked, request, times in further)
            caller.set_aside(work.number, first, self._folder.replies, stored_name(first), later)

    def _stored(self, name: str) -> Reply:
        if (reply := self._folder.replies.get(name)) is None:
            raise ProviseError(
                f"a reply is missing from {self._folder.path}. Run the command again."
            )
        return reply

    def _read(self, work: _Work) -> None:
        item, rounds = work.item, work.rounds
        turns = rounds.next_turns()
        drawings = [RoundDrawing(turn, self._reading_of(item, work.names[turn])) for turn in turns]
        rounds.drawings += drawings
        self._stop_if_failed("judge", self._judge)
        if failed := next((each for each in drawings if each.outcome == "error"), None):
            self._finish(work, failed.read.fields)
        elif self._policy.planning and open_actions(item.sample.question, rounds):
            self._planning.put(work)
        elif not rounds.replay_decision() and self._policy.planner and not rounds.was_finished:
            lack = ProviseError("the run has no planner's decision for it. Finish that run first.")
            self._finish(work, failure("planner", lack))
        else:
            self._go_on(work)

    def _reading_of(self, item: Item, name: str) -> Read:
        reply = self._stored(name)
        judge = ModelJudge(self._judge, self._folder.verdicts) if self._judge else None
        inspect = self._policy.inspector(self._plan.drawing_for(item), judge)
        file = None if reply.image is None else f"replies/{name}{suffix_of(reply.image)}"
        if file and self._readers and not inspect and can_read_apart(item):
            read = self._readers.read(item, reply, (self._folder.path / file).absolute())
        else:
            read = read_reply(item, reply, judge, inspect)
        fields = read.fields | {
            "reply": file,
            "text": reply.text or None,
            "usage": reply.usage,
            "cost": self._caller.prices.priced(reply, self._record.answer).cost,
            "latency": reply.latency,
            "verdicts": judge.verdicts if judge else (),
        }
        if SENT_PROMPT in reply.details:
            fields["prompt"] = reply.details[SENT_PROMPT]
        return replace(read, fields=fields)

    def _decide(self, work: _Work) -> None:
        rounds, planner, store = work.rounds, self._policy.planner, self._folder.verdicts
        assert planner
        shown, _ = elected(rounds.latest())
        image = self._stored(work.names[shown.turn]).image
        name = work.item.sample.question.id
        earlier = self._earlier_prompts.get((name, work.repeat, rounds.used))
        try:
            decision = planner.decide(work.item, work.repeat, rounds, image, store, earlier)
        except ProviseError as error:
            self._stop_if_failed("planner", planner.caller)
            self._finish(work, failure("planner", error))
        else:
            rounds.decisions.append(decision)
            self._go_on(work)

    def _stop_if_failed(self, role: str, helper: Caller | None) -> None:
        """Draw nothing more that cannot be used."""
        if helper and helper.sender.stop_reason:
            self._caller.sender.stop(f"the {role} failed: {helper.sender.stop_reason}")

    def _go_on(self, work: _Work) -> None:
        if work.rounds.next_turns():
            self._asking_again.put(work)
        else:
            self._finish(work)

    def _finish(self, work: _Work, error: Fields | None = None) -> None:
        self._finished.put((work, result_fields(work.item, self._policy, work.rounds, error)))
