"""The records of a JSON file, however it is laid out."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import ijson

from provise.core.errors import InputError, within
from provise.core.text_files import MAX_LINE, open_text, read_lines, read_text

MAX_JSON_DEPTH = 100
_TOO_DEEP = f"the JSON is nested over {MAX_JSON_DEPTH} deep. Flatten it."
# ijson needs little memory, but knows no NaN and no line numbers, so it gets large files only.
_STREAMED_BYTES = 32_000_000
_LONGEST_KEY_PATH = 10_000  # ijson spells out the path to each value, however deep.
_LINES_SUFFIXES = (".jsonl", ".ndjson")
_OPENING = 4096  # Characters.


class SeveralListsError(InputError):
    """`lists` are the keys that hold records."""

    lists: frozenset[str] = frozenset()


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key!r} is given twice")
    return record


def shallow(value: Any) -> Any:
    """The value itself, unless it is nested too deep for the code that takes it next."""
    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        if not (nests := [item for item in level if isinstance(item, (dict, list))]):
            return value
        level = [item for n in nests for item in (n.values() if isinstance(n, dict) else n)]
    raise InputError(_TOO_DEEP)


def _parsed(text: str, fix: str) -> Any:
    try:
        # Files that were joined keep their byte-order marks.
        return json.loads(text.removeprefix("\ufeff"), object_pairs_hook=_unique)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        found = f"{line}column {error.colno} has {error.doc[error.pos : error.pos + 20]!r}"
        raise InputError(f"this is not JSON ({error.msg}; {found}). {fix}") from None
    except ValueError as error:
        raise InputError(f"this is not JSON ({error}). {fix}") from None


def json_document(text: str, fix: str = "Correct it.") -> Any:
    """A small file, a line or a cell that holds one value."""
    return shallow(_parsed(text, fix))


def json_line(line: str) -> dict[str, Any]:
    """One line of a JSON Lines file."""
    fix = "Write one object on each line."
    if not isinstance(data := json_document(line.rstrip(), fix), dict):
        raise InputError(f"this is not a JSON object. {fix}")
    if "\\u" in line and re.search("[\ud800-\udfff]", json.dumps(data, ensure_ascii=False)):
        raise InputError("it contains an invalid Unicode character (a lone surrogate). Remove it.")
    return data


def holds_json(path: Path) -> bool:
    with open_text(path) as text:
        opens_a_record = re.match(r'\s*(\[\s*)?\{\s*"', text.read(_OPENING))
    return bool(opens_a_record) or path.suffix.lower() in (".json", *_LINES_SUFFIXES)


def _is_json_lines(path: Path) -> bool:
    """By its suffix, or because its first line ends an object and its second starts one."""
    with open_text(path) as text:
        if not re.match(r"\s*\{.*\S", text.read(_OPENING)):  # A list may be one enormous line.
            return False
        if path.suffix.lower() in _LINES_SUFFIXES:
            return True
        text.seek(0)
        lines = filter(str.strip, iter(lambda: text.readline(MAX_LINE), ""))
        first, second = next(lines, ""), next(lines, "")
    return first.rstrip().endswith("}") and second.lstrip("\ufeff \t").startswith("{")


def json_records(path: Path, member: str | None = None) -> Iterator[dict[str, Any]]:
    """From a list, JSON Lines, an object keyed by id, or the list in an object's `member`."""
    return (record for _, record in placed_records(path, member))


def placed_records(path: Path, member: str | None) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each of `json_records`, after its place in the file."""
    if _is_json_lines(path):
        for number, line in enumerate(read_lines(path), 1):
            if line.strip():
                with within(place := f"{path}, line {number}"):
                    yield place, json_line(line)
        return
    large = path.stat().st_size > _STREAMED_BYTES
    records = _streamed(path, member) if large else _loaded(path, member)
    for number, record in enumerate(records, 1):
        with within(place := f"{path}, record {number}"):
            if not isinstance(shallow(record), dict):
                raise InputError(f"{record!r:.60} is not a record. Write each as an object.")
        yield place, record


def _only(lists: Collection[str], path: Path) -> str:
    if len(lists) > 1:
        error = SeveralListsError(
            f"{path} holds several lists ({', '.join(lists):.200}). Keep one."
        )
        error.lists = frozenset(lists)
        raise error
    return next(iter(lists))


def _loaded(path: Path, member: str | None) -> list[Any]:
    text = read_text(path)
    with within(path):
        whole = _parsed(text, "Correct it.") if text.strip() else []
    if member:
        if not (isinstance(whole, dict) and isinstance(whole.get(member), list)):
            raise InputError(f"{path} has no list `{member}`. Add it.")
        return list(whole[member])
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else [whole]
    if lists := [key for key, value in whole.items() if _types(value) == {dict}]:
        return list(whole[_only(lists, path)])
    kinds = _types(list(whole.values()))
    if kinds == {dict}:
        return [{"key" if "id" in item else "id": key} | item for key, item in whole.items()]
    if kinds and kinds <= {int, float, type(None)}:
        return [{"id": key, "value": value} for key, value in whole.items()]
    return [whole]


def _types(value: Any) -> set[type]:
    return set(map(type, value)) if isinstance(value, list) else set()


def _streamed(path: Path, member: str | None) -> Iterator[Any]:
    with path.open("rb") as file:
        try:
            with within(path):
                lists = _lists_in(file)
        except (ijson.JSONError, UnicodeError):
            lists = {}
        file.seek(0)
        if member in lists or (lists and not member):
            yield from ijson.items(file, lists[member or _only(lists, path)], use_float=True)
        else:
            yield from _loaded(path, member)


def _lists_in(file: BinaryIO) -> dict[str, str]:
    """The key path of each list of records, by its name. This pass also checks the whole file."""
    lists, items = {}, "item"
    opened: list[set[str]] = []  # The keys so far of each object that has not ended.
    for key_path, event, value in ijson.parse(file, use_float=True):
        if len(key_path) > _LONGEST_KEY_PATH:
            raise InputError(_TOO_DEEP)
        if event == "start_map":
            opened.append(set())
            if key_path == items:
                lists[items.removesuffix(".item")] = items
        elif event == "end_map":
            opened.pop()
        elif event == "map_key":
            if value in opened[-1]:
                raise InputError(f"the key {value!r} is given twice. Correct it.")
            opened[-1].add(value)
            items = items if key_path else f"{value}.item"
    return lists
