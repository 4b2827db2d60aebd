"""Open an artifact in a clone of the authors' repository: `configs/protocols/BENCHMARK/`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, JsonValue, model_validator

from provise.core.errors import InputError, unknown, within
from provise.core.files import read_bytes
from provise.core.hashing import digest_bytes
from provise.core.json_records import json_document
from provise.core.schema import validated
from provise.core.text_files import read_text
from provise.core.yaml_files import read_yaml
from provise.paper.task import Task, merged

_MANIFEST = ".agentic_manifest.json"
_SPECS = "protocol_specs"


class _Part(BaseModel, defer_build=True):
    """Their files also hold records of how they were built, and null for what is unset."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class _Hash(_Part):
    schema_version: Literal["provise.protocol.v1"] = "provise.protocol.v1"
    config_sha256: str


class _Manifest(_Part):
    protocol_artifact: _Hash


class _Config(_Part):
    benchmark: str
    tasks: dict[str, Any]


class _Entry(_Part):
    protocol: str
    prompt: str = ""
    prompt_variant: str = ""
    input: dict[str, JsonValue] = {}
    metric: str | None = None
    metric_config: dict[str, JsonValue] = {}
    formal_evaluation: bool = True
    task_field: str | None = None
    task_value: JsonValue = None
    protocol_config: dict[str, JsonValue] = {}


class _Variant(_Part):
    template: str = ""
    config: dict[str, JsonValue] = {}


class _Operators(_Part):
    pipeline: dict[str, JsonValue] = {}


class _Spec(_Part):
    default_config: dict[str, JsonValue] = {}
    parser_ops: _Operators | None = None
    prompts: dict[str, _Variant] = {}


@dataclass(frozen=True)
class Artifact:
    """`problems` says why each task that is not among `tasks` cannot be opened."""

    tasks: dict[str, Task]
    problems: dict[str, str]


def find_artifact(path: Path) -> Path | None:
    """The artifact's YAML file, from that file, its folder or the folder above."""
    if path.is_file():
        manifest = path.with_suffix(_MANIFEST)
        return path if manifest.is_file() or path.parent.name == "configs" else None
    beside = [p.with_name(p.name.removesuffix(_MANIFEST) + ".yaml") for p in _manifests(path)]
    if not (files := beside or _configs(path)):
        _refuse_clone(path)
    if len(files) > 1:
        names = " and ".join(file.name for file in files)
        raise InputError(f"{path} holds {names}. Give --protocols one of those files.")
    return files[0] if files else None


def _manifests(folder: Path) -> list[Path]:
    return sorted(p for inner in ("", "configs/") for p in folder.glob(f"{inner}[!.]*{_MANIFEST}"))


def _configs(folder: Path) -> list[Path]:
    """Those of an artifact that has lost its manifest, and not those beside a user's protocols."""
    own = any(folder.glob("[!.]*.y*ml"))
    return [] if own else sorted(folder.glob("configs/[!.]*.yaml"))


def _refuse_clone(path: Path) -> None:
    for inner in ("configs/protocols/", "protocols/", ""):
        if found := sorted({p.parents[1] for p in path.glob(f"{inner}*/configs/*{_MANIFEST}")}):
            raise InputError(
                f"{path} holds the authors' protocols for {', '.join(p.name for p in found)}. "
                f"Name one, as in --protocols {found[-1]}."
            )


def open_artifact(file: Path) -> Artifact:
    sha256, data = _checked_hash(file), read_yaml(file)
    with within(file):
        config = validated(_Config, data)
    specs = file.resolve().parent.joinpath("../../..", _SPECS).resolve()
    tasks, problems = {}, {}
    for name, entry in config.tasks.items():
        try:
            fields = _fields(validated(_Entry, entry), specs)
            task = Task(artifact=config.benchmark, sha256=sha256, name=name, **fields)
            if task.reader == "label_code":
                task.labels()  # A package is loaded by them, so they are checked first.
            tasks[name] = task
        except InputError as error:
            problems[name] = str(error)
    return Artifact(tasks, problems)


def _checked_hash(file: Path) -> str:
    path = file.with_suffix(_MANIFEST)
    if not path.is_file():
        raise InputError(f"{path} is missing, so {file.name} cannot be checked. Restore it.")
    text, data = read_text(path), read_bytes(file)
    with within(path):
        frozen = validated(_Manifest, json_document(text)).protocol_artifact.config_sha256
    # Git on Windows changes the line ends as it checks a file out.
    if frozen not in (digest_bytes(data), digest_bytes(data.replace(b"\r\n", b"\n"))):
        raise InputError(
            f"{file} has changed since it was frozen: its SHA-256 hash is not the one in "
            f"{path.name}. Restore it, as with `git checkout`."
        )
    return frozen


def _fields(entry: _Entry, specs: Path) -> dict[str, Any]:
    path = next((p for p in specs.glob("*.yaml") if p.stem == entry.protocol), None)
    if not path and not entry.prompt:
        raise InputError(
            f"its prompt is in {specs / entry.protocol}.yaml, which is missing. Use the artifact "
            "in place, inside the authors' repository."
        )
    data = read_yaml(path) if path else {}
    with within(path):
        spec = validated(_Spec, data)
    variant = spec.prompts.get(entry.prompt_variant, _Variant())
    if not (template := (entry.prompt or variant.template).strip()):
        raise unknown("prompt_variant", entry.prompt_variant, spec.prompts)
    pipeline = spec.parser_ops and spec.parser_ops.pipeline
    graph = {"parser_pipeline": pipeline} if pipeline else {}
    settings = merged(
        spec.default_config, graph, variant.config, entry.input, entry.protocol_config
    )
    kept = entry.model_dump(include=set(Task.model_fields))
    return kept | {"reader": entry.protocol, "template": template, "settings": settings}
