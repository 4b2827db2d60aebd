"""VTL's figures as tables, with generators side by side."""

from collections.abc import Iterator

from provise.tools.vtl.composition import AVERSE_OFFSET, VALUES
from provise.tools.vtl.glossary import BASIN_TERMS, COLLAPSE, VALUE_TERMS
from provise.verification.figures import (
    Figures,
    Summaries,
    ToolTable,
    by_generator,
    cell,
    left_out_notes,
)

_SYMBOLS = {name: label for name, (label, _) in VALUE_TERMS.items()}
_KEY = "; ".join(f"{name} is {words}" for name, words in BASIN_TERMS.items())
_BASINS = f"B0 to B3 count the images by where the subject lies: {_KEY}."


def _signed(name: str) -> str:
    return "+.3f" if name == "delta_x" else ".3f"


def _habits(sets: dict[str, Figures]) -> ToolTable:
    heading = ["generator", "measured", "no result", "collapse rate", *BASIN_TERMS]
    rows = [[*heading, "void starved", "frame left empty"]]
    for name, found in sets.items():
        counts = map(str, (found["measured"], found["not_measured"]))
        collapse, basins = cell(found, "collapse_rate", ".0%"), map(str, found["basins"].values())
        starved = cell({"rate": found["void_starvation_rate"]}, "rate", ".0%")
        rows.append([name, *counts, collapse, *basins, starved, cell(found, "empty_share", ".0%")])
    notes = [
        f"The collapse rate is the share of measured images that show {COLLAPSE}, with its 95% "
        "interval. An image with no result is in no figure.",
        *left_out_notes(sets),
        _BASINS,
    ]
    return ToolTable("habits", "Habits of composition", rows, notes)


def _values(sets: dict[str, Figures]) -> ToolTable:
    rows = [["generator", *_SYMBOLS.values()]]
    for name, found in sets.items():
        means, spreads = found["means"], found["spreads"]
        cells = (f"{cell(means, v, _signed(v))} ± {cell(spreads, v, '.3f')}" for v in VALUES)
        rows.append([name, *(cells if found["measured"] else ["–"] * len(VALUES))])
    notes = [f"{label}: {meaning}." for label, meaning in VALUE_TERMS.values()]
    return ToolTable("values", "The five values", rows, ["Mean ± standard deviation.", *notes])


def _pushes(sets: dict[str, Figures]) -> ToolTable:
    heading = ["generator", "push", "pairs", "drift", "change in Δx", "change in r_v"]
    rows = [[*heading, "boundary aversion"]]
    unseeded = [name for name, found in sets.items() if found["seeded"] is False]
    for name, found in sets.items():
        for push, own in (*found["pushes"].items(), ("all", found)):
            changes = (cell(own.get("changes", {}), value, "+.2f") for value in VALUES[:2])
            aversion = cell(own, "boundary_aversion", ".0%")
            rows.append([name, push, str(own["pairs"]), cell(own, "drift"), *changes, aversion])
    notes = [
        "Drift is how far an image lies, on the map of Δx against r_v, from the one of the same "
        "subject with no push. Boundary aversion is the share of subjects that were sent to a side "
        f"and got less than {AVERSE_OFFSET:g} of the width towards it. Intervals are 95%.",
        *(f"{name} ran with no fixed seed, so its drift includes chance." for name in unseeded),
        *(
            f"How {name} follows the pushes, by a judge: {cell(found, 'judged_following', '.0f')}."
            for name, found in sets.items()
            if "judged_following" in found
        ),
    ]
    rows = rows if len(sets) > 1 else [row[1:] for row in rows]
    return ToolTable("pushes", "Drift and boundary aversion", rows, notes, 1 + (len(sets) > 1))


def _semantic(summaries: Summaries) -> ToolTable:
    rows = [["score", "against", "pairs", "SRCC", "PLCC"]]
    for run, summary in summaries.items():
        for name, found in summary.get("semantic", {}).items():
            title = f"{name} ({run})" if len(summaries) > 1 else name
            rows += [
                [title, symbol, str(found["pairs"]), *(cell(found[v], k) for k in ("srcc", "plcc"))]
                for v, symbol in {"abs_delta_x": "|Δx|", **_SYMBOLS}.items()
            ]
    return ToolTable("semantic", "Correlation with semantic scores", rows, words=2)


def tables(summaries: Summaries) -> Iterator[ToolTable]:
    sets = by_generator(summaries)
    yield _habits(sets)
    yield _values(sets)
    if pushed := {name: found for name, found in sets.items() if "pushes" in found}:
        yield _pushes(pushed)
    if any("semantic" in summary for summary in summaries.values()):
        yield _semantic(summaries)
