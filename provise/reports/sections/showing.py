"""Showing and telling: a run that draws its answers, against one that writes them."""

from collections.abc import Iterator
from itertools import product

from provise.engine.summary import scored_tasks
from provise.reports.compare import RunPair, compared_figures, tested_pair
from provise.reports.formats import COMBINED_NOTES, combined_cells, is_clear, number
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.section import Section, counted, sentence
from provise.reports.sections.differences import pair_names
from provise.reports.table import Cell, Line, Table, figure_cell, rounded

_MOST_OF_A_SIDE = 3  # That is nine pairs.
_NAMES = ("showing", "telling")
_TESTS = ("p_value", "p_value_holm", "pairs", "left_out")
# For each count of a comparison: its heading, and whether the drawn and written answers are right.
_COUNTS = {
    "only_a_right": ("drawn right, written wrong", True, False),
    "only_b_right": ("written right, drawn wrong", False, True),
    "both_right": ("both right", True, True),
    "neither_right": ("both wrong", False, False),
}


def _subsets(pair: RunPair) -> dict[str, str]:
    """The samples behind each count, and those that either run got right."""
    drawn, written = pair.a, pair.b
    judged = [
        (result, own.right, other.right)
        for result in drawn.results
        if (own := drawn.scores[result.task].get(result.id))
        and (other := written.scores[result.task].get(result.id))
    ]
    chosen = {
        key: (words, [result for result, *rights in judged if rights == wanted])
        for key, (words, *wanted) in _COUNTS.items()
    }
    chosen["union"] = "drawn or written right", [result for result, a, b in judged if a or b]
    return {key: drawn.subset(words, own, written) for key, (words, own) in chosen.items()}


def _tables(pair: RunPair, ending: str) -> tuple[Table, Table]:
    """Who is right on which samples, and what the two runs would reach together."""
    subsets, counts, together = _subsets(pair), list[Line](), list[Line]()
    for kind, name, own in compared_figures(pair.found):
        scope, first = {kind: name}, pair_names(pair, kind, name, *_NAMES)
        links = {key: pair.a.link(only=only, **scope) for key, only in subsets.items()}
        counts.append({"task": first})
        for side, run, score in zip(_NAMES, (pair.a, pair.b), own["scores"], strict=True):
            cell = Cell(number(score), run.link(**scope), {side: rounded(score)})
            counts[-1][f"{side} score"] = cell
        for key, (words, *_) in _COUNTS.items():
            counts[-1][words] = Cell(own[key], links[key], {key: own[key]})
        winner = combined_cells(own, _NAMES)["winner"]
        only_drawn, only_written = links["only_a_right"], links["only_b_right"]
        together.append(
            {
                "task": first,
                "winner": Cell(winner, data={key: own.get(key) for key in _TESTS}),
                "union": figure_cell(own, "union", links["union"]),
                "by chance": figure_cell(own, "union_by_chance", links["union"]),
                "showing rescues": figure_cell(own, "a_rescues_b", only_drawn, "showing_rescues"),
                "telling rescues": figure_cell(own, "b_rescues_a", only_written, "telling_rescues"),
                "routed": figure_cell(own, "routed", pair.a.link(**scope)),
            }
        )
    notes = [f"Showing is {pair.a.full_label}, and telling is {pair.b.full_label}."]
    if "control" in (pair.a.role, pair.b.role):
        notes.append("A control is not a model, so this says nothing about what models can do.")
    if left_out := pair.found["overall"]["left_out"]:
        notes.append(f"Samples left out, for an error on either side: {left_out}.")
    data = Table("", [a | b for a, b in zip(counts, together, strict=True)]).records()
    counting = "The last four columns count samples."
    return (
        Table(f"showing{ending}", counts, [*notes, counting], data=data),
        Table(f"together{ending}", together, [*notes, *COMBINED_NOTES]),
    )


def _finding(pair: RunPair) -> str:
    own, subsets = pair.found["overall"], _subsets(pair)
    drawn, written = (
        Cell(f"{counted(own[key], 'sample')} {_COUNTS[key][0]}", pair.a.link(only=subsets[key]))
        for key in ("only_a_right", "only_b_right")
    )
    verdict = "Neither showing nor telling is clearly better"
    if is_clear(own):
        verdict = f"{'Showing' if own['difference'] > 0 else 'Telling'} is clearly better"
    scores = (Cell(number(own[key]), run.link()) for key, run in (("a", pair.a), ("b", pair.b)))
    return sentence(
        "{} (showing scores {}, telling {}), with {}, and {}.", verdict, *scores, drawn, written
    )


def _best(board: Leaderboard, answer: str) -> list[ReportedRun]:
    """Of single attempts. Controls stand in only where no model answers in this way."""
    runs = [r for r in board.runs if r.record.answer == answer and r.role != "person"]
    runs = [run for run in runs if not run.is_system]
    return ([run for run in runs if run.role != "control"] or runs)[:_MOST_OF_A_SIDE]


def showing_and_telling(board: Leaderboard) -> Iterator[Section]:
    """One model in both ways comes first, since nothing else differs. Then come the leaders."""
    sides = sorted(
        product(_best(board, "image"), _best(board, "text")),
        key=lambda runs: len({run.record.model.spec.partition(",")[0] for run in runs}),
    )
    if not sides or not scored_tasks(board.record):
        return
    first, *others = (tested_pair(a, b, combined=True) for a, b in sides)
    table, together = _tables(first, board.suffix)
    folded = {"What the two would score together": together}
    for pair in others:
        title, ending = f"{pair.a.label} against {pair.b.label}", f"-{pair.a.key}-vs-{pair.b.key}"
        folded[title], folded[f"{title}, together"] = _tables(pair, ending)
    about = sentence(
        "<i>Showing</i> is answering by drawing on the image, as {} does. <i>Telling</i> is "
        "answering the same questions in words, as {} does. If they fail on different questions, "
        "each can do something that the other cannot.",
        first.a.full_label,
        first.b.full_label,
    )
    yield Section("Showing and telling", _finding(first), table, about, folded=folded)
