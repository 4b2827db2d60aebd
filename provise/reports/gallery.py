"""The gallery's data: each sample once, and what every run made of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from provise.core.samples import Sample
from provise.core.workers import parallel_map
from provise.protocols.protocol import Protocol
from provise.reports.leaderboard import Leaderboard
from provise.reports.metric_notes import metric_notes
from provise.reports.parser_views import parser_views, replayable
from provise.reports.report_images import ReportImages
from provise.reports.reported_run import ReportedRun
from provise.reports.score_rows import OUTCOMES, WRONG
from provise.reports.shown_answers import findings, given_points, shown
from provise.reports.tool_extras import reported_tool
from provise.reports.true_state import true_state
from provise.reviews.audit import DIFFERENCES
from provise.reviews.reviewed_run import reply_file
from provise.store.records import Attempt, Result
from provise.vision.threads import opencv_on_one_thread

# Reading a drawing again costs about 50 ms. The unreadable ones gain the most, so they go first.
MOST_REPLAYS = 120
_REPLAY_ORDER = ("no_answer", "incorrect", "unscored", "correct")


@dataclass(frozen=True, eq=False)
class _ShownResult:
    run_number: int
    run: ReportedRun
    place: int  # Of its sample, among all the gallery's.
    sample: Sample
    result: Result

    @property
    def drawing(self) -> Path | None:
        return reply_file(self.run.folder, self.result.reply)

    @property
    def protocol_file(self) -> Path:
        return self.run.folder.protocol_file(self.run.record.part(self.result.task, self.result.id))


def gallery_data(boards: Sequence[Leaderboard], images: ReportImages) -> dict[str, Any]:
    runs = [run for board in boards for run in board.runs]
    samples, entries = _entries(runs)
    replays = _replays(entries)
    with opencv_on_one_thread():
        cards = parallel_map(lambda sample: _sample(sample, images), samples)
        results = parallel_map(lambda entry: _result(entry, replays.get(entry), images), entries)
    uses = Counter(card["id"] for card in cards)
    for card, sample in zip(cards, samples, strict=True):
        if uses[card["id"]] > 1:  # Two benchmarks may use one id, and a link must tell them apart.
            card["variant"] = sample.digest()[:8]
        (card["metric"],) = metric_notes([sample.target]).values()
    meanings = _share(cards, "metric")
    prompts = _share(results, "prompt")
    labels = [run.label for run in runs]
    listed = [
        {
            "label": run.label + (f" on {_data(board)}" if labels.count(run.label) > 1 else ""),
            "key": run.key,
            "role": run.role,
            "repeats": run.record.repeats,
            "levels": run.benchmark.levels,
        }
        for board in boards
        for run in board.runs
    ]
    texts: dict[str, Any] = {"prompts": prompts, "meanings": meanings, "differences": DIFFERENCES}
    texts |= {"outcomes": OUTCOMES, "wrong": list(WRONG), "subsets": _subsets(entries)}
    return {"runs": listed, "samples": cards, "results": results, **texts}


def _subsets(entries: Sequence[_ShownResult]) -> dict[str, Any]:
    """Each with the numbers of its results. Several runs may add to one."""
    subsets: dict[str, Any] = {
        key: {"words": subset.words, "beside": subset.beside, "results": []}
        for run in {entry.run for entry in entries}
        for key, subset in run.subsets.items()
    }
    for number, entry in enumerate(entries):
        for key, subset in entry.run.subsets.items():
            if (entry.result.id, entry.result.repeat) in subset.results:
                subsets[key]["results"].append(number)
    return dict(sorted(subsets.items()))


def _share(records: Sequence[dict[str, Any]], key: str) -> list[str]:
    """List the texts under this key once each, and leave each record its text's number."""
    numbers: dict[str, int] = {}
    for record in records:
        record[key] = numbers.setdefault(record[key], len(numbers))
    return list(numbers)


def _data(board: Leaderboard) -> str:
    return f"{board.record.benchmark} ({board.record.samples})"


def _entries(runs: Sequence[ReportedRun]) -> tuple[list[Sample], list[_ShownResult]]:
    places: dict[str, int] = {}
    samples, entries = list[Sample](), list[_ShownResult]()
    for number, run in enumerate(runs):
        own = {}
        for sample in run.benchmark.samples:
            place = places.setdefault(sample.digest(), len(places))
            if place == len(samples):
                samples.append(sample)
            own[sample.question.id] = place, sample
        entries += [_ShownResult(number, run, *own[result.id], result) for result in run.results]
    return samples, sorted(entries, key=lambda entry: (entry.place, entry.run_number))


def _replays(entries: Sequence[_ShownResult]) -> dict[_ShownResult, Protocol]:
    """The entries to read again, each with its protocol."""
    loaded, chosen = cache(replayable), dict[_ShownResult, Protocol]()
    for outcome in _REPLAY_ORDER:
        for entry in entries:
            if len(chosen) == MOST_REPLAYS:
                return chosen
            wanted = entry.result.outcome == outcome and entry.drawing and not entry.result.findings
            if wanted and (protocol := loaded(entry.protocol_file)):
                chosen[entry] = protocol
    return chosen


def _sample(sample: Sample, images: ReportImages) -> dict[str, Any]:
    question, truth = sample.question, sample.target.answer
    return {
        "id": question.id,
        "task": question.task,
        "question": question.text,
        "images": [
            {"file": images.copy(i.path), "size": [i.width, i.height], "label": i.label}
            for i in question.images
        ],
        "options": [
            {
                "label": option.label,
                "text": "" if option.text == option.label else option.text,
                "right": option.label == getattr(truth, "label", None),
                **({"file": images.copy(option.image.path)} if option.image else {}),
            }
            for option in question.options
        ],
        "truth": shown(truth and truth.plain(), question),
        "given": given_points(sample.metadata),
        **({"measured": True} if truth is None and question.kind == "score" else {}),
    }


def _labels(entry: _ShownResult) -> list[dict[str, Any]]:
    """Those of its audit that differ from the parser's reading, or were picked by hand."""
    audit, result = entry.run.audit or {}, entry.result
    copied = ("reviewer", "model_labelled", "blind", "kind", "label_outcome")
    return [
        {key: label[key] for key in copied}
        | {"picked": listed == "picked", "drawn": shown(label["drawn"], entry.sample.question)}
        for listed in ("disagreements", "picked")
        for label in audit.get(listed, ())
        if (label["id"], label["repeat"]) == (result.id, result.repeat)
    ]


def _rounds(entry: _ShownResult, images: ReportImages) -> list[dict[str, Any]]:
    """A system's drawings in order, each round with what its planner then decided."""
    result = entry.result
    decisions = {
        d.round: d.model_dump(include={"action", "words", "reasoning"}) for d in result.decisions
    }

    def described(attempt: Attempt) -> dict[str, Any]:
        copied = {"feedback", "text", "outcome", "reason", "failed_checks", "final"}
        drawing = reply_file(entry.run.folder, attempt.reply)
        return attempt.model_dump(include=copied) | {
            "read": shown(attempt.prediction, entry.sample.question),
            "drawing": drawing and images.copy(drawing),
        }

    return [
        {"attempts": list(map(described, attempts)), "decision": decisions.get(number)}
        for number, attempts in groupby(result.attempts, lambda attempt: attempt.round)
    ]


def _result(entry: _ShownResult, protocol: Protocol | None, images: ReportImages) -> dict[str, Any]:
    result, drawing = entry.result, entry.drawing
    views = parser_views(protocol, entry.sample, drawing, result) if protocol and drawing else []
    copied = {"outcome", "score", "reason", "stage", "text", "cost", "latency", "protocol"}
    copied |= {"metric", "details", "generation", "hints_from_truth", "repeat", "registered"}
    copied |= {"shows", "answered_by", "agreement"}
    said = ("model", "evidence", "confidence")
    fields = result.model_dump(mode="json", include=copied) | {
        "run": entry.run_number,
        "sample": entry.place,
        "read": shown(result.prediction, entry.sample.question),
        "views": [{"caption": caption, "file": images.add(image)} for caption, image in views],
        "findings": findings(reported_tool(entry.run.record.tool).explained(result.findings)),
        "labels": _labels(entry),
        "rounds": _rounds(entry, images),
        "verdicts": [{key: verdict.get(key) for key in said} for verdict in result.verdicts],
    }
    present = {key: value for key, value in fields.items() if value not in (None, [], {})}
    if drawing:
        present["drawing"] = file = images.copy(drawing)
        if file and (result.faithful is not None or result.places):
            present["size"] = images.size(file)
        if file and result.faithful is not None:
            present["state"] = true_state(entry.sample, result, images)
        if file and result.places:
            present["places"] = [
                {"label": label, **(shown(place, entry.sample.question) or {})}
                for label, place in result.places.items()
            ]
    return present | {"prompt": result.prompt}
