"""The command that measures a scorer against people."""

from pathlib import Path

import provise


def agree(benchmark: str, table: Path) -> None:
    """Measure how well a scorer agrees with human ratings."""
    provise.agree(benchmark, table)
