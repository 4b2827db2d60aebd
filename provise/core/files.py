"""The one reader for text and YAML files, and writes that are whole or absent."""

import codecs
import io
import json
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import yaml
from platformdirs import user_cache_path

from provise.core.errors import InputError, within
from provise.core.hashing import digest

MAX_LINE = 64_000_000  # Characters in a line or record: room for several photos in base64.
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
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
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


def _encoding(start: bytes) -> str:
    for mark, name in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return name
    # With no mark, UTF-16 still shows in the zero half of its first character.
    return {0: "utf-16-be", 1: "utf-16-le"}.get(start[:2].find(0), "utf-8")


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """UTF-8 or UTF-16, with any line ends. Other encodings cannot be told apart, so are refused."""
    encoding = _encoding(read_bytes(path, 4))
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
    text = read_text(path)
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError):
        raise InputError(
            f"{path} is damaged. Restore it, or start again in a new folder."
        ) from None


class _Loader(yaml.SafeLoader):
    """YAML without version 1.1's traps: `no`, `007`, `1:30` and dates stay text, `1e-3` is a
    number, and keys are unique.
    """

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.tag != "tag:yaml.org,2002:merge":
                if key.value in seen:
                    problem = f"the key {key.value!r} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


def _boolean_or_text(loader: _Loader, node: yaml.ScalarNode) -> bool | str:
    return {"true": True, "false": False}.get(node.value.lower(), str(node.value))


def _number_or_text(loader: _Loader, node: yaml.ScalarNode) -> float | str:
    text = str(node.value)
    if re.fullmatch(r"[-+]?(0|[1-9]\d{0,99})", text):
        return int(text)
    return float(text) if _DECIMAL.match(text) else text


_DECIMAL = re.compile(r"(?=.*[.eE])[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$")
_Loader.add_implicit_resolver("tag:yaml.org,2002:float", _DECIMAL, list("-+.0123456789"))
for _tag in ("bool", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _boolean_or_text)
for _tag in ("int", "float"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _number_or_text)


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
        with within(path):
            _check_extent(text)
        data = yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        problem = getattr(error, "problem", error)
        raise InputError(f"{place}: this is not valid YAML ({problem}). Correct it.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path}: expected `key: value` lines at the top level.")
    return data


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _text_in_blocks(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


# So that text such as `1e3` is quoted, and read back as text.
_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", _DECIMAL, list("-+.0123456789"))
_Dumper.add_representer(str, _text_in_blocks)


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
