"""Split a run among machines that share nothing, and join the parts."""

import filecmp
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from provise.core.errors import InputError
from provise.core.files import read_bytes, write_whole
from provise.core.hashing import stable_seed
from provise.core.samples import Benchmark, Sample
from provise.core.yaml_files import read_yaml
from provise.engine.plan import Plan
from provise.engine.run.execution import ExtraFigures, conclude
from provise.store.records import RunRecord, Shard
from provise.store.run_folder import RunFolder


def take_shard(plan: Plan, text: str) -> Plan:
    """`I/N`. I may count from 0 or from 1, as job arrays do: 0/N and N/N are the same shard."""
    numbers = re.fullmatch(r"(\d+)/([1-9]\d*)", text.strip())
    if not numbers or int(numbers[1]) > int(numbers[2]):
        raise InputError(f"--shard {text} is not I/N with I at most N. Write it as 2/8.")
    count = int(numbers[2])
    index, ids = int(numbers[1]) % count or count, list(plan.items)
    positions = tuple(n for n, name in enumerate(ids) if stable_seed(name) % count + 1 == index)
    shard = Shard(
        index=index,
        count=count,
        whole_digest=plan.benchmark.digest(),
        whole_protocols={name: task.digest for name, task in plan.tasks.items()},
        official=plan.benchmark.official,
        positions=positions,
    )
    return replace(plan.only([ids[position] for position in positions]), shard=shard)


def _whole_record(records: Sequence[RunRecord], paths: Sequence[Path]) -> RunRecord:
    """Raises `InputError` unless these are all the shards of one run, once each."""
    shards: dict[int, Path] = {}
    first = records[0]
    for path, record in zip(paths, records, strict=True):
        if record.shard is None or first.shard is None:
            raise InputError(f"{path} was not run with --shard, so it cannot be merged.")
        same = {
            "model": (record.model, record.answer) == (first.model, first.answer),
            "data": record.shard.whole_digest == first.shard.whole_digest,
            "protocols or judge": record.shard.whole_protocols == first.shard.whole_protocols,
            "repeats": record.repeats == first.repeats,
            "rounds, vote or planner": record.system == first.system,
            "number of shards": record.shard.count == first.shard.count,
        }
        if differing := [what for what, alike in same.items() if not alike]:
            raise InputError(f"{path} and {paths[0]} differ in {' and '.join(differing)}.")
        if record.shard.index in shards:
            raise InputError(f"{shards[record.shard.index]} and {path} are the same shard.")
        shards[record.shard.index] = path
    assert first.shard is not None
    count = first.shard.count
    if missing := [f"{n}/{count}" for n in range(1, count + 1) if n not in shards]:
        alias = f" (shard {count}/{count} is also 0/{count})" if count not in shards else ""
        raise InputError(f"missing: shard {', '.join(missing)}{alias}. Run each, and name it too.")
    tasks = {name: task for record in records for name, task in record.tasks.items()}
    update = {
        "shard": None,
        "name": next(filter(None, (record.name for record in records)), None),
        "data_digest": first.shard.whole_digest,
        "official": first.shard.official,
        "samples": sum(record.samples for record in records),
        "judge": next(filter(None, (record.judge for record in records)), None),
        "tasks": {name: tasks[name] for name in first.shard.whole_protocols},
        "places": dict(sorted(place for record in records for place in record.places.items())),
    }
    return first.model_copy(update=update)


def merge(paths: Sequence[Path], out: Path, extra_figures: ExtraFigures) -> Path:
    """The result is the folder that one process would have written."""
    if not paths:
        raise InputError("name the run folder of every shard.")
    if out.resolve() in [path.resolve() for path in paths]:
        raise InputError("--out is one of the shards. Name a new folder.")
    parts = [RunFolder(path) for path in paths]
    records = [part.record() for part in parts]
    record = _whole_record(records, paths)
    samples: dict[int, Sample] = {}
    lines: dict[tuple[str, int], bytes] = {}
    for part, each in zip(parts, records, strict=True):
        part.summary()  # Refuses a shard that did not end.
        assert each.shard is not None
        samples |= dict(zip(each.shard.positions, part.benchmark().samples, strict=True))
        lines |= {(r.id, r.repeat): r.line() for r in part.results()}
    ordered = tuple(samples[position] for position in sorted(samples))
    benchmark = Benchmark(name=record.benchmark, samples=ordered)
    keys = [(sample.question.id, n) for sample in ordered for n in range(record.repeats)]
    if benchmark.digest() != record.data_digest or lines.keys() != set(keys):
        raise InputError("a shard's samples or results have been changed. Run its command again.")
    protocols = {
        method.file: read_yaml(part.protocol_file(method))
        for part, each in zip(parts, records, strict=True)
        for task in each.tasks.values()
        for method in task.parts
    }
    whole = RunFolder(out)
    with whole.claim(record):
        _copy_replies(parts, out)
        whole.write_inputs(ordered, protocols)
        noted = {charge.id for charge in whole.charges()}
        for charge in (charge for part in parts for charge in part.charges()):
            if charge.id not in noted:
                whole.note_charge(charge)
        conclude(whole, record, benchmark, (lines[key] for key in keys), extra_figures)
    return out


def _copy_replies(parts: Sequence[RunFolder], out: Path) -> None:
    copies = {  # Shards may hold the same verdict.
        out / file.relative_to(part.path): file
        for part in parts
        for store in (part.replies, part.verdicts)
        for file in store.folder.rglob("[!.]*")
        if file.is_file()
    }
    for copy, file in copies.items():
        if copy.exists() and not filecmp.cmp(file, copy, shallow=False):
            raise InputError(f"{out} holds a run with other replies. Name a new folder.")
    for copy, file in copies.items():
        write_whole(copy, read_bytes(file))
