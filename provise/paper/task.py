"""One task of an artifact, with all that its files say of it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, JsonValue

from provise.core.errors import InputError
from provise.core.hashing import digest
from provise.core.schema import Record
from provise.core.yaml_files import read_yaml

Reading = Literal["paper", "ours"]
JUDGED = "agentic_vlm_protocol"
TABLE = Path(__file__).with_name("published.yaml")
_NAMED_LABELS = {"true_false": ("true", "false"), "from_choices": None}


class Task(Record):
    """A frozen protocol keeps this as `paper`, so that its run can be read the other way."""

    format: Literal["provise.paper.v1"] = "provise.paper.v1"
    reading: Reading = "paper"
    artifact: str = Field(description="The benchmark that the artifact names.")
    sha256: str = Field(description="Of the artifact's YAML file.")
    name: str
    reader: str
    template: str
    settings: dict[str, Any]
    metric: str | None = None
    metric_config: dict[str, JsonValue] = Field(default_factory=dict)
    formal_evaluation: bool = True
    task_field: str | None = None
    task_value: JsonValue = None

    def digest(self) -> str:
        """Covers how it is asked, read and scored. The artifact's hash misses its shared specs."""
        rules = [self.reader, self.template, self.settings, self.metric, self.metric_config]
        return digest(rules)[:16]

    @property
    def is_edited(self) -> bool:
        """Whether it bears the name of a published artifact, and has other rules."""
        table = read_yaml(TABLE)
        paper = {"spatialgen_bench": [task["rules"] for task in table["tasks"].values()]}
        published = (paper | table["other_rules"]).get(self.artifact)
        return published is not None and self.digest() not in published

    def given(self, *names: str, **renamed: str) -> dict[str, Any]:
        """Those of these settings that it has, as a component's parameters."""
        wanted = {name: name for name in names} | renamed
        return {ours: self.settings[its] for ours, its in wanted.items() if its in self.settings}

    def labels(self) -> tuple[str, ...] | None:
        """What its zones stand for; None where that is each question's choices."""
        given = self.settings.get("labels", "A-D")
        if isinstance(given, list) and given:
            return tuple(
                str(each).lower() if isinstance(each, bool) else str(each) for each in given
            )
        if isinstance(given, str) and given in _NAMED_LABELS:
            return _NAMED_LABELS[given]
        if isinstance(given, str) and len(given) == 3 and "A" == given[0] < given[2] <= "Z":
            return tuple(map(chr, range(ord("A"), ord(given[2]) + 1)))
        raise InputError(
            f"`labels` is {given!r:.80}. Give a list, a range such as A-D, true_false or "
            "from_choices."
        )


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win, at every depth."""
    whole: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            nested = isinstance(value, dict) and isinstance(whole.get(key), dict)
            whole[key] = merged(whole[key], value) if nested else value
    return whole
