"""The commands that look at finished runs."""

from collections.abc import Callable, Mapping
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import provise
from provise.cli import options as shared
from provise.cli.display import print_json, print_table, printable, say, warn

Figure = Mapping[str, Any]


def report(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Finished runs.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, or an earlier report.")] = Path(
        "runs/report"
    ),
    by: Annotated[
        list[str] | None,
        Option(metavar="FIELD", help="Also score by this field of the metadata; may be repeated."),
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Write an HTML report with tables, plots and every drawing."""
    page = provise.report(*runs, out=out, by=by)
    if as_json:
        print_json({"report": str(page), "runs": list(map(str, runs))})
    else:
        print(printable(f"Wrote {page}. Open it in a browser, or send its whole folder."))


def compare(
    a: Annotated[Path, Argument(metavar="RUN_A", help="A finished run.")],
    b: Annotated[Path, Argument(metavar="RUN_B", help="Another, on the same data.")],
    others: Annotated[
        list[Path] | None, Argument(metavar="[RUN...]", help="More, to test every pair.")
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Test the differences between runs, question by question."""
    comparison = provise.compare(a, b, *others or ())
    (print_json if as_json else _show_pairs if others else _show)(comparison)
    warn(comparison["warnings"])


def _introduce(label: str, side: Figure) -> None:
    answers = "answers in text" if side["answer"] == "text" else "draws its answers"
    what = "a control, not a model" if side["control"] else answers
    say(f"{label}: {side.get('name', side['model'])} ({what}), in {side['run']}", "bold")
    for note in side["notes"]:
        say(f"   {note}")


def _show_pairs(comparisons: Figure) -> None:
    from provise.reports import formats

    for number, side in enumerate(comparisons["runs"], 1):
        _introduce(str(number), side)
    cells = [formats.difference_cells(pair["overall"]) for pair in comparisons["pairs"]]
    numbers = combinations(range(1, len(comparisons["runs"]) + 1), 2)
    rows = [[f"{a}, {b}", *own.values()] for (a, b), own in zip(numbers, cells, strict=True)]
    print_table([["runs A, B", *cells[0]], *rows])
    say("These are overall scores. Use Holm's p, which corrects for testing every pair.")
    places = {side["run"]: str(number) for number, side in enumerate(comparisons["runs"], 1)}
    _print_figures(
        comparisons,
        lambda figure: {
            **{str(n): formats.number(score) for n, score in enumerate(figure["scores"], 1)},
            "winner": places.get(figure["winner"], "–"),
            **formats.union_cells(figure),
            "routed": formats.with_span(figure, "routed"),
        },
    )
    say(f"{formats.UNION_NOTE} {formats.ROUTED_NOTE}")
    say("For tests and rescues by task, compare two runs, or see `provise report`.")


def _print_figures(
    comparison: Figure, cells: Callable[[Figure], Mapping[str, str]], heading: str = "task"
) -> None:
    from provise.reports.compare import compared_figures

    rows = [[heading, *cells(comparison["overall"])]]
    rows += [[name, *cells(figure).values()] for _, name, figure in compared_figures(comparison)]
    print_table(rows, totals=range(1 + len(comparison["tasks"]), len(rows)))


def _show(comparison: Figure) -> None:
    from provise.reports.formats import COMBINED_NOTES, combined_cells, difference_cells, number

    def who_is_right(figure: Figure) -> dict[str, str]:
        keys = {"both": "both", "only A": "only_a", "only B": "only_b", "neither": "neither"}
        counts = {heading: str(figure[f"{who}_right"]) for heading, who in keys.items()}
        return counts | {"together": number(figure["together"])}

    for key in "ab":
        _introduce(key.upper(), comparison[key])
    _print_figures(comparison, difference_cells)
    say("To find the tasks that differ, use Holm's p, which corrects for multiple tests.")
    if comparison["a"]["answer"] != comparison["b"]["answer"]:
        _print_figures(comparison, who_is_right, "who is right")
        say("Together is the score if the better answer to each question were always chosen.")
    _print_figures(  # Without the scores, which the first table has.
        comparison, lambda figure: dict(list(combined_cells(figure, "AB").items())[2:])
    )
    for note in COMBINED_NOTES:
        say(note)
