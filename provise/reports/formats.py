"""Figures as text, for the terminal and the report."""

from collections.abc import Mapping, Sequence
from typing import Any

CLEAR = 0.05  # The p-value below which a lead is clear.
UNION_NOTE = (
    "Union is the percent of samples that at least one run got right. It is an upper limit, since "
    "picking the right answer needs the truth. By chance is the union that runs with these scores "
    "would have if their mistakes were independent."
)
ROUTED_NOTE = (
    "Routed is the score of giving each task to the better run, chosen by five-fold "
    "cross-validation. Intervals are 95%."
)
COMBINED_NOTES = (
    "A winner in brackets does not lead clearly (a paired test, with Holm's correction for tasks).",
    UNION_NOTE,
    "Rescues is the percent of the other run's wrong answers that this run got right.",
    ROUTED_NOTE,
)


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}"


def span(interval: Sequence[float] | None, places: int = 1) -> str:
    return "–".join(f"{end:.{places}f}" for end in interval or ())


def with_span(figures: Mapping[str, Any], key: str) -> str:
    """A figure, with the interval that stands beside it, if any."""
    interval = figures.get(f"{key}_interval")
    return number(figures[key]) + (f" ({span(interval)})" if interval else "")


def dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.{2 if amount >= 1 or not amount else 4}f}"


def p_value(value: float | None) -> str:
    return "" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def is_clear(figure: Mapping[str, Any]) -> bool:
    """Whether a comparison's difference stands, after any correction for making several."""
    p = figure.get("p_value_holm", figure["p_value"])
    return p is not None and p < CLEAR


def difference_cells(figure: Mapping[str, Any]) -> dict[str, str]:
    """One figure of a comparison, by the headings of its table."""
    left_out = f" ({figure['left_out']} left out)" if figure["left_out"] else ""
    return {
        "A": number(figure["a"]),
        "B": number(figure["b"]),
        "A − B": "–" if figure["difference"] is None else f"{figure['difference']:+.1f}",
        "95% interval": " to ".join(f"{end:+.1f}" for end in figure["interval"] or ()),
        "p": p_value(figure["p_value"]),
        "p (Holm)": p_value(figure.get("p_value_holm")),
        "pairs": f"{figure['pairs']}{left_out}",
    }


def union_cells(figure: Mapping[str, Any]) -> dict[str, str]:
    return {"union": with_span(figure, "union"), "by chance": number(figure["union_by_chance"])}


def combined_cells(figure: Mapping[str, Any], names: Sequence[str]) -> dict[str, str]:
    """What two sides of these names reach together, by the headings of its table."""
    first, second = names
    winner = "–" if figure["difference"] is None else "tie"
    if figure["winner"]:
        winner = first if figure["a"] > figure["b"] else second
        if not is_clear(figure):
            winner = f"({winner})"
    return {
        first: number(figure["a"]),
        second: number(figure["b"]),
        "winner": winner,
        **union_cells(figure),
        f"{first} rescues": with_span(figure, "a_rescues_b"),
        f"{second} rescues": with_span(figure, "b_rescues_a"),
        "routed": with_span(figure, "routed"),
    }
