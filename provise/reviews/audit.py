"""How often the parser agrees with people, and what the score would be by their reading."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

from provise.core.errors import InputError
from provise.engine.summary import scored_tasks
from provise.reviews.compared_labels import ComparedLabel, compared_labels
from provise.reviews.corrected_scores import CorrectedScores, Labelled
from provise.reviews.reviewed_run import ReviewedRun
from provise.stats import categories
from provise.stats.corrected import surprise
from provise.stats.grouped import equally
from provise.store.labels import is_model, label_files

FORMAT = "provise.audit.v1"
DIFFERENCES = {
    "missed": "the parser found no answer, and the reviewer saw one",
    "invented": "the parser read an answer, and the reviewer saw none",
    "misread": "they read different answers",
    "rejected": "the reviewer rejected the parser's overlay",
}
_NOT_BY_CHANCE = 1e-4  # A random sample is all but never taken for one that was picked.
Key = TypeVar("Key", bound=Hashable)


def picked_labels(path: Path) -> tuple[list[dict[str, Any]], int]:
    """Of the labels in a run's folder: those that were picked by hand, and the number of others."""
    findings = compared_labels(ReviewedRun(path), label_files(path), [])
    picked = [_listed(finding) for finding in findings if finding.label.picked]
    return picked, len(findings) - len(picked)


def audit(path: Path, files: Sequence[Path]) -> dict[str, Any]:
    """By the labels in `files`, or else by those in the run folder."""
    run, warnings = ReviewedRun(path), list[str]()
    findings = compared_labels(run, files or label_files(path), warnings)
    if not findings:
        place = " or ".join(map(str, files or [path]))
        cause = " ".join(warnings) or "Label some with `provise review`, or give --labels FILE."
        raise InputError(f"there are no labels to use in {place}. {cause}")
    sampled = [finding for finding in findings if not finding.label.picked]
    labelled = {
        drawing: [each for each in own if not each.label.by_model] or own  # People come first.
        for drawing, own in _grouped(sampled, lambda finding: finding.drawing).items()
    }
    used = [finding for own in labelled.values() for finding in own]
    by_task = _grouped(used, lambda finding: finding.drawing.result.task)
    at_random = not files or _looks_random(run, labelled)
    scores = CorrectedScores(run, labelled if at_random else {})
    warnings += _warnings(run, by_task.keys(), at_random)
    differences = Counter(finding.difference for finding in used)
    return {
        "format": FORMAT,
        "run": str(path),
        **{key: run.summary[key] for key in ("model", "control", "overall")},
        "overall_interval": run.summary.get("overall_interval"),
        **_agreement(used),
        **scores.of(equally(scored_tasks(run.record)), "corrected_overall"),
        "model_labelled": sum(own[0].label.by_model for own in labelled.values()),
        "not_blind": sum(not all(each.label.blind for each in own) for own in labelled.values()),
        "tasks": {
            name: {
                **_agreement(by_task.get(name, [])),
                "score": task["score"],
                **scores.of({name: 1}, "corrected_score"),
            }
            for name, task in run.summary["tasks"].items()
        },
        "kinds": {kind: differences[kind] for kind in DIFFERENCES},
        **_reviewers(sampled),
        "disagreements": [_listed(finding) for finding in used if finding.difference],
        "picked": [_listed(finding) for finding in findings if finding.label.picked],
        "warnings": warnings,
    }


def _grouped(
    findings: Iterable[ComparedLabel], key: Callable[[ComparedLabel], Key]
) -> dict[Key, list[ComparedLabel]]:
    groups: dict[Key, list[ComparedLabel]] = {}
    for finding in findings:
        groups.setdefault(key(finding), []).append(finding)
    return groups


def _share(hits: float, n: int) -> dict[str, Any]:
    return {"n": n, **categories.percent("agreement", hits, n)}


def _agreement(findings: Sequence[ComparedLabel]) -> dict[str, Any]:
    """A drawing counts once, however many people labelled it."""
    drawings = _grouped(findings, lambda finding: finding.drawing).values()
    return _share(sum(fmean(not f.difference for f in own) for own in drawings), len(drawings))


def _reviewers(findings: Sequence[ComparedLabel]) -> dict[str, Any]:
    reviewers = dict(sorted(_grouped(findings, lambda finding: finding.label.reviewer).items()))
    pairs = []
    for first, second in combinations(reviewers, 2):
        theirs = {finding.drawing: finding for finding in reviewers[second]}
        alike = [
            own.agrees_with(other.label.drawn, other.outcome)
            for own in reviewers[first]
            if (other := theirs.get(own.drawing))
        ]
        if alike:
            pairs.append({"reviewers": [first, second], **_share(sum(alike), len(alike))})
    return {
        "reviewers": {
            name: {**_agreement(own), "model_labelled": is_model(name)}
            for name, own in reviewers.items()
        },
        "between_reviewers": pairs,
    }


def _listed(finding: ComparedLabel) -> dict[str, Any]:
    result, label = finding.drawing.result, finding.label
    return {
        **result.model_dump(include={"id", "repeat", "task", "prediction", "outcome", "score"}),
        **label.model_dump(include={"attempt", "drawn", "reviewer", "blind", "rejected"}),
        "model_labelled": label.by_model,
        "kind": finding.difference,
        "label_outcome": finding.outcome,
        "label_score": finding.score,
    }


def _looks_random(run: ReviewedRun, labelled: Labelled) -> bool:
    """Labels that were picked from the failures, say, have other outcomes than their tasks do."""
    outcomes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for drawing in (each for each in run.drawings.values() if each.attempt is None):
        outcomes[drawing.result.task][drawing.result.outcome] += 1
    shown = [drawing.result for drawing in labelled if drawing.attempt is None]
    tasks, seen = [outcomes[result.task] for result in shown], Counter(r.outcome for r in shown)
    return all(
        surprise(seen[name], [task[name] / task.total() for task in tasks]) >= _NOT_BY_CHANCE
        for name in ("correct", "incorrect", "no_answer")
    )


def _warnings(run: ReviewedRun, labelled: Iterable[str], at_random: bool) -> Iterator[str]:
    unlabelled = {drawing.result.task for drawing in run.drawings.values()} - set(labelled)
    if not at_random:
        yield (
            "These labels are no random sample: their outcomes are too unlike the run's. So there "
            "is no corrected score, and the agreement holds for them alone. Mark those that were "
            "picked by hand in a column `picked`."
        )
    elif unlabelled:
        yield (
            f"The random sample has no label for {', '.join(sorted(unlabelled))}. Label more of "
            "it: a task without one makes the corrected score much less certain."
        )
    if errors := run.summary["error"]:
        yield f"Both scores leave out the results that ended in an error: {errors}."
