description: Whether the `subject` dot lies in front of the `reference` dot, or behind it, as is claimed.
steps:
  - {id: bearings, use: claimed_bearing}
  - {id: sheet, use: plan_sheet}
  - {id: viewer_marks, use: plan_marks, params: {colour: $viewer}}
  - {id: viewer, use: find_arrow, inputs: {marks: viewer_marks}}
  - {id: reference_marks, use: plan_marks, params: {colour: $reference}}
  - {id: reference, use: find_markers, inputs: {marks: reference_marks}}
  - {id: subject_marks, use: plan_marks, params: {colour: $subject}}
  - {id: subject, use: find_markers, inputs: {marks: subject_marks}}
  - {id: offset, use: plan_offset}
  - {id: verdict, use: bearing_holds}
