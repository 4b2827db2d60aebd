"""VTL's findings in words, for its tables and the report's gallery."""

from collections.abc import Mapping
from typing import Any

from provise.reports.tool_extras import Finding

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
COLLAPSE = "a centred subject with even emptiness around it"
_VERDICTS = {
    "radial_collapse": COLLAPSE,
    "centred_anti_collapse": "centred on the whole, but scattered towards the edges",
    "strong_asymmetry": "far to one side, in a mostly empty frame",
    "moderate_asymmetry": "to one side",
    "balanced": "neither to one side nor alone in the centre",
}


def explained(findings: Mapping[str, Any]) -> list[Finding]:
    if "basin" not in findings:
        return [(name, value, "") for name, value in findings.items()]
    rest = dict(findings)
    basin, cues = rest.pop("basin"), [cue.replace("_", " ") for cue in rest.pop("cues")]
    starved = "void_starvation" in rest.pop("signatures")
    collapse, verdict = rest.pop("collapse"), rest.pop("diagnosis")
    # In an older run the two came from separate tests. The collapse rate goes by `collapse`.
    if collapse in ("hard", "soft"):
        verdict = "radial_collapse"
    elif verdict == "radial_collapse":
        verdict = "balanced"
    return [
        ("verdict", verdict.replace("_", " "), _VERDICTS[verdict]),
        ("signs of collapse", cues, ""),
        ("outline", "the subject", "all the values are measured on it. The dot is its centre"),
        *((label, rest.pop(name), meaning) for name, (label, meaning) in VALUE_TERMS.items()),
        ("Δy", rest.pop("delta_y"), "how far below centre it lies, in frame heights"),
        ("basin", basin, BASIN_TERMS[basin]),
        ("void starved", starved, "whether the subject fills nearly all but the frame's rim"),
        *((name, value, "") for name, value in rest.items()),
    ]
