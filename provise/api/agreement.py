"""Measuring a scorer against people."""

from typing import Any

from provise.api.arguments import Place


def agree(benchmark: str, table: Place) -> dict[str, Any]:
    """Measure a table's scores against its human ratings."""
    raise NotImplementedError
