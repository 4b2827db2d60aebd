"""A benchmark's own way to its headline figure, as a weight for each task."""

from collections.abc import Mapping

from pydantic import JsonValue

from provise.core.errors import InputError, unknown
from provise.core.samples import Official
from provise.core.schema import Record
from provise.core.tables import folded

ALL = "all"


class Aggregation(Record):
    """Within a pool of tasks every sample counts alike. `mean_of` nests plain means of pools."""

    name: str
    mean_of: JsonValue = ALL

    def weighed(self, sizes: Mapping[str, int], pools: Mapping[str, str]) -> Official:
        """`sizes` counts each task's samples. A task that `pools` leaves out is in `all`."""
        members: dict[str, list[str]] = {}
        for task in sizes:
            members.setdefault(folded(pools.get(task, ALL)), []).append(task)
        weights: dict[str, float] = {}

        def share_out(node: JsonValue, share: float) -> None:
            if isinstance(node, list) and node:
                for child in node:
                    share_out(child, share / len(node))
            elif not isinstance(node, str):
                raise InputError(f"`mean_of` holds {node!r:.60}. Give pools' names, in lists.")
            elif tasks := members.get(folded(node)):
                total = sum(sizes[task] for task in tasks)
                for task in tasks:
                    weights[task] = weights.get(task, 0) + share * sizes[task] / total
            else:
                raise unknown("pool in `official`", node, members)

        share_out(self.mean_of, 1)
        return Official(name=self.name, weights=weights)
