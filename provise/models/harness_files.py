"""Answers in text, from the files that other harnesses write.

The fields are those of inspect_ai 0.3.298, lmms-eval 0.7.3, and VLMEvalKit as ms-vlmeval 0.0.20
ships it.
"""

import json
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from provise.core.errors import InputError, within
from provise.core.json_records import SeveralListsError
from provise.core.tables import Row, read_table

if sys.version_info >= (3, 14):
    import zipfile
else:  # inspect_ai compresses its logs with Zstandard.
    from backports.zstd import zipfile

_IDS = ("id", "index", "question_id")
_TEXTS = ("prediction", "reply", "response", "text")  # Never `answer`, which is the truth.
_VLMEVALKIT_FAILURE = "Failed to obtain answer"


@dataclass(frozen=True)
class Entry:
    """`asked` is the prompt or the question, if the file has it. With `is_position`, `id` counts
    the data set's rows from 0."""

    id: str
    text: str
    place: str
    repeat: int = 0
    asked: str = ""
    failure: str | None = None
    is_position: bool = False


def entries(path: Path) -> Iterator[Entry]:
    for row in _rows(path):
        with within(row.place):
            if "epoch" in row and "output" in row:
                yield _of_inspect(row)
            elif "doc_id" in row and ("filtered_resps" in row or "resps" in row):
                yield _of_lmms_eval(row)
            else:
                yield _of_table(row)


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
                    yield Row(json.loads(log.read(name)), f"{path}, {name}")
    except (zipfile.BadZipFile, ValueError) as error:
        raise InputError(
            f"{path} is not a whole inspect_ai log ({error}). Copy it again."
        ) from None


def _words(value: object) -> str:
    """A spreadsheet turns `3` into a number, and may show it as 3.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _of_inspect(row: Row) -> Entry:
    output, error = row["output"] or {}, row.values.get("error") or {}
    choice: dict[str, Any] = next(iter(output.get("choices") or ()), {})
    failure = error.get("message") or output.get("error") or (not choice and "it has no output")
    if choice.get("stop_reason") in ("max_tokens", "model_length"):
        failure = "it was cut off at the limit of tokens"
    text = output.get("completion") or _said(choice.get("message", {}))
    given = row.values.get("input") or ""
    asked = given if isinstance(given, str) else "\n".join(map(_said, given))
    return Entry(_words(row["id"]), text, row.place, row["epoch"] - 1, asked, failure or None)


def _said(message: Mapping[str, Any]) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part.get("type") == "text")


def _of_lmms_eval(row: Row) -> Entry:
    """`resps` is the reply as it came. It is left out where no filter changed it."""
    text = row["resps" if "resps" in row else "filtered_resps"]
    while isinstance(text, list) and len(text) == 1:
        (text,) = text
    if not isinstance(text, str):
        raise InputError("it holds likelihoods or several replies. Use a `generate_until` task.")
    record, asked = row.values.get("doc") or {}, _words(row.values.get("input"))
    own = next((record[name] for name in _IDS if name in record), None)
    name = _words(row["doc_id"] if own is None else own)
    return Entry(name, text, row.place, asked=asked, is_position=own is None)


def _of_table(row: Row) -> Entry:
    name, reply = (next((n for n in names if n in row), None) for names in (_IDS, _TEXTS))
    if name is None or reply is None:
        raise InputError(
            f"it needs a column for the id ({', '.join(_IDS)}) and one for the reply "
            f"({', '.join(_TEXTS)}). It has: {', '.join(row.values):.300}."
        )
    text = _words(row[reply])
    asked = next((_words(row[column]) for column in ("prompt", "question") if column in row), "")
    repeat = int(row.number("repeat") or 0) if "repeat" in row else 0
    failure = text if _VLMEVALKIT_FAILURE in text else None
    return Entry(_words(row[name]).strip(), text, row.place, repeat, asked, failure)
