"""The commands that look at finished runs."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import provise
from provise.cli import options as shared
from provise.cli.output import print_json, printable

Figure = Mapping[str, Any]


def report(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Finished runs.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, or an earlier report.")] = Path(
        "runs/report"
    ),
    as_json: shared.Json = False,
) -> None:
    """Write an offline HTML report, with the pictures."""
    page = provise.report(*runs, out=out)
    if as_json:
        print_json({"report": str(page), "runs": list(map(str, runs))})
    else:
        print(printable(f"Wrote {page}. Open it in a browser, or send its whole folder."))


def compare(
    a: Annotated[Path, Argument(metavar="RUN_A", help="A finished run.")],
    b: Annotated[Path, Argument(metavar="RUN_B", help="Another, on the same data.")],
    as_json: shared.Json = False,
) -> None:
    """Test the difference between two runs, sample by sample."""
    comparison = provise.compare(a, b)
    (print_json if as_json else _show)(comparison)
    for warning in comparison["warnings"]:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def _rows(comparison: Figure) -> Iterator[tuple[str, Figure, str | None]]:
    yield from ((printable(name), task, None) for name, task in comparison["tasks"].items())
    yield from ((printable(name), level, "bold") for name, level in comparison["levels"].items())
    yield "overall", comparison["overall"], "bold"
    if "official" in comparison:
        yield printable(f"official: {comparison['official_name']}"), comparison["official"], "bold"


def _p(value: float | None) -> str:
    return "" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def _show(comparison: Figure) -> None:
    from provise.cli.display import console, new_table, say
    from provise.reports.formats import number

    for key in "ab":
        side = comparison[key]
        what = "a control, not a model" if side["control"] else f"answers in {side['answer']}"
        say(f"{key.upper()}: {side['model']} ({what}), in {side['run']}", "bold")
        for note in side["notes"]:
            say(f"   {note}")
    table = new_table(["task"], ["A", "B", "A − B", "95% interval", "p", "p (Holm)", "pairs"])
    for name, row, style in _rows(comparison):
        table.add_row(
            name,
            number(row["a"]),
            number(row["b"]),
            "–" if row["difference"] is None else f"{row['difference']:+.1f}",
            " to ".join(f"{end:+.1f}" for end in row["interval"] or ()),
            _p(row["p_value"]),
            _p(row.get("p_value_holm")),
            f"{row['pairs']}" + (f" ({row['left_out']} left out)" if row["left_out"] else ""),
            style=style,
        )
    console().print(table)
    say("To pick out the tasks that differ, go by Holm's p, which allows for testing them all.")
    if comparison["a"]["answer"] != comparison["b"]["answer"]:
        table = new_table(["who is right"], ["both", "only A", "only B", "neither", "together"])
        for name, row, style in _rows(comparison):
            counts = (str(row[f"{who}_right"]) for who in ("both", "only_a", "only_b", "neither"))
            table.add_row(name, *counts, number(row["together"]), style=style)
        console().print(table)
        say("Together is the better of the two on each sample: a ceiling, which needs the truth.")
