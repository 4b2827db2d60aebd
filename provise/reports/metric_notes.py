"""What a metric means and where it passes, in words."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from provise.core.samples import Target
from provise.metrics.base import METRICS, metric_settings

_MOST_LISTED = 4  # Values of one setting. Of more, the range is given.


@cache
def _defaults(metric: str) -> dict[str, Any]:
    fields = METRICS[metric].params.model_fields
    return {name: field.default for name, field in fields.items() if not field.is_required()}


def _words(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return value if isinstance(value, str) else json.dumps(value)


def _listed(values: list[Any]) -> str:
    distinct = list(dict.fromkeys(map(_words, values)))
    if len(distinct) <= _MOST_LISTED:
        return distinct[0] if len(distinct) == 1 else f"{' or '.join(distinct)}, by sample"
    if all(isinstance(value, int | float) for value in values):
        return f"{min(values):g} to {max(values):g}, by sample"
    return "set by each sample"


def _note(metric: str, targets: list[Target]) -> str:
    if metric not in METRICS:
        return "From a plug-in that is not installed here."
    settings: defaultdict[str, list[Any]] = defaultdict(list)
    for target in targets:
        for name, value in (_defaults(metric) | metric_settings(target)).items():
            settings[name].append(value)
    meaning = METRICS[metric].summary.replace("`", "")
    facts = ["e is the error"] if re.search(r"(?<![\w.])e(?![\w.])", meaning) else []
    facts += [f"{name} is {_listed(values)}" for name, values in settings.items()]
    return f"{meaning} Here {'; '.join(facts)}.".strip() if facts else meaning


def metric_notes(targets: Iterable[Target]) -> dict[str, str]:
    """Each of their metrics: its own description, with the limits that these targets set."""
    by_metric: defaultdict[str, list[Target]] = defaultdict(list)
    for target in targets:
        by_metric[target.metric].append(target)
    return {metric: _note(metric, own) for metric, own in by_metric.items()}
