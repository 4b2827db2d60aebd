"""How far prompts move the composition, and whether subjects shy away from the frame's edge."""

from collections.abc import Mapping, Sequence
from math import dist, inf
from typing import Any

from provise.tools.vtl.benchmark import BASELINE
from provise.tools.vtl.composition import VALUES, averse
from provise.verification.figures import Row, mean, rate, split_by

EXPERIMENT_KEYS = ("push", "subject", "side", "draw", "seeded")
_MAP = ("delta_x", "void_ratio")


def _against(rows: Sequence[Row], plain: Mapping[Any, Row]) -> dict[str, Any]:
    pairs = [(row, plain[_twin(row)]) for row in rows if _twin(row) in plain]
    moves = [(a["subject"], dist([a[k] for k in _MAP], [b[k] for k in _MAP])) for a, b in pairs]
    sided = [(row["subject"], averse(row["delta_x"], row["side"])) for row in rows if row["side"]]
    figures = {
        "pairs": len(pairs),
        **mean("drift", moves, (0, inf)),
        **rate("boundary_aversion", sided),
    }
    changes: dict[str, Any] = {}
    for name in VALUES:
        changes |= mean(name, [(a["subject"], a[name] - b[name]) for a, b in pairs])
    return figures | {"changes": changes}


def _twin(row: Row) -> tuple[str, str, int]:
    return row["generator"], row["subject"], row["draw"]


def experiment(measured: Sequence[Row]) -> dict[str, Any]:
    """Each image against that of the same subject and seed with no push. Empty for other images."""
    rows = [row for row in measured if "push" in row]
    plain = {_twin(row): row for row in rows if row["push"] == BASELINE}
    pushed = [row for row in rows if row["push"] != BASELINE]
    if not pushed:
        return {}
    whole = {key: value for key, value in _against(pushed, plain).items() if key != "changes"}
    pushes = {name: _against(own, plain) for name, own in split_by("push", pushed).items()}
    return whole | {"pushes": pushes}
