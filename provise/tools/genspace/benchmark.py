"""GenSpace as a benchmark: prompts of our own for its rules, and edits of the user's images."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice, permutations
from pathlib import Path
from random import Random
from typing import Annotated

from pydantic import Field, JsonValue, NonNegativeInt, PositiveInt

from provise.benchmarks.own_images import OwnImage, in_folder, in_table, is_table
from provise.benchmarks.sources import prompt_set
from provise.core.errors import InputError, within
from provise.core.hashing import stable_seed
from provise.core.samples import Benchmark, ImageFile, Question, Sample, Target
from provise.tools.genspace.geometry.task_types import EDIT, RULES, SUB_DOMAINS, Rule, class_of
from provise.vision.images import inspect_image

TASKS = (*SUB_DOMAINS, *(EDIT + name for name in SUB_DOMAINS))
# Each has a plain front. The small ones fit half a metre apart, and the large ones can differ in
# size by as much.
_SMALL = (
    *("cat", "duck", "rabbit", "hen", "teddy bear", "penguin", "fox", "toy robot", "owl"),
    *("squirrel", "tortoise", "toy car", "garden gnome", "alarm clock", "laptop"),
)
_LARGE = (
    *("dog", "sheep", "pig", "horse", "cow", "armchair", "bicycle", "motorcycle", "sofa"),
    *("deer", "bear", "car", "tractor", "zebra", "park bench"),
)
_POOLS = {"object_distance": _SMALL, "camera_distance": _SMALL, "object_size": _LARGE}
_Source = tuple[ImageFile, tuple[str, ...]]


def objects_in(entry: OwnImage) -> tuple[str, ...]:
    """From the column `objects`, or the image's text file: `<man> <cat>`, or `man, cat`."""
    listed = entry.cells.get("objects")
    if not isinstance(listed, list):
        text = entry.text("objects") or ("" if entry.home else entry.caption()) or ""
        try:
            listed = list(json.loads(text)) if text.startswith("[") else None
        except ValueError:
            raise InputError(f"{text!r:.80} is not a list. Write it as <man> <cat>.") from None
        listed = listed or re.findall(r"<([^<>]*)>", text) or re.split(r"[,;\n]", text)
    return tuple(filter(None, (" ".join(str(name).split()) for name in listed)))


def sample_of(
    name: str, task: str, text: str, hints: dict[str, JsonValue], original: ImageFile | None
) -> Sample:
    images = (original,) if original else ()
    question = Question(id=name, task=task, text=text, kind="score", images=images)
    target = Target(answer=None, metric="genspace_score")
    return Sample(question=question, target=target, metadata=hints)


def benchmark_of(samples: Sequence[Sample]) -> Benchmark:
    """A task's rules take turns, so that its first few samples stand for all of it."""
    turns: defaultdict[JsonValue, Iterator[int]] = defaultdict(count)

    def place(sample: Sample) -> tuple[int, int]:
        return TASKS.index(sample.question.task), next(turns[sample.metadata.get("rule")])

    return Benchmark(
        name="genspace",
        samples=tuple(sorted(samples, key=place)),
        levels={task: "editing" if task.startswith(EDIT) else "text-to-image" for task in TASKS},
        routes=dict.fromkeys(TASKS, "genspace_judge"),
        tool="genspace",
    )


def _sources(place: Path) -> list[_Source]:
    sources = []
    for entry in in_table(place) if is_table(place) else in_folder(place):
        with within(entry.place):
            if not (names := objects_in(entry)):
                raise InputError(
                    "its objects are not named. List them, as <dog> <chair>, in a .txt file of "
                    "the same name or in the column `objects`."
                )
            if not _singles(names):
                raise InputError(
                    "an edit could not say which object is meant. List one that appears only once."
                )
        sources.append((inspect_image(entry.path), names))
    if not sources:
        raise InputError(f"{place} holds no image. Name a folder or table of images to edit.")
    return sources


def _singles(names: Sequence[str]) -> list[str]:
    classes = [class_of(name) for name in names]
    return [name for name in names if classes.count(class_of(name)) == 1]


def _edits(rule: Rule, sources: Sequence[_Source], rng: Random) -> Iterator[_Source]:
    """Each source that suits the rule, with the objects to name. An inserted one is new to it."""
    wanted = rule.counts[0] if rule.reads_original else 1
    for image, names in rng.sample(sources, len(sources)):
        shown = _singles(names)[: max(rule.counts) if rule.reads_original else wanted]
        new = [name for name in (*_SMALL, *_LARGE) if name not in map(class_of, names)]
        if len(shown) >= wanted:
            yield image, (*shown, *rng.sample(new, max(0, rule.counts[0] - len(shown))))


def _inventions(rule: Rule, rng: Random) -> list[tuple[None, tuple[str, ...]]]:
    pool = _POOLS.get(rule.sub_domain, (*_SMALL, *_LARGE))
    candidates = [(n, n) for n in pool] if rule.alike else list(permutations(pool, rule.counts[0]))
    return [(None, names) for names in rng.sample(candidates, len(candidates))]


def _samples(rule: Rule, seed: int, sources: Sequence[_Source]) -> Iterator[Sample]:
    """No request comes twice: the cache would give one image, and it would count as two."""
    rng = Random(stable_seed(seed, rule.key))
    candidates = _edits(rule, sources, rng) if rule.editing else _inventions(rule, rng)
    for number, (source, names) in enumerate(candidates):
        name = f"{rule.key.replace('/', '-').lower()}-{number}"
        yield sample_of(name, rule.task, rule.instruction(names), rule.hints(names), source)


@prompt_set(version=1)
def genspace(
    *,
    per_task: Annotated[PositiveInt, Field(description="At most: no prompt is asked twice.")] = 20,
    seed: NonNegativeInt = 0,
    sources: Annotated[
        Path | None, Field(description="A folder or table of images to edit.")
    ] = None,
) -> Benchmark:
    """Spatial instructions over GenSpace's nine sub-domains, in our own words. Needs --judge or
    --perception; `sources` adds the editing half."""
    originals = _sources(sources.expanduser()) if sources else []
    samples: list[Sample] = []
    for task in TASKS:
        rules = [rule for rule in RULES.values() if rule.task == task]
        turns = zip(*(_samples(rule, seed, originals) for rule in rules), strict=False)
        samples += islice((sample for turn in turns for sample in turn), per_task)
    return benchmark_of(samples)
