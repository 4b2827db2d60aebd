"""Each generator's map of offset against void, and its heat map: on the page, and as files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from provise.core.paths import file_stem
from provise.reports.rendering import render
from provise.tools.vtl import composition
from provise.tools.vtl.figures import EMPTY
from provise.tools.vtl.glossary import BASIN_TERMS
from provise.verification.figures import Figures, Row


def _render(template: str, **values: Any) -> str:
    file = Path(__file__).with_name(template)
    return render(file, BASINS=composition, KEY=BASIN_TERMS, EMPTY=EMPTY, stem=_stem, **values)


def _stem(generator: str) -> str:
    return f"vtl-maps-{file_stem(generator)}"


def _dots(rows: Mapping[str, Sequence[Row]]) -> dict[str, list[Row]]:
    return {name: [row for row in own if row["basin"]] for name, own in rows.items()}


def as_html(figures: Mapping[str, Figures], rows: Mapping[str, Sequence[Row]]) -> str:
    return _render("maps.html", sets=figures, measured=_dots(rows))


def as_files(figures: Mapping[str, Figures], rows: Mapping[str, Sequence[Row]]) -> dict[str, str]:
    return {
        _stem(name): _render("maps.svg", dots=dots, heat_map=figures[name]["heat_map"])
        for name, dots in _dots(rows).items()
        if dots
    }
