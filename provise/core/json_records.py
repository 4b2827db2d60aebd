"""The records of a JSON file, however it is laid out."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import ijson

from provise.core.errors import InputError, within
from provise.core.text_files import MAX_LINE, open_text, read_lines, read_text

MAX_JSON_DEPTH = 100
_TOO_DEEP = f"the JSON is nested over {MAX_JSON_DEPTH} deep. Flatten it."
# ijson needs little memory, but knows no NaN and no line numbers, so it gets large files only.
_STREAMED_BYTES = 32_000_000
_LONGEST_KEY_PATH = 10_000  # ijson spells out the path to each value, however deep.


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


def _is_json_lines(path: Path) -> bool:
    """Whether its first line ends an object and its second starts one, whatever its suffix."""
    with open_text(path) as text:
        if not text.read(100).lstrip().startswith("{"):  # A list may be one enormous line.
            return False
        text.seek(0)
        lines = filter(str.strip, iter(lambda: text.readline(MAX_LINE), ""))
        return (
            next(lines, "").rstrip().endswith("}")
            and next(lines, "").lstrip("\ufeff \t")[:1] == "{"
        )


def json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            with within(f"{path}, line {number}"):
                record = json_line(line)
            yield number, record


def json_records(path: Path, member: str | None = None) -> Iterator[dict[str, Any]]:
    """From a list, JSON Lines, an object keyed by id, or the list in an object's `member`."""
    if _is_json_lines(path):
        yield from (record for _, record in json_lines(path))
        return
    large = path.stat().st_size > _STREAMED_BYTES
    records = _streamed(path, member) if large else _loaded(path, member)
    for number, record in enumerate(records, 1):
        with within(f"{path}, record {number}"):
            if not isinstance(shallow(record), dict):
                raise InputError(f"{record!r:.60} is not a record. Write each as an object.")
        yield record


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


def _with_unique_keys(
    events: Iterator[tuple[str, str, Any]], path: Path
) -> Iterator[tuple[str, str, Any]]:
    opened: list[set[str]] = []
    for key_path, event, value in events:
        if event == "start_map":
            opened.append(set())
        elif event == "end_map":
            opened.pop()
        elif event == "map_key":
            if value in opened[-1]:
                raise InputError(f"{path}: the key {value!r} is given twice. Correct it.")
            opened[-1].add(value)
        yield key_path, event, value


def _streamed(path: Path, member: str | None) -> Iterator[Any]:
    """A first pass finds the lists of records, and shows that ijson can read the file."""
    keys, lists = {"item"}, dict[str, str]()
    with path.open("rb") as file:
        try:
            for key_path, event, value in _with_unique_keys(
                ijson.parse(file, use_float=True), path
            ):
                if event == "map_key" and not key_path:
                    keys.discard("item")  # The file is not a list.
                    keys.add(f"{value}.item")
                elif event == "start_map" and key_path in keys:
                    lists[key_path.removesuffix(".item")] = key_path
                elif len(key_path) > _LONGEST_KEY_PATH:
                    raise InputError(f"{path}: {_TOO_DEEP}")
        except (ijson.JSONError, UnicodeError):
            lists.clear()
        file.seek(0)
        if member in lists or (lists and not member):
            yield from ijson.items(file, lists[member or _only(lists, path)], use_float=True)
        else:
            yield from _loaded(path, member)
