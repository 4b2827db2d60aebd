description: The option that says how the `heading` arrow is turned from the `viewer` arrow.
steps:
  - {id: bearings, use: level_bearings}
  - {id: sheet, use: plan_sheet}
  - {id: viewer_marks, use: plan_marks, params: {colour: $viewer}}
  - {id: viewer, use: find_arrow, inputs: {marks: viewer_marks}}
  - {id: heading_marks, use: plan_marks, params: {colour: $heading}}
  - {id: heading, use: find_arrow, inputs: {marks: heading_marks}}
  - {id: offset, use: plan_heading}
  - {id: choice, use: bearing_choice}
