"""Figures as text, for the terminal and the report."""

from collections.abc import Mapping, Sequence
from typing import Any


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}"


def span(interval: Sequence[float] | None, places: int = 1) -> str:
    return "–".join(f"{end:.{places}f}" for end in interval or ())


def dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.{2 if amount >= 1 or not amount else 4}f}"


def p_value(value: float | None) -> str:
    return "" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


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
