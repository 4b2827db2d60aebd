"""The names that the code of the paper's authors writes for metrics and their settings."""

import logging
from collections.abc import Mapping
from functools import cache

from pydantic import JsonValue

from provise.metrics.base import METRICS, UNVERIFIED

log = logging.getLogger(__name__)
_METRICS = {
    "acc": "accuracy",
    "depth_ab": "accuracy",
    "exact": "exact_match",
    "iou": "bbox_iou",
    "precision": "mask_precision",
    "numeric_error": "numeric_absolute_error",
    "q_spatial_success": "qspatial_ratio",
}
# Their names for a metric's limit, and how many of its units make one of ours.
_LIMITS = {
    "correct_threshold": 1,
    "success_dfd": 1,
    "success_precision": 1,
    "correct_relative_error": 1,
    "correct_smape_percent": 100,
    "threshold_degrees": 1,
}
# The loader reads the unit, and no metric of ours divides by zero.
_UNUSED = ("unit_field", "ground_truth_unit", "epsilon", "score_scale")
_THEIR_SETTINGS = {*_LIMITS, *_UNUSED}


def our_metric(name: str | None, masked: bool = False) -> str | None:
    """`masked` says that the truth is a mask. A plug-in's metric keeps its name."""
    if name not in _METRICS or name in METRICS:
        return name
    return "mask_iou" if name == "iou" and masked else _METRICS[name]


def our_settings(metric: str, settings: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
    """A plug-in's metric, like one that scores nothing, is given its settings as they are."""
    ours = dict(settings)
    if _THEIR_SETTINGS.isdisjoint(ours) or metric == UNVERIFIED or metric not in METRICS:
        return ours
    if not METRICS[metric].function.__module__.startswith("provise."):
        return ours
    if "score_scale" in ours:
        _warn_of_scale(metric)
    own = METRICS[metric].params.model_fields
    has_limit = "threshold" in own or "tolerance" in own
    for name, units in _LIMITS.items():
        if has_limit and isinstance(limit := ours.get(name), int | float):
            ours = {k: v for k, v in ours.items() if k not in (name, "threshold", "tolerance")}
            is_error = "tolerance" in own and name != "correct_threshold"
            ours["tolerance" if is_error else "threshold"] = limit / units
    return {name: value for name, value in ours.items() if name not in _UNUSED}


@cache
def _warn_of_scale(metric: str) -> None:
    log.warning("`score_scale` is not applied: %s is scored by its usual formula.", metric)
