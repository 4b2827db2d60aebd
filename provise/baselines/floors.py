"""What a model that understands nothing would score on each task.

Floors need the targets, so they are worked out after a run, far from any prompt or parser.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import TypeVar

import numpy as np

from provise.baselines.guesses import every_answer, random_answer
from provise.baselines.word_guesses import word_guesses
from provise.core.answers import PLACE_KINDS, Answer, Box, Choice, Mask, Points, Polyline
from provise.core.samples import Benchmark, ImageFile, Question, Sample
from provise.core.workers import parallel_map
from provise.language.equal_options import alike_in
from provise.metrics.base import needs_truth, score_sample
from provise.vision.arrays import Array
from provise.vision.images import load
from provise.vision.likeness import layout, likeness

FLOORS = {
    "chance": "a random answer",
    "constant": "the best answer that ignores the image",
    "words": "a guess from the words of the question and its options",
    "grid": "a fixed grid of points",
    "nearest_view": "the candidate most like the source",
    "still_path": "a path that never leaves its start",
}
# These bound the work, which a run waits for. A task with more kinds of case is sampled.
_MOST_CASES = 200
_MOST_COSTLY_CASES = 40  # For places and views. No task of SpatialGen-Bench is larger.
_MOST_WORDED = 2000
_MOST_CONSTANTS = 16
_DRAWS = 160
_GRID = 64  # True masks are scored at this size.
_POINT_GRID = Points(points=((np.indices((9, 6)).T.reshape(-1, 2) + 0.5) / (9, 6)).tolist())

log = logging.getLogger(__name__)
T = TypeVar("T")
Cases = Sequence[tuple[Sample, int]]  # A sample, and how many it stands for.
Strategy = Callable[[Sample], Answer]


def task_floors(benchmark: Benchmark) -> dict[str, dict[str, float]]:
    """For each task, each floor that applies to it, in 0–100."""
    floors: dict[str, dict[str, float]] = {}
    for task, samples in benchmark.by_task().items():
        try:
            floors[task] = _floors([s for s in samples if needs_truth(s.target.metric)])
        except Exception as error:  # A plug-in's metric may balk at a guess; the run still stands.
            log.warning("Task %r has no floor: %s", task, error)
    return floors


def _floors(samples: Sequence[Sample]) -> dict[str, float]:
    """In a task of several kinds of answer, a kind that a floor does not fit is guessed."""
    kinds = Counter(sample.question.kind for sample in samples)
    found = {kind: _of_one_kind([s for s in samples if s.question.kind == kind]) for kind in kinds}
    return {
        name: 100 * fmean([own.get(name, own["chance"]) for own in found.values()], kinds.values())
        for name in FLOORS
        if any(name in own for own in found.values())
    }


def _of_one_kind(samples: Sequence[Sample]) -> dict[str, float]:
    kind, cases = samples[0].question.kind, _cases(samples)
    constants = [_mean(cases, _always(answer)) for answer in _constants(cases)]
    floors = {"chance": _chance(cases)}
    if kind == "choice":
        constants.append(_commonest_words(samples))
    if kind == "points":
        floors["grid"] = _mean(cases, _always(_POINT_GRID))
    if kind not in PLACE_KINDS and (fits := word_guesses(worded := _some(samples, _MOST_WORDED))):
        floors["words"] = max(fmean(map(_points, guesses, worded)) for guesses in fits)
    if all(_asks_for_view(sample.question) for sample in samples):
        views = [(sample, 1) for sample in _some(samples, _MOST_COSTLY_CASES)]
        nearest = parallel_map(lambda case: _mean([case], _nearest_view), views)
        floors["nearest_view"] = fmean(nearest)
    if kind == "polyline" and all(sample.metadata.get("start_point") for sample in samples):
        floors["still_path"] = _mean(cases, _from_start(np.zeros(2)))
        constants.append(_mean(cases, _from_start(_usual_move(cases))))
    return floors | {"constant": max(constants)}


def _some(items: Sequence[T], most: int) -> Sequence[T]:
    if len(items) <= most:
        return items
    # At random, since a fixed stride would keep in step with answers that are dealt in turn.
    return [items[i] for i in np.random.default_rng(0).choice(len(items), most, replace=False)]


def _cases(samples: Sequence[Sample]) -> Cases:
    if samples[0].question.kind in PLACE_KINDS:
        return [(_coarse(sample), 1) for sample in _some(samples, _MOST_COSTLY_CASES)]
    alike: dict[object, list[Sample]] = {}
    for sample in samples:
        target, labels = sample.target, [option.label for option in sample.question.options]
        labels += alike_in(sample).values()
        key = (target.answer, target.metric, str(target.settings), *labels)
        alike.setdefault(key, []).append(sample)
    if len(alike) > _MOST_CASES:
        return [(sample, 1) for sample in _some(samples, _MOST_CASES)]
    return [(members[0], len(members)) for members in alike.values()]


def _on_grid(truth: Mask | Box) -> np.ndarray:
    centres = (np.arange(_GRID) + 0.5) / _GRID
    if isinstance(truth, Box):
        rows = (truth.y1 <= centres) & (centres <= truth.y2)
        return np.outer(rows, (truth.x1 <= centres) & (centres <= truth.x2))
    places = np.ix_(*((centres * side).astype(int) for side in (truth.height, truth.width)))
    return np.asarray(truth.pixels()[places])


def _coarse(sample: Sample) -> Sample:
    if not isinstance(truth := sample.target.answer, Mask):
        return sample
    target = sample.target.model_copy(update={"answer": Mask.of(_on_grid(truth))})
    return sample.model_copy(update={"target": target})


def _points(answer: Answer, sample: Sample) -> float:
    verdict = score_sample(answer, sample)
    return verdict.score if verdict else 0.0


def _mean(cases: Cases, strategy: Strategy) -> float:
    return fmean([_points(strategy(s), s) for s, _ in cases], [weight for _, weight in cases])


def _always(answer: Answer) -> Strategy:
    return lambda sample: answer


def _chance(cases: Cases) -> float:
    rng, draws = np.random.default_rng(0), -(-_DRAWS // len(cases))
    scores = []
    for sample, _ in cases:
        unitless = getattr(sample.target.answer, "unit", None) is None
        answers = every_answer(sample.question) or [
            random_answer(sample.asked(["start_point"]), rng, unitless=unitless)
            for _ in range(draws)
        ]
        scores.append(fmean(_points(answer, sample) for answer in answers))
    return fmean(scores, [weight for _, weight in cases])


def _constants(cases: Cases) -> Iterator[Answer]:
    """Answers that might be the best one to give every time."""
    kind, truths = cases[0][0].question.kind, Counter[Answer]()
    for sample, weight in cases:
        assert sample.target.answer is not None
        truths[sample.target.answer] += weight
    regions = [_on_grid(truth) for truth in truths.elements() if isinstance(truth, Mask | Box)]
    if regions and kind != "box":
        heat = np.mean(regions, axis=0)
        y, x = (np.array(np.unravel_index(heat.argmax(), heat.shape)) + 0.5) / _GRID
        if kind == "points":
            yield Points(points=((x, y),))
        else:
            yield from (Mask.of(heat >= share * heat.max()) for share in (1, 0.5, 0.25))
    elif kind == "polyline":
        ends = [(t.points[0], t.points[-1]) for t in truths.elements() if isinstance(t, Polyline)]
        yield Polyline(points=np.median(ends, axis=0).tolist())
    else:
        yield from (answer for answer, _ in truths.most_common(_MOST_CONSTANTS))


def _commonest_words(samples: Sequence[Sample]) -> float:
    """The score for always picking the same words, such as "yes", wherever they are listed."""
    right = Counter(
        option.text.casefold()
        for sample in samples
        for option in sample.question.options
        if option.label == getattr(sample.target.answer, "label", None)
    )
    return max(right.values(), default=0) / len(samples)


def _asks_for_view(question: Question) -> bool:
    return bool(question.images and question.options) and all(o.image for o in question.options)


def _nearest_view(sample: Sample) -> Answer:
    def seen(image: ImageFile) -> list[Array]:
        return layout(load(image.path))

    source = seen(sample.question.images[0])
    like = {o.label: likeness(source, seen(o.image)) for o in sample.question.options if o.image}
    return Choice(label=max(like, key=like.__getitem__))


def _usual_move(cases: Cases) -> np.ndarray:
    paths = [s.target.answer.points for s, _ in cases if isinstance(s.target.answer, Polyline)]
    return np.asarray(np.median([np.subtract(path[-1], path[0]) for path in paths], axis=0))


def _from_start(move: np.ndarray) -> Strategy:
    def path(sample: Sample) -> Answer:
        start = np.array(sample.metadata["start_point"], float)
        return Polyline(points=np.array([start, (start + move).clip(0, 1)]).tolist())

    return path
