"""Figures as text, for the terminal and the report."""

from collections.abc import Sequence


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}"


def span(interval: Sequence[float] | None, places: int = 1) -> str:
    return "–".join(f"{end:.{places}f}" for end in interval or ())


def dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.{2 if amount >= 1 or not amount else 4}f}"
