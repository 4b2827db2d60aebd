"""One reviewer's way through some cards. All its state is in the label files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.core.files import read_bytes
from provise.core.hashing import stable_seed
from provise.reviews.review_items import ReviewerEntry, ReviewItem
from provise.reviews.reviewed_run import ReviewedDrawing, ReviewedRun, named_result
from provise.store.labels import Label, LabelFile, editing, reviewer_file

USUAL_SAMPLE = 50


class Session:
    def __init__(
        self,
        cards: Sequence[ReviewItem],
        reviewer: str,
        when_done: Callable[[], object] = lambda: None,
    ) -> None:
        self.cards, self.reviewer, self._when_done = cards, reviewer, when_done
        for card in cards:  # A file that is missing would stop the reviewer halfway.
            for path in card.pictures().values():
                read_bytes(path, 0)

    @property
    def progress(self) -> dict[str, Any]:
        labelled = sum(card.label is not None for card in self.cards)
        return {"reviewer": self.reviewer, "labelled": labelled, "total": len(self.cards)}

    @property
    def _current(self) -> int | None:
        return next((n for n, card in enumerate(self.cards) if card.label is None), None)

    def state(self) -> dict[str, Any]:
        number = self._current
        card = None if number is None else {"number": number, **self.cards[number].shown()}
        answering, history = self.cards[0].drawing is None, list(self._history())
        return self.progress | {"answering": answering, "card": card, "history": history}

    def _history(self) -> dict[str, tuple[LabelFile, Label]]:
        """The labels, from the oldest, by names that no later label of the same card has."""
        saved = [
            (n, card.file, label) for n, card in enumerate(self.cards) if (label := card.label)
        ]
        saved.sort(key=lambda each: each[2].at or "")
        return {f"{number} {label.at}": (file, label) for number, file, label in saved}

    def save(self, number: int, entry: ReviewerEntry) -> None:
        if number != self._current:
            raise InputError("this page is out of date, perhaps through another tab. Reload it.")
        self.cards[number].save(entry, self.reviewer)
        if self._current is None:
            self._when_done()

    def undo(self, name: str | None) -> None:
        """A page names its own label, which may be gone. With no name, the latest one goes."""
        history = self._history()
        if found := history.get(name or next(reversed(history), "")):
            file, label = found
            file.remove(label)


@contextmanager
def reviewing(
    paths: Sequence[Path], reviewer: str, size: int, picks: Sequence[str]
) -> Iterator[Session]:
    """A random sample of each run's drawings, or else the picked ones."""
    runs = [ReviewedRun(path) for path in {path.resolve(): path for path in paths}.values()]
    chosen = _picked(runs, picks) if picks else [run.in_random_order()[:size] for run in runs]
    for run in runs:
        if not run.drawings:
            raise InputError(f"{run.folder.path} holds no reply to read. Finish that run first.")
    with ExitStack() as stack:
        files = {
            run: stack.enter_context(editing(reviewer_file(run.folder.path, reviewer)))
            for run in runs
        }
        mixed = [d for turn in zip_longest(*chosen) for d in _shuffled(filter(None, turn))]
        cards = [
            ReviewItem(files[d.run], d.question, d.result.metric, d, bool(picks)) for d in mixed
        ]
        yield Session(cards, reviewer)


def _shuffled(turn: Iterable[ReviewedDrawing]) -> list[ReviewedDrawing]:
    """If the runs took their turns in one order, a drawing's place would tell whose it is."""
    return sorted(turn, key=lambda drawing: stable_seed(drawing.result.id, drawing.digest))


def _picked(runs: Sequence[ReviewedRun], picks: Sequence[str]) -> list[list[ReviewedDrawing]]:
    found = [[d for d in run.drawings.values() if d.result.id in picks] for run in runs]
    for name in sorted(set(picks) - {d.result.id for own in found for d in own}):
        outcome = named_result(runs[0].results, name, 0).outcome
        raise InputError(f"{name!r} has no reply to read: its outcome is {outcome}. Leave it out.")
    return found
