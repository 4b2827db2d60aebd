"""Answers in text that were made elsewhere, joined to the samples by id."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from provise.core.errors import InputError
from provise.core.replies import Reply
from provise.core.samples import Benchmark
from provise.models.base import Model, ProviderError, Request, provider
from provise.models.folder import SENT_PROMPT
from provise.models.harness_files import Entry, entries


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


class RepliesModel(Model):
    gives = ("text",)
    cached = False
    has_one_reply = True

    def __init__(self, file: Path) -> None:
        if not file.is_file():
            raise InputError(f"{file} is not a file. Name the table or the log with the replies.")
        self._file, self._listed = file, list(entries(file))
        self._entries: dict[tuple[str, int], Entry] = {}

    def learn_questions(self, benchmark: Benchmark) -> None:
        """Raises `InputError` where the file's ids cannot be this benchmark's."""
        questions = {sample.question.id: sample.question.text for sample in benchmark.samples}
        ids, self._entries = benchmark.all_ids or list(questions), {}
        for entry in self._with_ids(ids):
            if (first := self._entries.setdefault((entry.id, entry.repeat), entry)) is not entry:
                raise InputError(
                    f"{entry.place} and {first.place} are both for {entry.id!r}. Keep one, or tell "
                    "them apart in a column `repeat`."
                )
        if not any((name, 0) in self._entries for name in ids):
            found = f"its first is {self._listed[0].id!r}" if self._listed else "it has no reply"
            raise InputError(
                f"{self._file} has none of the benchmark's ids, such as {ids[0]!r}: {found}. Give "
                "the two the same ids."
            )
        everything = "\n".join({_plain(entry.asked) for entry in self._listed})
        for (name, _), entry in self._entries.items():
            question = _plain(questions.get(name, ""))
            if entry.asked and question not in _plain(entry.asked) and question in everything:
                raise InputError(
                    f"{entry.place} answers another question than that of sample {name!r}, which "
                    "is elsewhere in the file. Give the two the same ids, or the same order."
                )

    def _with_ids(self, ids: Sequence[str]) -> list[Entry]:
        """Positions stand for ids, unless the ids are those same numbers in another order."""
        positions = {str(number): name for number, name in enumerate(ids)}
        if set(ids) == positions.keys():
            return self._listed
        return [
            replace(entry, id=positions.get(entry.id, f"row {entry.id}"))
            if entry.is_position and entry.id.isdigit()
            else entry
            for entry in self._listed
        ]

    def send(self, request: Request) -> Reply:
        if (entry := self._entries.get((request.id, request.repeat))) is None:
            which = f"repeat {request.repeat} of " if request.repeat else ""
            problem = f"{self._file} has no reply for {which}{request.id!r}. Add it."
            raise ProviderError(problem, "this_request")
        if entry.failure:
            problem = f"{entry.place} records a failure: {entry.failure:.300}"
            raise ProviderError(problem, "this_request")
        return Reply(text=entry.text, details={SENT_PROMPT: entry.asked})


@provider(version=1)
def replies(name: str) -> Model:
    """Answers in text, made elsewhere: `replies:FILE` reads a VLMEvalKit sheet, an lmms-eval
    samples file, an inspect_ai log, or any table with `id` and `reply`."""
    return RepliesModel(Path(name).expanduser())
