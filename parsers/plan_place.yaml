description: The option that says where the `subject` dot lies from the `reference` dot, for the `viewer` arrow.
steps:
  - {id: bearings, use: option_bearings}
  - {id: sheet, use: plan_sheet}
  - {id: viewer_marks, use: plan_marks, params: {colour: $viewer}}
  - {id: viewer, use: find_arrow, inputs: {marks: viewer_marks}}
  - {id: reference_marks, use: plan_marks, params: {colour: $reference}}
  - {id: reference, use: find_markers, inputs: {marks: reference_marks}}
  - {id: subject_marks, use: plan_marks, params: {colour: $subject}}
  - {id: subject, use: find_markers, inputs: {marks: subject_marks}}
  - {id: offset, use: plan_offset}
  - {id: choice, use: bearing_choice}
