"""The one reader for text and YAML files, and writes that are whole or absent."""

import codecs
import json
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import yaml

from provise.core.errors import InputError
from provise.core.hashing import digest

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
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path} does not exist. Restore the file or correct its path.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{path} cannot be read ({reason}). Name a readable file.") from None


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 with a byte-order mark, with any line ends."""
    data = read_bytes(path)
    encoding = next((name for bom, name in _BYTE_ORDER_MARKS.items() if data.startswith(bom)), None)
    try:
        return re.sub(r"\r\n?", "\n", data.decode(encoding or "utf-8"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None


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
    """YAML without the traps of version 1.1: `no` and dates stay text, and keys are unique."""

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


_Loader.add_constructor("tag:yaml.org,2002:bool", _boolean_or_text)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _boolean_or_text)


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a YAML file whose top level is a mapping."""
    try:
        data = yaml.load(read_text(path), _Loader)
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


def file_stem(name: str) -> str:
    """A name from a user's data as one safe file name, which no other name shares."""
    stem = re.sub(r"[^a-z0-9_-]+", "_", name.lower())[:_LONGEST_STEM]
    return stem if stem == name and name not in _DEVICES else f"{stem}~{digest(name)[:12]}"
