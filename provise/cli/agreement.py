"""The command that measures a scorer against people."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import provise
from provise.cli import options as shared
from provise.cli.output import print_json, printable

Figures = Mapping[str, Any]

_CORRELATIONS = {"srcc": "SRCC", "plcc": "PLCC", "krcc": "KRCC", "plcc_logistic": "logistic PLCC"}


def _column(help: str, *flag: str) -> Any:
    return Option(*flag, metavar="COLUMN", help=help)


def agree(
    benchmark: Annotated[
        str, Argument(metavar="genspace|aghi-qa", help="Agreement of categories, or correlation.")
    ],
    table: Annotated[
        Path,
        Argument(metavar="TABLE", help="CSV, JSON, JSON Lines, Parquet, or a `verify` run folder."),
    ],
    score: Annotated[list[str] | None, _column("A scorer's scores; may be repeated.")] = None,
    human: Annotated[str | None, _column("The human ratings.")] = None,
    ratings: Annotated[
        Path | None, Option(metavar="FILE", help="A second table, that holds the human columns.")
    ] = None,
    id_column: Annotated[
        str | None,
        _column("What to join by. By default id, image, name, file or the like.", "--id"),
    ] = None,
    by: Annotated[
        str | None, _column("Split the result by this. By default sub_domain, or generator.")
    ] = None,
    prompt: Annotated[str | None, _column("aghi-qa: the prompts. By default, prompt.")] = None,
    keep_prompts: Annotated[
        bool, Option("--keep-prompts", help="aghi-qa: no 80/20 split divides a prompt's images.")
    ] = False,
    seed: Annotated[int, Option(metavar="N", help="aghi-qa: the seed of the splits.")] = 0,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="aghi-qa: write a scatter plot, as SVG.")
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Measure how well a scorer agrees with human ratings."""
    result = provise.agree(
        benchmark,
        table,
        score=score or (),
        human=human,
        ratings=ratings,
        id=id_column,
        by=by,
        prompt=prompt,
        keep_prompts=keep_prompts,
        seed=seed,
        plot=plot,
    )
    if as_json:
        print_json(result)
    else:
        (_show_genspace if result["benchmark"] == "genspace" else _show_aghi_qa)(result)
    for warning in result["warnings"]:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def _number(value: float | None, places: int) -> str:
    return "–" if value is None else f"{value:.{places}f}"


def _bounded(figures: Figures, name: str, places: int) -> str:
    if figures[name] is None:
        return "–"
    low, high = (_number(end, places) for end in figures[f"{name}_interval"])
    return f"{_number(figures[name], places)} [{low}, {high}]"


def _narrow(cell: str) -> str:
    """The interval goes under its figure, so that a table fits in 80 columns."""
    return cell.replace(" [", "\n[").replace(", ", ",").replace("[0.", "[.").replace(",0.", ",.")


def _print(title: str, words: int, rows: Sequence[Mapping[str, object]], note: str = "") -> None:
    """A table whose first `words` columns are text. `missing` shows only if anything is."""
    from provise.cli.display import console, new_table, say

    names = [name for name in rows[0] if name != "missing" or any(row[name] for row in rows)]
    cells = [[printable(row[name]) for name in names] for row in rows]
    if (
        sum(max(map(len, column)) + 2 for column in zip(names, *cells, strict=True))
        >= console().width
    ):
        cells = [[*line[:words], *map(_narrow, line[words:])] for line in cells]
    table = new_table(names[:words], names[words:])
    for line in cells:
        table.add_row(*line)
    say(f"\n{title}", "bold")
    console().print(table)
    if note:
        say(note)


def _lines(result: Figures, split: str) -> Iterator[tuple[dict[str, str], Figures]]:
    """Overall and then each part of the split, with the scorers next to each other."""
    for part in (None, *result[split]):
        for number, (name, figures) in enumerate(result["scorers"].items()):
            title = {"": "" if number else part or "overall"} if result[split] else {}
            yield title | {"scorer": name}, figures if part is None else figures[split][part]


def _show_genspace(result: Figures) -> None:
    missing = any(figures["missing"] for figures in result["scorers"].values())
    rows = [
        title
        | {
            "agreement": _bounded(own, "agreement", 1),
            "floor": _number(own["floor"], 1),
            "kappa": _bounded(own, "kappa", 2),
            "n": own["n"],
            "missing": own["missing"],
        }
        | ({"of all": _number(own["agreement_of_all"], 1)} if missing else {})
        for title, own in _lines(result, "sub_domains")
    ]
    note = "The floor is what always giving the commonest human label would get."
    note += ' "Of all" counts a missing score as a miss.' * missing
    title = f"Agreement with {result['human']}, in percent [95% interval]"
    _print(title, 1 + bool(result["sub_domains"]), rows, note)
    for name, figures in result["scorers"].items():
        counts = [
            {"people say": truth.replace("_", " ")} | {k.replace("_", " "): row[k] for k in row}
            for truth, row in figures["confusion"].items()
        ]
        _print(f"What {name} says", 1, counts)


def _show_aghi_qa(result: Figures) -> None:
    if result["scorers"]:
        _show_correlations(result)
        _show_splits(result)
    if result["parts"]:
        _show_parts(result["parts"])
    if result["plot"]:
        print(printable(f"\nWrote {result['plot']}."))


def _show_correlations(result: Figures) -> None:
    rows = [
        title
        | {label: _bounded(own, name, 3) for name, label in _CORRELATIONS.items()}
        | {"n": own["n"], "missing": own["missing"]}
        for title, own in _lines(result, "generators")
    ]
    prompts = result["columns"]["prompt"]
    note = f"The intervals allow for images that share a `{prompts}`." if prompts else ""
    title = f"Correlation with {result['human']} [95% interval]"
    _print(title, 1 + bool(result["generators"]), rows, note)


def _show_splits(result: Figures) -> None:
    def spread(splits: Figures, name: str) -> str:
        return "–" if splits[name] is None else f"{splits[name]:.3f} ± {splits[f'{name}_sd']:.3f}"

    rows = [
        {"scorer": scorer} | {label: spread(own["splits"], n) for n, label in _CORRELATIONS.items()}
        for scorer, own in result["scorers"].items()
    ]
    splits = result["splits"]
    unit = "prompts" if splits["keep_prompts"] else "images"
    note = "The logistic curve is fitted on the other 80%."
    if any("–" in row.values() for row in rows):
        note += " A dash means that a split has too few rows, or too few that differ."
    title = f"On the tested 20% of five splits of the {unit} (seed {splits['seed']}): mean ± SD"
    _print(title, 1, rows, note)


def _show_parts(parts: Figures) -> None:
    rows = [
        {
            "part": f"{part} {state}",
            "accuracy": _bounded(own, "accuracy", 1),
            "floor": _number(own["floor"], 1),
            "F1": _bounded(own, "f1", 1),
            "F1 floor": _number(own["f1_floor"], 1),
            "n": own["n"],
            "missing": own["missing"],
        }
        for part, states in parts.items()
        for state, own in states.items()
    ]
    note = "A floor is the most that one answer for every image would get."
    _print("Body parts, in percent [95% interval]", 1, rows, note)
