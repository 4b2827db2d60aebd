"""YAML, in which a bare word stays a word."""

import re
from pathlib import Path
from typing import Any

import yaml

from provise.core.errors import InputError, within
from provise.core.files import read_bytes
from provise.core.schema import M, validated
from provise.core.text_files import read_text

MAX_YAML_BYTES = 1_000_000  # A frozen protocol has about 5,000.
MAX_YAML_DEPTH = 50
MAX_YAML_VALUES = 50_000  # With aliases expanded, so that a small file cannot become a huge one.


# All that a bare word can be besides text, so `no`, `007`, `1:30` and dates stay as written.
_NOT_TEXT = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,99})",
    "float": r"(?=.*[.eE])[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _Loader(yaml.CSafeLoader):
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
    for event in yaml.parse(text, _Loader):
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
        place = f"{path}, line {min(mark.line + 1, len(text.splitlines()))}" if mark else path
        problem = getattr(error, "problem", error)
        fix = "Replace its no-break spaces with plain ones" if ":\xa0" in text else "Correct it"
        raise InputError(f"{place}: this is not valid YAML ({problem}). {fix}.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path}: expected `key: value` lines at the top level.")
    return data


def read_yaml_as(model: type[M], path: Path) -> M:
    data = read_yaml(path)
    with within(path):
        return validated(model, data)


def yaml_text(data: object) -> str:
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=98
    )
