"""Answers in text that were made elsewhere."""

from collections.abc import Mapping
from pathlib import Path

from provise.core.errors import InputError
from provise.core.replies import Reply
from provise.core.secrets import redacted
from provise.models.base import Model, ProviderError, Request, provider
from provise.models.folder import SENT_PROMPT
from provise.models.harness_files import ReplyRow, entries


class RepliesModel(Model):
    """`rows` has the file's first entry under each of its own ids. `joined` says which of those
    ids answers each sample, and is set before anything is sent."""

    gives = ("text",)
    cached = False
    has_one_reply = True

    def __init__(self, file: Path) -> None:
        if not file.is_file():
            raise InputError(f"{file} is not a file. Name the table or the log with the replies.")
        if not (listed := list(entries(file))):
            raise InputError(f"{file} holds no reply. Name the table or the log with the replies.")
        # Repeats may count from 0 or from 1.
        numbers = {n: place for place, n in enumerate(sorted({entry.repeat for entry in listed}))}
        self.file, self.repeats = file, len(numbers)
        self.joined: Mapping[str, str] = {}
        self.rows: dict[str, ReplyRow] = {}
        self._entries: dict[tuple[str, int], ReplyRow] = {}
        for entry in listed:
            same = self._entries.setdefault((entry.id, numbers[entry.repeat]), entry)
            if same is not entry:
                raise InputError(
                    f"{entry.place} and {same.place} are both for {entry.id!r}. Keep one, or tell "
                    "them apart in a column `repeat`."
                )
            first = self.rows.setdefault(entry.id, entry)
            if (first.choices, first.target) != (entry.choices, entry.target) and not entry.failure:
                raise InputError(
                    f"{entry.place} and {first.place} are both for {entry.id!r}, but have other "
                    "choices or targets. Keep those of the benchmark."
                )

    def send(self, request: Request) -> Reply:
        own = self.joined.get(request.id)
        if own is None or (entry := self._entries.get((own, request.repeat))) is None:
            which = f"repeat {request.repeat} of " if request.repeat else ""
            problem = f"{self.file} has no reply for {which}{request.id!r}. Add it."
            raise ProviderError(problem, "this_request")
        if entry.failure:
            problem = f"{entry.place} records a failure: {redacted(entry.failure):.300}"
            raise ProviderError(problem, "this_request")
        return Reply(text=entry.text, details={SENT_PROMPT: entry.asked})


@provider(version=1)
def replies(name: str) -> Model:
    """Answers in text, made elsewhere: `replies:FILE` reads a VLMEvalKit sheet, an lmms-eval
    samples file, an inspect_ai log, or any table with `id` and `reply`."""
    return RepliesModel(Path(name).expanduser())
