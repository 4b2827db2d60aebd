"""The paper's table, and whether a run was made as its rows were."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from provise.core.errors import InputError
from provise.core.samples import Sample
from provise.core.schema import Record, validated
from provise.core.yaml_files import read_yaml
from provise.models.folder import SENT_PROMPT
from provise.paper.protocols import translated
from provise.paper.task import TABLE, Task
from provise.protocols.schema import ProtocolSpec
from provise.store.records import Result, RunRecord
from provise.store.run_folder import RunFolder, reply_name


class _PublishedTask(Record):
    samples: int
    rules: str


class Published(Record):
    """Each of `rows` is a name, a kind, and a score for each of `columns`. The best is first."""

    benchmark: str
    source: str
    judge: str
    tasks: dict[str, _PublishedTask]
    other_rules: dict[str, tuple[str, ...]]
    differences: tuple[str, ...]
    columns: tuple[str, ...]
    rows: tuple[tuple[str, str, tuple[float, ...]], ...]


def published_for(benchmark: str) -> Published | None:
    table = validated(Published, read_yaml(TABLE))
    return table if re.sub(r"[\W_]", "", benchmark.lower()) == table.benchmark else None


def obstacles(
    table: Published, folder: RunFolder, samples: Sequence[Sample], results: Sequence[Result]
) -> list[str]:
    """Why a run may not be ranked among the table's rows. Nothing, if it may."""
    record = folder.record()
    if record.answer == "text":
        return ["its answers are in text, and were asked for in our words"]
    found = list(_other_procedure(table, record, samples, results))
    tasks: dict[str, list[str]] = {}
    for name in record.tasks:
        own = [sample for sample in samples if sample.question.task == name]
        if why := _other_protocol(table, folder, record, own, results):
            tasks.setdefault(why, []).append(name)
    for why, names in tasks.items():
        found.append(why if len(names) == len(record.tasks) else f"{why} ({', '.join(names)})")
    return found


def _other_procedure(
    table: Published, record: RunRecord, samples: Sequence[Sample], results: Sequence[Result]
) -> Iterator[str]:
    sizes = {name: task.samples for name, task in table.tasks.items()}
    if Counter(sample.question.task for sample in samples) != sizes:
        yield f"its samples are not the paper's {sum(sizes.values())}, task for task"
    if record.system:
        yield f"it was given more than one attempt ({record.system.label})"
    if missing := sum(result.outcome in ("error", "unscored") for result in results):
        yield f"{missing} of its {len(results)} results have no score"


def _other_protocol(
    table: Published,
    folder: RunFolder,
    record: RunRecord,
    samples: Sequence[Sample],
    results: Iterable[Result],
) -> str | None:
    name = samples[0].question.task
    asked = record.tasks[name]
    if asked.route or not asked.reading:
        return "its scores are from other prompts"
    if asked.reading != "paper":
        return "it was read by our parsers"
    try:
        spec = validated(ProtocolSpec, read_yaml(folder.protocol_file(asked)))
        task = validated(Task, spec.paper)
        theirs = translated(task, samples)
    except InputError:
        return "its frozen protocols cannot be checked"
    known = name in table.tasks and task.digest() == table.tasks[name].rules
    if not known or theirs.spec.parser != spec.parser:
        return "its protocols are not those that the authors published for this benchmark"
    prompts = {s.question.id: theirs.prompt.render(s.asked(theirs.spec.hints)) for s in samples}
    if any(each.prompt.strip() != prompts[each.id] for each in results if each.task == name):
        return "its drawings were made for other prompts"
    return None


def remaining_differences(
    table: Published, folder: RunFolder, results: Sequence[Result]
) -> Iterator[str]:
    """What sets one ranked run apart from the table's rows, beyond what sets all of ours apart."""
    record = folder.record()
    if record.judge and (judged := [name for name, t in record.tasks.items() if t.judge]):
        yield (
            f"The judge of {' and '.join(judged)} was {record.judge.spec}, instructed in our "
            f"wording of the authors' rule. Their artifact names {table.judge}."
        )
    if record.repeats > 1:
        yield f"Its scores are means over {record.repeats} drawings of each sample."
    if record.model.spec.startswith("folder:"):
        replies = (folder.replies.get(reply_name(each.id, each.repeat)) for each in results)
        if not all(reply and SENT_PROMPT in reply.details for reply in replies):
            yield "Its drawings were made elsewhere, with no record of the prompts that were sent."
