"""Grading drawings in memory, as a reward for training."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from multiprocessing.util import Finalize
from os import PathLike
from pathlib import Path
from typing import Any, overload

from PIL import Image

from provise.api.arguments import (
    AnyImage,
    Data,
    FilePath,
    Names,
    RouteChoices,
    checked,
    listed,
    optional_path,
    route_names,
)
from provise.api.opening import lasting_package
from provise.api.planning import own_protocols, plan_for
from provise.benchmarks.sources import open_benchmark
from provise.core.errors import InputError, unknown
from provise.core.replies import Reply
from provise.core.workers import keep_freed_memory
from provise.engine.grading import read_content, result_of, scored
from provise.protocols.item import Item
from provise.vision.images import decode, load
from provise.vision.in_memory import as_rgb
from provise.vision.threads import opencv_on_one_thread


@dataclass(frozen=True)
class _Source:
    """All that is needed to open the same questions in another process."""

    bench: str | Path
    tasks: tuple[str, ...]
    limit: int | None
    protocols: Path | None
    routes: tuple[tuple[str, str | tuple[str, ...]], ...]
    allow_outside: bool


class _Requests(Sequence[dict[str, Any]]):
    """Its images are decoded only when a request is looked at."""

    def __init__(self, items: Sequence[Item], owner: object) -> None:
        self._items, self._owner = items, owner  # The images last only as long as their owner.

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[dict[str, Any]]: ...
    def __getitem__(self, index: int | slice) -> dict[str, Any] | Sequence[dict[str, Any]]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        request = self._items[index].request(0)
        images = [Image.fromarray(decode(image.read())) for image in request.images]
        return {"id": request.id, "prompt": request.prompt, "images": images}


class Grader:
    """A benchmark's requests, and the means to grade a drawing for each. `grader` makes one.

    It is safe across threads. It can be pickled: the other process opens the same benchmark.
    """

    def __init__(self, source: _Source) -> None:
        keep_freed_memory()
        files = ExitStack()
        # Unlike weakref's, this also runs when a worker process ends, and never in a forked copy.
        Finalize(self, files.close, exitpriority=0)
        own = own_protocols(source.protocols, None)
        benchmark = files.enter_context(
            open_benchmark(
                source.bench, source.tasks, source.limit, source.allow_outside, own.reader
            )
        )
        plan = plan_for(benchmark, "image", None, dict(source.routes), own, None)
        if judged := plan.judged_tasks:
            raise InputError(
                f"a VLM reads the drawings of {' and '.join(judged)}, but a grader cannot call "
                "one. Choose another protocol with `routes`, or other `tasks`."
            )
        self._source, self._tasks = source, plan.tasks
        self._items = {name: item for name, item in plan.items.items() if not item.unusable}
        self._usable = list(self._items.values())
        self._digests = (benchmark.digest(), *(task.digest for task in plan.tasks.values()))

    @property
    def requests(self) -> Sequence[dict[str, Any]]:
        """Each sample's `id`, `prompt` and `images`, as PIL images. They hold no truth."""
        return _Requests(self._usable, self)

    @checked
    def grade(self, id: str, image: AnyImage) -> dict[str, Any]:
        """Read a drawing and score it, as a run would. Nothing is written.

        Args:
            id: The id of the request that it answers.
            image: A PIL image, an array, the bytes of a file, or a path.

        Returns:
            A result, as in `Run.results`. Train on its `reward`, from 0 to 1, which is 0 for a
            right answer with a false state. It is None only if the `outcome` is `unscored` or
            `error`.
        """
        if (item := self._items.get(id)) is None:
            raise InputError(f"{unknown('id', id, self._items)!s:.300}")
        drawn = (
            load(Path(image).expanduser()) if isinstance(image, str | PathLike) else as_rgb(image)
        )
        with opencv_on_one_thread():
            fields = scored(item, read_content(item, drawn, Reply(), None))
        task = self._tasks[item.sample.question.task].parts[item.place]
        return result_of(item, 0, task, fields).model_dump(mode="json")

    def __reduce__(self) -> tuple[Callable[..., "Grader"], tuple[object, ...]]:
        return _reopened, (self._source, self._digests)


@lru_cache(maxsize=2)  # A pool sends the grader again with every job.
def _reopened(source: _Source, digests: tuple[str, ...]) -> Grader:
    reopened = Grader(source)
    if reopened._digests != digests:
        raise InputError(
            f"{source.bench} or its protocols have changed since this grader was pickled. Make a "
            "new one with provise.grader()."
        )
    return reopened


def _whole(name: str) -> str:
    """Another process may have another working folder."""
    return str(Path(name).resolve()) if Path(name).is_file() else name


@checked
def grader(
    bench: Data,
    *,
    tasks: Names = (),
    limit: int | None = None,
    protocols: FilePath | None = None,
    routes: RouteChoices | None = None,
    allow_outside: bool = False,
) -> Grader:
    """Open a benchmark to grade drawings in memory, with no run folder.

    Args:
        bench: A package's path, a name such as `synth`, a `Dataset` or a list of dicts.
        tasks: Only these tasks.
        limit: The most samples to take from each task.
        protocols: A folder of your own protocols, or an artifact of the paper's authors.
        routes: Maps a task or a group to a protocol, or to a list to try in order.
        allow_outside: Let the benchmark use files outside its own folder.

    Returns:
        The grader. It leaves out, with a warning, a sample whose source its protocol cannot use.

    Example:
        ```python
        grader = provise.grader("synth", tasks="counting", limit=2)
        for request in grader.requests:
            reward = grader.grade(request["id"], request["images"][0])["reward"]
        ```
    """
    folder = optional_path(protocols)
    chosen = tuple(
        (task, _whole(route) if isinstance(route, str) else tuple(map(_whole, route)))
        for task, route in route_names(routes).items()
    )
    place = lasting_package(bench)
    source = _Source(
        place, tuple(listed(tasks)), limit, folder and folder.resolve(), chosen, allow_outside
    )
    return Grader(source)
