import pytest

from provise.core.answers import kinds_in
from provise.metrics.base import METRICS, UNVERIFIED
from provise.protocols.protocol import library

SCORED = [
    (metric.name, kind)
    for metric in METRICS
    if metric.name != UNVERIFIED and metric.function.__module__.startswith("provise.")
    if not metric.name.startswith("paper_")  # These come with the authors' protocols.
    for kind in kinds_in(metric.inputs["prediction"])
    if kind != "score"
]


@pytest.mark.parametrize(("metric", "kind"), SCORED)
def test_a_task_of_any_name_has_a_protocol_for_its_kind_and_metric(metric, kind):
    assert any(p.kind == kind and metric in p.spec.metrics for p in library())
