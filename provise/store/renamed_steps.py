"""Components, painters and graphs that were merged, and what a protocol's step now uses instead.

A stored file keeps its old names, so its digest still holds. They are replaced as it is compiled.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue


@dataclass(frozen=True)
class Successor:
    """`inputs` gives each of its inputs as one of the old step's, or as a step to put before it.

    Without `inputs` they are the old step's. `params` are added to the old step's own.
    """

    use: str
    inputs: Mapping[str, "str | Successor"] | None = None
    params: Mapping[str, JsonValue] = field(default_factory=dict)
    renamed_params: Mapping[str, str] = field(default_factory=dict)
    version: int = 1  # At which it read as the old component did.

    def params_from(self, old: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
        return dict(self.params) | {self.renamed_params.get(k, k): v for k, v in old.items()}


MERGED_COMPONENTS = {
    "claim_holds": Successor(
        "centre_in_zone", {"patch": "patch", "zone": "zone"}, {"zone_from": "claim"}
    ),
    "follow_from_mark": Successor("follow_line", version=2),
    "layout_choice": Successor(
        "relation_choice",
        {
            "layout": Successor("relate", {"first": "first", "second": "second"}, {"tight": True}),
            "claims": "claims",
        },
    ),
    "nearest_point": Successor(
        "depth_choice",
        {
            "depth": "depth",
            "places": "points",
            "wanted": Successor("wanted_depth", {}, {"always_nearest": True}),
        },
    ),
    "option_layouts": Successor("option_relations", params={"several_may_hold": True}),
    "plan_marks": Successor("find_marks", {"scene": "sheet"}, version=2),
}
MERGED_PAINTERS = {
    "boxes_in_layout": Successor("related_boxes"),
    "circled_nearness_map": Successor(
        "nearness_map", params={"rings": "#FF0000"}, renamed_params={"colour": "rings"}
    ),
    "depth_of_places": Successor(
        "nearness_map", params={"as_asked": True}, renamed_params={"places": "points"}
    ),
    "stars_for_choice": Successor("stars"),
}
# Graphs that had a file of their own, and the library protocol that holds each.
INLINED_GRAPHS = {
    "arrow_choice": "arrow_choice",
    "arrow_compass": "arrow_compass",
    "arrow_degrees": "arrow",
    "choice_slots": "choice_slots",
    "claim_in_zone": "relation_zone",
    "closest_view": "navigation",
    "closest_view_learned": "navigation_learned",
    "depth_extreme": "depth_points",
    "dot_in_zone": "zone",
    "extreme_bar": "size_bars",
    "footprint_inside": "feasibility_footprint",
    "framed_number": "written_number",
    "marked_option": "marked_object",
    "marked_order": "ordering",
    "marker_count_choice": "counting_choice",
    "marker_points": "points",
    "nearer_circled": "depth_circled",
    "nearer_point": "depth",
    "outline_box": "box",
    "outline_boxes": "boxes",
    "overlay_mask": "mask_overlay",
    "path_closely": "maze",
    "path_column": "prediction_path",
    "path_moves": "grid_moves",
    "path_points": "trajectory",
    "piece_in_space": "fit_in_space",
    "plan_claim": "plan_relation",
    "plan_distances": "plan_distances",
    "plan_heading": "plan_heading",
    "plan_place": "plan_view",
    "relation_holds": "relation_verdict",
    "single_point": "grounding",
    "tinted_pair": "relationship",
    "twelve_slots": "prediction",
    "verdict_slots": "verdict_slots",
    "white_mask": "affordance",
    "written_length": "dimension_line",
}
