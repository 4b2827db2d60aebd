"""A run's score, moved by what the labels of a random sample show."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from provise.engine.rounds.voting import combined, most_central
from provise.engine.summary import counts_in_score, groups_of, percent
from provise.metrics.base import score_sample
from provise.reviews.compared_labels import ComparedLabel
from provise.reviews.label_answers import read_drawn
from provise.reviews.reviewed_run import ReviewedDrawing, ReviewedRun
from provise.stats.corrected import Stratum, corrected
from provise.stats.grouped import GroupedScores, Weights

Labelled = Mapping[ReviewedDrawing, list[ComparedLabel]]
# A rejected overlay may hide any score. Its own stands, and the interval's ends assume 0 and 1.
_IF_UNKNOWN = (None, 0, 1)


class CorrectedScores:
    def __init__(self, run: ReviewedRun, labelled: Labelled) -> None:
        groups = groups_of(run.benchmark)
        self._parsed: defaultdict[str, list[float]] = defaultdict(list)
        self._drawn: Counter[str] = Counter()
        self._changes: defaultdict[str, list[list[float]]] = defaultdict(list)
        best_known: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
        for key, result in run.results.items():
            if counts_in_score(result):
                own, drawings = result.score or 0, run.by_result.get(key, [])
                self._parsed[result.task].append(own)
                self._drawn[result.task] += bool(drawings)
                if readings := _readings(drawings, labelled):
                    changes = [fmean(_change(r, end) for r in readings) for end in _IF_UNKNOWN]
                    self._changes[result.task].append(changes)
                    own += changes[0]
                best_known[result.task].append((groups[result.id], own))
        self._best_known = GroupedScores(best_known)

    def of(self, weights: Weights, key: str) -> dict[str, Any]:
        if not self._best_known.covers(weights) or not any(self._changes[t] for t in weights):
            return {key: None, f"{key}_interval": None}
        parsed = sum(weight * fmean(self._parsed[task]) for task, weight in weights.items())
        trials = self._best_known.trials(weights)
        (value, _), (_, (low, _)), (_, (_, high)) = (
            corrected(parsed, trials, list(self._strata(weights, case)))
            for case in range(len(_IF_UNKNOWN))
        )
        return {key: percent(value), f"{key}_interval": [percent(low), percent(high)]}

    def _strata(self, weights: Weights, case: int) -> Iterator[Stratum]:
        """A refusal has no drawing, so its score needs no correction."""
        for task, weight in weights.items():
            size, changes = self._drawn[task], [own[case] for own in self._changes[task]]
            yield Stratum(weight * size / len(self._parsed[task]), size, changes)


def _readings(drawings: Sequence[ReviewedDrawing], labelled: Labelled) -> list[list[ComparedLabel]]:
    """For each reviewer, their labels of the drawings that decide a result, if they have all.

    A label of the shown drawing alone is taken for one of the result.
    """
    if not (seen := [drawing for drawing in drawings if drawing in labelled]):
        return []
    deciding = [drawing for drawing in drawings if drawing.votes]
    if len(seen) == 1 and seen[0].attempt is None:
        deciding = seen
    reviewers: defaultdict[str, list[ComparedLabel]] = defaultdict(list)
    for finding in (each for drawing in deciding for each in labelled.get(drawing, ())):
        reviewers[finding.label.reviewer].append(finding)
    return [own for own in reviewers.values() if len(own) == len(deciding)]


def _change(findings: Sequence[ComparedLabel], if_unknown: float | None) -> float:
    """To a result's score. A vote is taken again, among the answers that the labels give."""
    if len(findings) == 1 and findings[0].drawing.attempt is None:
        return findings[0].change(if_unknown)
    first = findings[0].drawing
    before = first.run.results[first.result.id, first.result.repeat].score or 0
    if any(finding.label.rejected for finding in findings):
        return 0 if if_unknown is None else if_unknown - before
    if not any(finding.difference for finding in findings):
        return 0
    read = [finding for finding in findings if finding.label.drawn is not None]
    voters = [finding for finding in read if not finding.drawing.failed_a_check] or read
    answers = [read_drawn(f.label.drawn, first.sample.question, first.kind) for f in voters]
    if not answers:
        return -before
    elected = combined(answers, answers[most_central(answers)])
    verdict = score_sample(elected, first.sample)
    return verdict.score - before if verdict else 0
