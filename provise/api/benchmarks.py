"""Making a package from a benchmark as it was published."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from provise.api.arguments import Data, FilePath, checked, name_or_path, optional_path
from provise.benchmarks import hub
from provise.benchmarks.cards import Card, load_card, shipped
from provise.benchmarks.importer.card_agent import ask_roles
from provise.benchmarks.importer.datasets import (
    is_saved_dataset,
    records_of,
    saved_records,
    write_raw,
)
from provise.benchmarks.importer.proposals import Inventory, as_card, propose
from provise.benchmarks.importer.raw import open_raw
from provise.benchmarks.importer.writer import CARD_FILE, Imported, require_new, write_import
from provise.core.errors import InputError
from provise.core.files import write_whole
from provise.core.progress import progress_bar
from provise.core.replies import Check, Reply
from provise.core.samples import Benchmark
from provise.core.schema import validated
from provise.core.text_files import read_text
from provise.core.yaml_files import yaml_text
from provise.engine.calls.caller import Caller
from provise.engine.calls.open_models import open_agent
from provise.models.base import Request
from provise.protocols.routes import route_tasks

IN_MEMORY = "dataset"  # The name of a benchmark that came with none.
EDIT_THE_CARD = "If the proposed card is at fault"


@checked
def import_(
    source: Data,
    *,
    out: FilePath | None = None,
    card: FilePath | None = None,
    agent: str | None = None,
    images: FilePath | None = None,
    skip_invalid: bool = False,
    allow_outside: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Convert a benchmark, from files or from memory, into a package.

    Args:
        source: A table, a folder, a zip file, a card's name or `hf:OWNER/NAME`; or a `Dataset`,
            a saved one, a data frame or a list of dicts.
        out: A new folder for the package. By default it is `packages/NAME`.
        card: A card's name or file, which says what each field is. By default one is recognised
            or proposed.
        agent: A language model that proposes the card.
        images: The folder that holds the table's images.
        skip_invalid: Skip invalid records, and list them in `invalid.json`.
        allow_outside: Let the benchmark use files outside its own folder.
        progress: Whether to show progress.

    Returns:
        A report, with the `package`'s path, its `tasks` and any `notes`.

    Example:
        ```python
        records = [{"image": photo, "question": "How many cups are there?", "answer": 3}]
        provise.import_(records, out="cups")["tasks"]
        ```
    """
    if card is not None and agent:
        raise InputError("--card and --agent cannot be used together.")
    given = None if card is None else load_card(name_or_path(card))
    if folder := optional_path(out):
        require_new(folder)
    beside = optional_path(images)
    with ExitStack() as stack:
        if isinstance(source, str | PathLike):
            path, name, given = _located(name_or_path(source), given)
            if is_saved_dataset(path):
                path, beside = stack.enter_context(_as_table(saved_records(path))), beside or path
        else:  # Its paths are the program's own, so they lead where they would lead it.
            path, name = stack.enter_context(_as_table(records_of(source))), IN_MEMORY
            beside, allow_outside = beside or Path(), True
        folder = folder or Path("packages", name)
        require_new(folder)
        scratch = next(place for place in folder.resolve().parents if place.is_dir())
        raw = stack.enter_context(open_raw(path, scratch, beside, allow_outside))
        chosen = given or (None if agent else raw.recognised())
        origin = "given" if given else "recognised" if chosen else "agent" if agent else "proposed"
        if chosen is None:
            inventory = Inventory.of(raw)
            roles = agent and ask_roles(partial(_ask, open_agent(agent)), inventory)
            draft = as_card(raw, inventory, roles) if roles else propose(raw, inventory)
            stack.enter_context(_left_to_edit(draft := draft | {"name": name}, folder, inventory))
            chosen = validated(Card, draft)
        with progress_bar("records", None, progress and sys.stderr.isatty()) as advance:
            done = write_import(raw, chosen, folder, skip_invalid, advance)
    return _report(done, chosen, origin, folder)


def _ask(agent: Caller, prompt: str, schema: dict[str, Any], check: Check) -> Reply:
    agent.connect(request := Request(prompt, wants="text", schema=schema))
    return agent.ask(request, None, check)


@contextmanager
def _as_table(records: Iterable[Any]) -> Iterator[Path]:
    with TemporaryDirectory(prefix="provise-records-") as folder:
        yield write_raw(records, Path(folder))


def _located(source: str | Path, card: Card | None) -> tuple[Path, str, Card | None]:
    """The data on disk, a name for it, and its card if that is known by now."""
    if (path := Path(source).expanduser()).exists():
        whole = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)
        return path, whole.name if path.is_dir() else whole.stem, card
    if isinstance(source, str):
        repository = source.removeprefix("hf:")
        if known := shipped(repository):
            card = card or known
            return hub.fetch(card if card.source.hub else known), card.name, card
        if repository != source:
            patterns = card.source.download if card else ()
            return hub.download(repository, patterns), repository.rpartition("/")[2], card
    raise InputError(
        f"{source} does not exist. Name a table, a folder, a zip file, a card (see `provise list "
        "benchmarks`), or a data set on the Hub as hf:OWNER/NAME."
    )


@contextmanager
def _left_to_edit(draft: dict[str, Any], folder: Path, inventory: Inventory) -> Iterator[None]:
    """If a proposed card does not work, save it where it overwrites nothing."""
    try:
        yield
    except InputError as error:
        text, stem = yaml_text(draft), folder.resolve()
        paths = (Path(f"{stem}.card{n or ''}.yaml") for n in count())
        path = next(path for path in paths if not path.exists() or read_text(path) == text)
        write_whole(path, text)
        raise InputError(
            f"{error}\nThe fields of {inventory.table} are: {', '.join(inventory.fields):.600}. "
            f"{EDIT_THE_CARD}, edit {path} and pass it as --card."
        ) from None


def _report(done: Imported, card: Card, origin: str, folder: Path) -> dict[str, Any]:
    tasks, notes = {}, list(done.notes)
    examples = Benchmark(name=card.name, samples=tuple(done.examples))
    for task, samples in examples.by_task().items():
        protocol = share = None
        try:
            part = examples.model_copy(update={"samples": tuple(samples)})
            routes = route_tasks(part, done.routes)
            protocol = ", ".join(part.protocol.name for part in routes[task].parts)
            shows = [routes[task].parts[i.place].protocol.spec.shows for i in routes[task].items]
            share = 100 * shows.count("state") / len(shows)
        except InputError as error:
            notes.append(str(error))
        tasks[task] = {"samples": done.tasks[task], "protocol": protocol, "state_share": share}
    return {
        "package": str(folder),
        "card": card.name,
        "card_origin": origin,
        "card_file": str(folder / CARD_FILE),
        "licence": card.source.licence,
        "files": done.files,
        "records": done.records,
        "samples": done.tasks.total(),
        "images": done.images,
        "skipped": dict(done.skipped),
        "invalid": done.invalid.counts(),
        "tasks": tasks,
        "quirks": [*card.differs, *card.quirks],
        "notes": notes,
    }
