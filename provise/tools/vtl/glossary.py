"""VTL's findings in words, for its tables and the report's gallery."""

from collections.abc import Mapping
from typing import Any

from provise.reports.tool_extras import Finding
from provise.tools.vtl.composition import CENTRED_OFFSET, COLLAPSED_PULL

# Each of the five values: its label, and what it means.
VALUE_TERMS = {
    "delta_x": ("Δx", "how far right of centre the subject lies, in frame widths"),
    "void_ratio": ("void r_v", "the share of the frame that the subject leaves empty"),
    "packing_density": ("packing ρ_r", "the share of its bounding box that the subject fills"),
    "cohesion": (
        "cohesion μ",
        "near 1 if the subject's pixels lie about equally far from its centre",
    ),
    "peripheral_pull": (
        "pull x_p",
        "a blend of the other four, which rises as the subject is off centre, small or scattered",
    ),
}
BASIN_TERMS = {
    "B0": "centred",
    "B1": "pulled right",
    "B2": "pulled left",
    "B3": "far off centre in a void",
}
_OURS = "by our five cues of shape. The collapse rate counts hard and soft ones"
_AUTHORS = (
    "a separate test, which may disagree with ours: it finds a radial collapse wherever "
    f"|Δx| < {CENTRED_OFFSET:g} and x_p < {COLLAPSED_PULL:g}, whatever the shape"
)


def explained(findings: Mapping[str, Any]) -> list[Finding]:
    if "basin" not in findings:
        return [(name, value, "") for name, value in findings.items()]
    rest = dict(findings)
    basin, cues = rest.pop("basin"), [cue.replace("_", " ") for cue in rest.pop("cues")]
    starved = "void_starvation" in rest.pop("signatures")
    return [
        *((label, rest.pop(name), meaning) for name, (label, meaning) in VALUE_TERMS.items()),
        ("Δy", rest.pop("delta_y"), "how far below centre it lies, in frame heights"),
        ("basin", basin, BASIN_TERMS[basin]),
        ("our collapse test", rest.pop("collapse"), _OURS),
        ("cues that hold", cues, ""),
        ("void starved", starved, "whether the subject fills nearly all but the frame's rim"),
        ("the author's test", rest.pop("diagnosis").replace("_", " "), _AUTHORS),
        *((name, value, "") for name, value in rest.items()),
    ]
