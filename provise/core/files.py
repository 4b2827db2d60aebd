"""The one reader for text and YAML files, and writes that are whole or absent."""

import codecs
import io
import json
import logging
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import yaml
from platformdirs import user_cache_path

from provise.core.errors import InputError
from provise.core.hashing import digest

log = logging.getLogger(__name__)
MAX_LINE = 64_000_000  # Characters: room for several photos in base64.
_BYTES_STUDIED = 8_000_000
# What Windows saves in. With Central Europe's page among them, French is often taken for it.
_ENCODINGS = ("utf-8", "cp1252", "cp1251", "gb18030", "big5", "cp932", "cp949")
MAX_YAML_BYTES = 1_000_000  # A frozen protocol has about 5,000.
MAX_YAML_DEPTH = 50
MAX_YAML_VALUES = 50_000  # With aliases expanded, so that a small file cannot become a huge one.
_LONGEST_STEM = 80
# Windows keeps these names for devices.
_DEVICES = {
    "con",
    "prn",
    "aux",
    "nul",
    *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)),
}


@contextmanager
def _reading(path: Path) -> Iterator[BinaryIO]:
    try:
        file = path.open("rb")
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path} does not exist. Restore the file or correct its path.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{path} cannot be read ({reason}). Name a readable file.") from None
    with file:
        yield file


def read_bytes(path: Path, size: int = -1) -> bytes:
    """The whole file, or its first `size` bytes."""
    with _reading(path) as file:
        return file.read(size)


def _encoding(path: Path) -> str:
    """Valid Unicode is never left to a guess."""
    start = read_bytes(path, _BYTES_STUDIED)
    unicode = json.detect_encoding(start)
    try:
        codecs.getincrementaldecoder(unicode)().decode(start, final=len(start) < _BYTES_STUDIED)
    except UnicodeError:
        if unicode == "utf-8":
            telling = b"\n".join(line for line in start.splitlines() if not line.isascii())
            return _guessed(path, telling)
    return unicode


@lru_cache(maxsize=8)  # A table is opened several times, and one warning will do.
def _guessed(path: Path, sample: bytes) -> str:
    import chardet

    name = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    if name != "utf-8":
        log.warning(
            "%s is read as %s. If its letters come out wrong, save it as UTF-8.", path, name
        )
    return name


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """In any usual encoding, with any line ends."""
    encoding = _encoding(path)
    try:
        with _reading(path) as file, io.TextIOWrapper(file, encoding) as text:
            yield text
    except UnicodeError:
        with path.open(encoding=encoding, errors="replace") as text:
            lines = enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1)
            line = next((number for number, words in lines if "\ufffd" in words), 1)
        raise InputError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None


def read_text(path: Path) -> str:
    with open_text(path) as text:
        return text.read()


def read_lines(path: Path) -> Iterator[str]:
    """One line at a time, each with its end."""
    with open_text(path) as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise InputError(
                    f"{path}, line {number}: it has over {MAX_LINE:,} characters. Write one "
                    "record on each line, and keep large images in files of their own."
                )
            yield line


def read_json(path: Path) -> dict[str, Any]:
    """Read one of our own JSON files."""
    data = read_bytes(path)
    try:
        return dict(json.loads(data))
    except (ValueError, TypeError):
        raise InputError(
            f"{path} is damaged. Restore it, or start again in a new folder."
        ) from None


# All that a bare word can be besides text, so `no`, `007`, `1:30` and dates stay as written.
_NOT_TEXT = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,99})",
    "float": r"(?=.*[.eE])[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Keys are text, and unique."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    problem = f"the key {key.value!r} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
                key.tag = self.DEFAULT_SCALAR_TAG
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    """It quotes whatever we, or a reader of YAML 1.1, would not take for text."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar(self.DEFAULT_SCALAR_TAG, data, "|" if "\n" in data else None)


_Dumper.add_representer(str, _Dumper.represent_str)
for _tag, _form in _NOT_TEXT.items():
    for _side in (_Loader, _Dumper):
        _side.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_form})$"), None)


def _check_extent(text: str) -> None:
    """Measure a document from its events, before anything is built from it."""
    values = 0
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            sizes[event.anchor] = MAX_YAML_VALUES  # An alias inside its own anchor never ends.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > MAX_YAML_DEPTH:
            raise InputError(f"it is nested over {MAX_YAML_DEPTH} deep. Flatten it.")
        if values > MAX_YAML_VALUES:
            raise InputError(
                f"it has over {MAX_YAML_VALUES:,} values, with aliases expanded. Shorten it."
            )


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a YAML file whose top level is a mapping."""
    if len(read_bytes(path, MAX_YAML_BYTES + 1)) > MAX_YAML_BYTES:
        raise InputError(f"{path} has over {MAX_YAML_BYTES:,} bytes of YAML. Shorten it.")
    text = read_text(path)
    try:
        _check_extent(text)
        data = yaml.load(text, _Loader)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (yaml.YAMLError, KeyError, AttributeError, ValueError) as error:  # As in `!!int x`.
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        problem = getattr(error, "problem", error)
        mend = "Replace its no-break spaces with plain ones" if ":\xa0" in text else "Correct it"
        raise InputError(f"{place}: this is not valid YAML ({problem}). {mend}.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path}: expected `key: value` lines at the top level.")
    return data


def yaml_text(data: object) -> str:
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=98
    )


@contextmanager
def writing_whole(path: Path) -> Iterator[BinaryIO]:
    """Write through a temporary name, so that a crash never leaves half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes | str) -> None:
    with writing_whole(path) as file:
        file.write(data.encode() if isinstance(data, str) else data)


def library_folder(name: str) -> Path:
    """A folder of shipped YAML: inside the installed package, or else in the checkout."""
    package = Path(__file__).parent.parent
    installed = package / "_library" / name
    return installed if installed.is_dir() else package.parent / name


def cache_folder() -> Path:
    return Path(os.environ.get("PROVISE_CACHE_DIR") or user_cache_path("provise")).expanduser()


def file_stem(name: str) -> str:
    """A name from a user's data as one safe file name, which no other name shares."""
    stem = re.sub(r"[^a-z0-9_-]+", "_", name.lower())[:_LONGEST_STEM]
    return stem if stem == name and name not in _DEVICES else f"{stem}~{digest(name)[:12]}"
