"""The records of a JSON file, one at a time and with their line numbers, however it is laid out."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from provise.core.errors import InputError, within
from provise.core.files import MAX_LINE, open_text, read_lines

Numbered = Iterator[tuple[int, dict[str, Any]]]
_CHUNK = 1 << 16
_SPACE = re.compile(r"[\s\ufeff]*")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key!r} is given twice")
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_unique)


def json_document(text: str) -> Any:
    """A small file, or a cell, that holds one value."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not JSON ({error}). Correct it.") from None


def json_line(line: str) -> dict[str, Any]:
    """One line of a JSON Lines file."""
    try:
        data = _DECODER.decode(line.strip().lstrip("\ufeff"))  # Joined files keep their marks.
        if "\\u" in line:
            json.dumps(data, ensure_ascii=False).encode()  # Half a surrogate pair cannot be saved.
    except (ValueError, RecursionError) as error:
        placed = isinstance(error, json.JSONDecodeError) and f"{error.msg}, column {error.colno}"
        raise InputError(
            f"this is not JSON ({placed or error}). Write one object on each line."
        ) from None
    if not isinstance(data, dict):
        raise InputError("this is not a JSON object. Write one object on each line.")
    return data


class _Stream:
    """Walks the outer brackets itself, and has `json` decode each value within them."""

    def __init__(self, text: TextIO, path: Path) -> None:
        self._text, self._path, self._buffer, self._at, self.line = text, path, "", 0, 1

    def _fill(self) -> bool:
        more = self._text.read(max(_CHUNK, len(self._buffer) - self._at))
        self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _move(self, to: int) -> None:
        self.line += self._buffer.count("\n", self._at, to)
        self._at = to

    def fault(self, problem: object) -> InputError:
        return InputError(
            f"{self._path}, line {self.line}: this is not JSON ({problem}). Correct it."
        )

    def peek(self) -> str:
        """The next character that is not space; empty at the end."""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            self._move(space.end() if space else self._at)
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def _take(self, expected: str) -> str:
        if not (found := self.peek()) or found not in expected:
            raise self.fault(f"expected {' or '.join(expected)}, found {found or 'the end'}")
        self._at += 1
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                offset, long = error.pos - self._at, len(self._buffer) - self._at > MAX_LINE
                if long or not self._fill():
                    self._move(self._at + offset)
                    limit = f", or a record has over {MAX_LINE:,} characters" * long
                    raise self.fault(error.msg + limit) from None
            except (ValueError, RecursionError) as error:
                raise self.fault(error) from None
            else:
                # A number may go on in the next chunk: `1.` and `1e-` decode as 1.
                length = end - self._at
                if end + 2 < len(self._buffer) or not self._fill():
                    self._move(self._at + length)
                    return value

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        while self.peek() != closing:
            yield
            if self._take("," + closing) == closing:
                return
        self._take(closing)

    def items(self) -> Iterator[tuple[int, Any]]:
        for _ in self._entries("[", "]"):
            yield self.line, self.value()

    def keys(self) -> Iterator[str]:
        """The caller reads each key's value before it asks for the next."""
        for _ in self._entries("{", "}"):
            key = str(self.value())
            self._take(":")
            yield key

    def skip(self) -> str:
        """Pass a value, and say what it was."""
        if self.peek() == "[":
            return "records" if {type(item) for _, item in self.items()} == {dict} else "other"
        value = self.value()
        number = value is None or type(value) in (int, float)
        return "record" if isinstance(value, dict) else "number" if number else "other"


def members(path: Path) -> dict[str, str]:
    """What each key of a file that is one JSON object holds: `records`, a `record`, a `number` or
    `other`. Empty for a list, or for several objects in a row.
    """
    with open_text(path) as text:
        stream = _Stream(text, path)
        if stream.peek() != "{":
            return {}
        kinds: dict[str, str] = {}
        for key in stream.keys():  # noqa: SIM118 (not a dict)
            if key in kinds:
                raise stream.fault(f"the key {key!r} is given twice")
            kinds[key] = stream.skip()
        return {} if stream.peek() else kinds


def json_lines(path: Path) -> Numbered:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            with within(f"{path}, line {number}"):
                record = json_line(line)
            yield number, record


def json_records(path: Path, member: str | None = None) -> Numbered:
    """From a list, objects in a row, an object keyed by id, or the list in an object's `member`."""
    kinds = {} if member else members(path)
    lists = [key for key, kind in kinds.items() if kind == "records"]
    if len(lists) > 1:
        raise InputError(f"{path} holds several lists ({', '.join(lists):.200}). Keep one.")
    member = member or next(iter(lists), None)
    keyed = set(kinds.values()) in ({"record"}, {"number"})
    with open_text(path) as text:
        stream = _Stream(text, path)
        found = _within(stream, member) if member else _keyed(stream) if keyed else _listed(stream)
        for line, record in found:
            if not isinstance(record, dict):
                raise InputError(
                    f"{path}, line {line}: {record!r:.60} is not a record. Write each as an object."
                )
            yield line, record


def _listed(stream: _Stream) -> Iterator[tuple[int, Any]]:
    while start := stream.peek():
        yield from stream.items() if start == "[" else [(stream.line, stream.value())]


def _keyed(stream: _Stream) -> Iterator[tuple[int, Any]]:
    for key in stream.keys():  # noqa: SIM118 (not a dict)
        line, value = stream.line, stream.value()
        record = value if isinstance(value, dict) else {"value": value}
        yield line, {"key" if "id" in record else "id": key} | record


def _within(stream: _Stream, member: str) -> Iterator[tuple[int, Any]]:
    for key in stream.keys():  # noqa: SIM118 (not a dict)
        if key == member:
            yield from stream.items()
            return
        stream.skip()
    raise stream.fault(f"it has no `{member}`")
