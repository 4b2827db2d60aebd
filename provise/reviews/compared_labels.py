"""Read files of labels, and set each label beside the parser's reading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from provise.benchmarks.importer.values import is_empty, words
from provise.core.errors import InputError, within
from provise.core.schema import validated
from provise.core.tables import Row, folded, read_table
from provise.language.options import find_option
from provise.metrics.base import score_sample
from provise.reviews.label_answers import read_drawn, same
from provise.reviews.reviewed_run import ReviewedDrawing, ReviewedRun, named_result
from provise.store.labels import FORMAT, MODEL_PREFIX, Label, is_model

_NOTHING = ("null", "none", "no_answer")
_EMPTY = ("", "nan", "na", "n/a", "#n/a")  # As spreadsheets, pandas and R leave a cell.
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class ComparedLabel:
    """A label, with the outcome and score that the drawing has by it.

    Both are None where a reading was rejected, since that does not say what is drawn.
    """

    drawing: ReviewedDrawing
    label: Label
    outcome: str | None
    score: float | None

    def agrees_with(self, answer: Any, outcome: str | None) -> bool:
        """Two entries that are near each other still differ, if only one of them passes.

        Paths are the exception: one that is traced roughly may cut through a wall.
        """
        drawn, kind = self.label.drawn, self.drawing.sample.question.kind
        both_paths = kind == "polyline" and None not in (drawn, answer)
        return (both_paths or self.outcome == outcome) and same(drawn, answer, kind)

    @property
    def difference(self) -> str | None:
        """The kind of disagreement with the parser, if there is one."""
        result = self.drawing.result
        if self.agrees_with(result.prediction, result.outcome):
            return None
        if result.prediction is None:
            return "missed"
        if self.label.rejected:
            return "rejected"
        return "invented" if self.label.drawn is None else "misread"

    def change(self, if_unknown: float | None = None) -> float:
        """To the drawing's score. A reading that stands is more exact than a rough click."""
        own = if_unknown if self.label.rejected else self.score
        return 0 if own is None or not self.difference else own - (self.drawing.result.score or 0)


def compared_labels(
    run: ReviewedRun, files: Sequence[Path], warnings: list[str]
) -> list[ComparedLabel]:
    found: dict[tuple[object, ...], ComparedLabel] = {}
    left_out: dict[str, list[str]] = {}
    for row, label in _labels(files):
        with within(row.place):
            named_result(run.results, label.id, label.repeat)
            if (drawing := _labelled(run, label)) is None:
                left_out.setdefault("the run has nothing to read for them", []).append(label.id)
            elif label.reply_digest not in (None, drawing.digest):
                left_out.setdefault("they are of other drawings", []).append(label.id)
            else:
                finding = _finding(drawing, label, row)
                first = found.setdefault((label.reviewer, *label.key), finding)
                if first.label.drawn != finding.label.drawn:
                    raise InputError(
                        f"{label.id!r} already has another label. Keep one, or tell them apart "
                        "by a column `reviewer` or `repeat`."
                    )
    warnings += [
        f"Labels are left out, since {reason}: {len(ids)}, such as that of {ids[0]!r}."
        for reason, ids in left_out.items()
    ]
    return list(found.values())


def _labelled(run: ReviewedRun, label: Label) -> ReviewedDrawing | None:
    """The drawing with the label's digest, since after `rescore` another attempt may be shown."""
    named = run.drawings.get((label.id, label.repeat, label.attempt))
    alike = (named, *run.by_result.get((label.id, label.repeat), ())) if label.reply_digest else ()
    return next((each for each in alike if each and each.digest == label.reply_digest), named)


def _labels(files: Sequence[Path]) -> Iterator[tuple[Row, Label]]:
    stems = [file.stem for file in files]
    for file in files:
        name = file.stem if stems.count(file.stem) == 1 else str(file)
        for row in read_table(file):
            with within(row.place):
                label = None if _is_unlabelled(row) else _label(row, name)
            if label:
                yield row, label


def _is_unlabelled(row: Row) -> bool:
    """An empty cell is no label. Only JSON can say null on purpose."""
    value = row["drawn"]
    if value is None and row.is_json:
        return False
    rejected = "rejected" in row and _FLAGS.get(folded(str(row["rejected"])))
    return not rejected and (value is None or folded(str(value)) in _EMPTY)


def _label(row: Row, file_name: str) -> Label:
    def text(column: str) -> str | None:
        return None if column not in row or is_empty(row[column]) else words(row[column])

    def flag(column: str, usual: bool) -> bool:
        if (given := text(column)) and folded(given) not in _FLAGS:
            raise InputError(f"`{column}` is {given!r:.60}. Write true or false.")
        return _FLAGS[folded(given)] if given else usual

    if (form := text("format") or "").startswith("provise.label.") and form != FORMAT:
        raise InputError(f"its format, {form!r}, is unknown. Upgrade ProVisE.")
    if is_empty(row["id"]):
        raise InputError("`id` is empty. Give the sample's id, as `results.jsonl` has it.")
    reviewer = text("reviewer") or file_name
    by_model = flag("model_labelled", False) and not is_model(reviewer)
    fields = {
        "id": row["id"] if isinstance(row["id"], str) else words(row["id"]),
        "repeat": ("repeat" in row and row.number("repeat")) or 0,
        "attempt": row.number("attempt") if "attempt" in row else None,
        "drawn": None,
        "reviewer": MODEL_PREFIX * by_model + reviewer,
        "picked": flag("picked", False),
        "blind": flag("blind", True),
        "rejected": flag("rejected", False),
        "reply_digest": text("reply_digest"),
    }
    return validated(Label, fields)


def _drawn(row: Row, drawing: ReviewedDrawing) -> Any:
    value, question = row["drawn"], drawing.sample.question
    if is_empty(value) and (value, drawing.kind) != ([], "boxes"):
        return None
    if not isinstance(value, str) or find_option(value, question.options):
        return value
    if folded(value) == "none" and drawing.kind == "count":
        raise InputError("`none` may be a count of 0, or no answer. Write 0 or no_answer.")
    if folded(value) in _NOTHING:
        return None
    if question.kind in ("count", "quantity", "direction", "score"):
        # The number may have a decimal comma, or a mark between its thousands.
        parts = re.fullmatch(r"(.*\d)(\D*)", value)
        if parts and (number := row.as_number(parts[1])) is not None:
            return words(number) + parts[2]
    return value


def _finding(drawing: ReviewedDrawing, label: Label, row: Row) -> ComparedLabel:
    result, value = drawing.result, _drawn(row, drawing)
    if label.rejected:
        return ComparedLabel(drawing, label, None, None)
    if value is None:
        return ComparedLabel(drawing, label, "no_answer", 0)
    if value != result.prediction:
        answer = read_drawn(value, drawing.sample.question, drawing.kind)
        if answer.plain() != result.prediction:
            label = label.model_copy(update={"drawn": answer.plain()})
            if (verdict := score_sample(answer, drawing.sample)) is None:
                return ComparedLabel(drawing, label, "unscored", None)
            outcome = "correct" if verdict.passed else "incorrect"
            return ComparedLabel(drawing, label, outcome, verdict.score)
    label = label.model_copy(update={"drawn": result.prediction})
    return ComparedLabel(drawing, label, result.outcome, result.score)
