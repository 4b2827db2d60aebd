"""Ask, store, read and score every sample, round by round. A single attempt has one round.

Asking, reading and planning have separate threads, and only a sample's number passes between them.
So a slow parser never holds up a request, and memory does not grow with the backlog.
"""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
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
from provise.store.records import Stage
from provise.store.run_folder import RunFolder
from provise.vision.images import suffix_of
from provise.vision.threads import opencv_on_one_thread


class Pipeline:
    def __init__(self, job: Job, folder: RunFolder) -> None:
        self._plan, self._record, self._policy = job.plan, job.record, job.policy
        self._folder, self._caller = folder, job.caller
        self._judge = judge = job.judge if job.record.judge else None
        self._asked = [(item, n) for item in job.plan.items.values() for n in range(job.repeats)]
        self._begun: dict[int, Rounds] = {}
        self._finished: SimpleQueue[tuple[int, Fields] | BaseException] = SimpleQueue()
        width = min(job.caller.concurrency, len(self._asked))
        planner, failed = job.policy.planning, self._finished.put
        self._turns_to_send = Semaphore(width)
        self._beginning = Workers(width, self._begin, failed)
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
                for number in range(len(self._asked)):
                    self._beginning.put(number)
                while len(lines) < len(self._asked):
                    if isinstance(finished := self._finished.get(), BaseException):
                        raise finished
                    number, fields = finished
                    self._caller.budget.release(number)
                    item, repeat = self._asked[number]
                    task = self._record.part(item.sample.question.task, item.sample.question.id)
                    fields |= {"control": self._record.model.control}
                    result = result_of(item, repeat, task, fields)
                    lines[number] = zlib.compress(result.line(), 1)
                    advance(result.outcome == "error")
            finally:
                for caller in filter(None, (self._caller, self._judge, self._policy.planning)):
                    caller.sender.stop("the run ended.")
                asking = self._beginning, self._asking_again
                close_all(*asking, self._planning, self._judging, self._reading)
                self._readers.close()
        return (zlib.decompress(lines[number]) for number in sorted(lines))

    def _request(self, number: int, turn: Turn) -> Request:
        item, repeat = self._asked[number]
        return turn.request(item.request(repeat), self._policy.vote)

    def _begin(self, number: int) -> None:
        item, repeat = self._asked[number]
        recorded = self._policy.recorded.get((item.sample.question.id, repeat))
        self._begun[number] = Rounds(self._policy.rounds, self._policy.vote, recorded)
        self._ask(number)

    def _ask(self, number: int) -> None:
        item, rounds = self._asked[number][0], self._begun[number]
        try:
            if item.unusable:
                raise InputError(item.unusable)
            requests = [self._request(number, turn) for turn in rounds.next_turns()]
            if not rounds.drawings:
                self._set_aside(number, requests[0])
            for request in requests:
                with self._turns_to_send:
                    self._caller.call(request, self._folder.replies, stored_name(request))
        except OSError:
            raise  # Our own disk failed, so nothing more could be kept.
        except Exception as error:
            stage: Stage = "input" if isinstance(error, InputError) else "provider"
            self._finish(number, failure(stage, error))
        else:
            (self._judging if item.judged else self._reading).put(number)

    def _set_aside(self, number: int, first: Request) -> None:
        """A drawing is not bought if its verdict, or its later rounds, cannot be afforded."""
        caller, item = self._caller, self._asked[number][0]
        if caller.budget.limit is None:
            return
        further = self._policy.further_requests(item, first, caller, self._judge)
        further += [(caller, first, 1)] * (self._policy.vote - 1)
        if further:
            later = sum(times * asked.sender.worst(request) for asked, request, times in further)
            caller.set_aside(number, first, self._folder.replies, stored_name(first), later)

    def _stored(self, number: int, turn: Turn) -> tuple[str, Reply]:
        name = stored_name(self._request(number, turn))
        if (reply := self._folder.replies.get(name)) is None:
            raise ProviseError(
                f"a reply is missing from {self._folder.path}. Run the command again."
            )
        return name, reply

    def _read(self, number: int) -> None:
        item, rounds = self._asked[number][0], self._begun[number]
        drawings = [
            RoundDrawing(turn, self._reading_of(number, turn)) for turn in rounds.next_turns()
        ]
        rounds.drawings += drawings
        self._stop_if_failed("judge", self._judge)
        if failed := next((each for each in drawings if each.outcome == "error"), None):
            self._finish(number, failed.read.fields)
        elif self._policy.planning and open_actions(item.sample.question, rounds):
            self._planning.put(number)
        elif not rounds.replay_decision() and self._policy.planner and not rounds.was_finished:
            lack = ProviseError("the run has no planner's decision for it. Finish that run first.")
            self._finish(number, failure("planner", lack))
        else:
            self._go_on(number)

    def _reading_of(self, number: int, turn: Turn) -> Read:
        item, (name, reply) = self._asked[number][0], self._stored(number, turn)
        judge = ModelJudge(self._judge, self._folder.verdicts) if self._judge else None
        inspect = self._policy.inspector(self._plan.drawing_for(item), judge)
        if self._readers and not inspect and can_read_apart(item):
            read = self._readers.read(item, reply)
        else:
            read = read_reply(item, reply, judge, inspect)
        fields = read.fields | {
            "reply": None if reply.image is None else f"replies/{name}{suffix_of(reply.image)}",
            "text": reply.text or None,
            "usage": reply.usage,
            "cost": self._caller.prices.priced(reply, self._record.answer).cost,
            "latency": reply.latency,
            "verdicts": judge.verdicts if judge else (),
        }
        if SENT_PROMPT in reply.details:
            fields["prompt"] = reply.details[SENT_PROMPT]
        return replace(read, fields=fields)

    def _decide(self, number: int) -> None:
        (item, repeat), rounds, planner = (
            self._asked[number],
            self._begun[number],
            self._policy.planner,
        )
        assert planner
        image = self._stored(number, elected(rounds.latest())[0].turn)[1].image
        try:
            decision = planner.decide(item, repeat, rounds, image, self._folder.verdicts)
        except ProviseError as error:
            self._stop_if_failed("planner", planner.caller)
            self._finish(number, failure("planner", error))
        else:
            rounds.decisions.append(decision)
            self._go_on(number)

    def _stop_if_failed(self, role: str, helper: Caller | None) -> None:
        """Draw nothing more that cannot be used."""
        if helper and helper.sender.stop_reason:
            self._caller.sender.stop(f"the {role} failed: {helper.sender.stop_reason}")

    def _go_on(self, number: int) -> None:
        if self._begun[number].next_turns():
            self._asking_again.put(number)
        else:
            self._finish(number)

    def _finish(self, number: int, error: Fields | None = None) -> None:
        item, rounds = self._asked[number][0], self._begun.pop(number)
        self._finished.put((number, result_fields(item, self._policy, rounds, error)))
