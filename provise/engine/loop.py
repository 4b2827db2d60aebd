"""Ask, store, read and score every sample.

Asking and reading have separate threads, and only a sample's number passes between them. So a
slow parser never holds up a request, and memory does not grow with the backlog.
"""

import zlib
from collections.abc import Callable
from queue import SimpleQueue

from provise.core.answers import Mask
from provise.core.errors import InputError, ProviseError
from provise.core.workers import Workers, close_all, cores, keep_freed_memory
from provise.engine.calls import Caller
from provise.engine.grading import Fields, failure, grade
from provise.engine.judging import EXAMPLE_VERDICT_REQUEST, ModelJudge
from provise.engine.plan import Plan
from provise.models.folder import SENT_PROMPT
from provise.store.records import Result, RunRecord, Stage
from provise.store.run_folder import RunFolder, reply_name
from provise.vision.images import suffix_of
from provise.vision.threads import opencv_on_one_thread


class Loop:
    def __init__(
        self, plan: Plan, record: RunRecord, folder: RunFolder, caller: Caller, judge: Caller | None
    ) -> None:
        self._record, self._folder, self._caller, self._judge = record, folder, caller, judge
        self._jobs = [(item, n) for item in plan.items.values() for n in range(record.repeats)]
        self._finished: SimpleQueue[tuple[int, Fields] | BaseException] = SimpleQueue()
        self._asking = Workers(
            min(caller.concurrency, len(self._jobs)), self._ask, self._finished.put
        )
        self._reading = Workers(cores(), self._read, self._finished.put)
        self._judging = Workers(judge.concurrency if judge else 0, self._read, self._finished.put)

    def run(self, advance: Callable[[bool], None]) -> None:
        """Write a result for each sample and repeat, in the benchmark's order."""
        lines: dict[int, bytes] = {}
        keep_freed_memory()
        with opencv_on_one_thread():
            try:
                for number in range(len(self._jobs)):
                    self._asking.put(number)
                while len(lines) < len(self._jobs):
                    if isinstance(finished := self._finished.get(), BaseException):
                        raise finished
                    self._caller.budget.release(finished[0])
                    result = self._result(*finished)
                    lines[finished[0]] = zlib.compress(result.model_dump_json().encode(), 1)
                    advance(result.outcome == "error")
            finally:
                for caller in filter(None, (self._caller, self._judge)):
                    caller.sender.stop("the run ended.")
                close_all(self._asking, self._judging, self._reading)
        self._folder.write_results(zlib.decompress(lines[number]) for number in sorted(lines))

    def _ask(self, number: int) -> None:
        item, repeat = self._jobs[number]
        try:
            if item.unusable:
                raise InputError(item.unusable)
            request, name = item.request(repeat), reply_name(item.sample.question.id, repeat)
            if self._judge:  # A drawing whose verdict cannot be afforded is not bought.
                verdicts = item.judged * self._judge.sender.worst(EXAMPLE_VERDICT_REQUEST)
                self._caller.set_aside(number, request, self._folder.replies, name, verdicts)
            self._caller.call(request, self._folder.replies, name)
        except OSError:
            raise  # Our own disk failed, so nothing more could be kept.
        except Exception as error:
            stage: Stage = "input" if isinstance(error, InputError) else "provider"
            self._finished.put((number, failure(stage, error)))
        else:
            (self._judging if item.judged else self._reading).put(number)

    def _read(self, number: int) -> None:
        item, repeat = self._jobs[number]
        name = reply_name(item.sample.question.id, repeat)
        if (reply := self._folder.replies.get(name)) is None:
            raise ProviseError(f"a reply vanished from {self._folder.path}. Run the command again.")
        judge = ModelJudge(self._judge, self._folder.verdicts) if self._judge else None
        fields = grade(item, reply, judge) | {
            "reply": None if reply.image is None else f"replies/{name}{suffix_of(reply.image)}",
            "text": reply.text or None,
            "usage": reply.usage,
            "cost": self._caller.prices.priced(reply, self._record.answer).cost,
            "latency": reply.latency,
            "verdicts": judge.verdicts if judge else (),
        }
        if SENT_PROMPT in reply.details:
            fields["prompt"] = reply.details[SENT_PROMPT]
        if self._judge and self._judge.sender.stop_reason:  # Draw nothing more that cannot be read.
            self._caller.sender.stop(f"the judge failed: {self._judge.sender.stop_reason}")
        self._finished.put((number, fields))

    def _result(self, number: int, fields: Fields) -> Result:
        item, repeat = self._jobs[number]
        request, target = item.request(repeat), item.sample.target
        task = self._record.part(item.sample.question.task, request.id)
        truth = None if isinstance(target.answer, Mask) else target.answer
        return Result(
            id=request.id,
            repeat=repeat,
            task=item.sample.question.task,
            truth=truth and truth.plain(),
            metric=target.metric,
            protocol=task.protocol,
            protocol_digest=task.digest,
            shows=task.shows,
            generation=task.generation,
            prompt_check=task.prompt_check,
            hints_from_truth=tuple(
                hint for hint in item.sample.hints_from_truth if hint in task.hints_from_truth
            ),
            control=self._record.model.control,
            **{"prompt": request.prompt} | fields,
        )
