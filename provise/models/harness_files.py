"""Answers in text, from the files that other harnesses write.

The fields are those of inspect_ai 0.3.298, lmms-eval 0.7.3, and VLMEvalKit as ms-vlmeval 0.0.20
ships it.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from pydantic import BaseModel, Field

from provise.core.errors import InputError, within
from provise.core.json_records import SeveralListsError, json_document
from provise.core.schema import validated
from provise.core.spreadsheets import computed_cells
from provise.core.tables import Row, folded, read_table
from provise.core.text_files import MAX_LINE

if sys.version_info >= (3, 14):
    import zipfile
else:  # inspect_ai compresses its logs with Zstandard.
    from backports.zstd import zipfile

_IDS = ("id", "index", "question_id")
# Never `answer`, which is the truth. `text` is last, since beside another it is the question.
_REPLIES = ("prediction", "reply", "response", "output", "completion", "model_output", "text")
_QUESTIONS = ("question", "prompt", "input", "text")
_TARGETS = ("target", "answer", "ground_truth", "gt_answer", "gt")
_REPEATS = ("repeat", "epoch")
_ERRORS = ("error", "error_message", "error_type", "exception", "failed")
_STOPS = ("finish_reason", "stop_reason")
_STATUSES = ("status", "status_code", "http_status")
_ORDINARY_STOP = re.compile(
    r"(.*\.)?(stop|stop_sequence|end_turn|eos|eos_token|completed?|unknown|\d+)"
)
_FAILED_STATUS = re.compile(
    r"[45]\d\d|.*(error|fail|timeout|timed_out|cancel|incomplete|expired).*"
)
_NOTHING = ("", "none", "null", "nan", "na", "n/a", "{}", "[]")
_NO = ("false", "no", "0")
# What the harnesses, and a spreadsheet, write in place of a reply.
_FAILURE = re.compile(
    r"Failed to obtain answer|\A\s*\[(\w+_FAILED|ERROR)\b|\A#(N/A|NAME\?|VALUE!|REF!|DIV/0!|NUM!)\Z"
)
# A cell is cut at 32,767 characters, and we have since trimmed any spaces from its ends.
_NEARLY_FULL_CELL = 32_750


@dataclass(frozen=True)
class ReplyRow:
    """`asked` is the prompt or the question. It, `choices` and `target` are empty unless the file
    has them. With `is_position`, `id` counts the rows of the other harness's data set."""

    id: str
    text: str
    place: str
    repeat: int = 0
    asked: str = ""
    choices: tuple[str, ...] = ()
    target: str = ""
    failure: str | None = None
    is_position: bool = False


def entries(path: Path) -> Iterator[ReplyRow]:
    computed = cache(partial(computed_cells, path))
    for row in _rows(path):
        with within(row.place):
            if "epoch" in row and "output" in row and isinstance(row["output"], dict):
                yield _of_inspect(row)
            elif "doc_id" in row and ("filtered_resps" in row or "resps" in row):
                yield _of_lmms_eval(row)
            else:
                yield _of_table(row, computed)


def _rows(path: Path) -> Iterator[Row]:
    if path.suffix.lower() != ".eval":
        try:
            yield from read_table(path)
        except SeveralListsError:  # An inspect_ai log has others beside its samples.
            yield from read_table(path, "samples")
        return
    try:
        with zipfile.ZipFile(path) as log:
            for name in dict.fromkeys(log.namelist()):  # A sample that was tried again is in twice.
                if name.startswith("samples/") and name.endswith(".json"):
                    with within(place := f"{path}, {name}"), log.open(name) as file:
                        sample = _logged_sample(file.read(MAX_LINE + 1))
                    yield Row(sample, place, is_json=True)
    except (zipfile.BadZipFile, UnicodeError) as error:
        raise InputError(
            f"{path} is not a whole inspect_ai log ({error}). Copy it again."
        ) from None


def _logged_sample(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_LINE:
        raise InputError(f"it has over {MAX_LINE:,} bytes. Write the log with --no-log-images.")
    if not isinstance(sample := json_document(data.decode(), "Copy the log again."), dict):
        raise InputError("it is not a sample of an inspect_ai log. Copy the log again.")
    return sample


def _words(value: object) -> str:
    """A spreadsheet turns `3` into a number, and may show it as 3.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, str | None):
        return value or ""
    return json.dumps(value, default=str)


def _first(row: Row, columns: tuple[str, ...]) -> str | None:
    return next(filter(None, map(row.column, columns)), None)


def _cell(row: Row, columns: tuple[str, ...]) -> str:
    """The words in the first of these columns that the row has, if any."""
    return _words(row[column]) if (column := _first(row, columns)) else ""


def _shows_failure(column: str, cell: str) -> bool:
    if column in _STOPS:
        return not _ORDINARY_STOP.fullmatch(folded(cell))
    if column in _STATUSES:
        return bool(_FAILED_STATUS.fullmatch(folded(cell)))
    return cell.lower() not in _NO


def _failure(row: Row, text: str) -> str | None:
    """Whatever a row says of its request having failed or been cut off."""
    for column in (*_ERRORS, *_STOPS, *_STATUSES, "truncated"):
        cell = _cell(row, (column,)).strip()
        if cell.lower() not in _NOTHING and _shows_failure(column, cell):
            return f"`{column}` is {cell}"
    return text if _FAILURE.search(text) else None


class _InspectPart(BaseModel, defer_build=True):
    type: str = ""
    text: str = ""


class _InspectMessage(BaseModel, defer_build=True):
    content: str | list[_InspectPart] | None = None

    @property
    def said(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class _InspectChoice(BaseModel, defer_build=True):
    message: _InspectMessage
    stop_reason: str | None = None


class _InspectOutput(BaseModel, defer_build=True):
    choices: list[_InspectChoice] = []
    completion: str | None = None
    error: str | None = None


class _InspectSample(BaseModel, defer_build=True):
    id: int | str
    epoch: int
    input: str | list[_InspectMessage] = ""
    choices: list[str] | None = None
    target: str | list[str] = ""
    output: _InspectOutput
    error: dict[str, Any] | None = None
    limit: dict[str, Any] | None = Field(None, description="One of time or tokens, if it ended it.")


def _of_inspect(row: Row) -> ReplyRow:
    sample = validated(_InspectSample, row.values)
    output, given = sample.output, sample.input
    choice = next(iter(output.choices), None)
    text = output.completion or (choice.message.said if choice else "")
    stop = Row({"stop_reason": choice and choice.stop_reason}, row.place)
    failures = (
        sample.error and _words(sample.error.get("message") or sample.error),
        output.error,
        sample.limit and f"it reached the limit {_words(sample.limit)}",
        _failure(stop, text) if choice else "it has no output",
    )
    return ReplyRow(
        id=str(sample.id),
        text=text,
        place=row.place,
        repeat=sample.epoch,
        asked=given if isinstance(given, str) else "\n".join(message.said for message in given),
        choices=tuple(sample.choices or ()),
        target=sample.target if isinstance(sample.target, str) else "",
        failure=next(filter(None, failures), None) or None,
    )


def _of_lmms_eval(row: Row) -> ReplyRow:
    """`resps` is the reply as it came. It is left out where no filter changed it."""
    text = row["resps" if "resps" in row else "filtered_resps"]
    while isinstance(text, list) and len(text) == 1:
        (text,) = text
    if not isinstance(text, str | None):
        raise InputError("it holds likelihoods or several replies. Use a `generate_until` task.")
    doc = row.values.get("doc")
    record = Row(doc if isinstance(doc, dict) else {}, row.place)
    prompt = row.values.get("input")  # Where a task has no prompt, it holds the settings.
    own = _first(record, _IDS)
    return ReplyRow(
        id=_words(record[own] if own else row["doc_id"]),
        text=text or "",
        place=row.place,
        asked=prompt if prompt and isinstance(prompt, str) else _cell(record, _QUESTIONS),
        choices=_choices(record),
        target=_words(row.values.get("target")),
        failure="its reply is null" if text is None else _failure(Row({}, row.place), text),
        is_position=own is None,
    )


def _choices(row: Row) -> tuple[str, ...]:
    if (column := _first(row, ("choices", "options"))) and isinstance(row[column], list):
        return tuple(map(_words, row[column]))
    lettered = (_words(row.values.get(letter)) for letter in ascii_uppercase)
    return tuple(takewhile(lambda cell: cell not in ("", "NaN"), lettered))


def _damage(row: Row, reply: str, computed: Callable[[], set[tuple[int, int]]]) -> str | None:
    """What the file's format did to a reply. In a workbook, a leading = makes it a formula."""
    value, advice = row[reply], "Save the replies as TSV or JSON."
    if (value is None and row.is_json) or value != value:
        return "its reply is null"
    if row.sheet_row is None:
        return None
    if len(value or "") >= _NEARLY_FULL_CELL:
        return f"the reply fills its cell, so it was cut off. {advice}"
    if value in (None, "0") and (row.sheet_row, list(row.values).index(reply)) in computed():
        return f"the reply's cell holds a formula or an error. {advice}"
    return None


def _of_table(row: Row, computed: Callable[[], set[tuple[int, int]]]) -> ReplyRow:
    name, reply = _first(row, _IDS), _first(row, _REPLIES)
    if name is None or (reply is None and not _failure(row, "")):
        raise InputError(
            f"it needs a column for the id ({', '.join(_IDS)}) and one for the reply "
            f"({', '.join(_REPLIES)}). It has: {', '.join(row.values):.300}."
        )
    value = row[reply] if reply else None
    if isinstance(value, dict) and value.keys() & {"choices", "status_code", "error", "body"}:
        raise InputError(f"`{reply}` holds a whole API response. Give the reply's text there.")
    text = _words(value)
    repeat = _first(row, _REPEATS)
    return ReplyRow(
        id=_words(row[name]).strip(),
        text=text,
        place=row.place,
        repeat=int((repeat and row.number(repeat)) or 0),
        asked=_cell(row, tuple(column for column in _QUESTIONS if row.column(column) != reply)),
        choices=_choices(row),
        target=_cell(row, _TARGETS),
        failure=_failure(row, text) or (reply and _damage(row, reply, computed)),
    )
