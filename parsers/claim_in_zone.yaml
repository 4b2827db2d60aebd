description: Whether the `dot` lies in the `zone` that a worded claim puts it in.
steps:
  - {id: claim, use: worded_claim}
  - {id: scene, use: align, params: {side: 576}}
  - {id: zone_marks, use: find_marks, params: {colour: $zone}}
  - {id: zone, use: find_outline, inputs: {marks: zone_marks}}
  - {id: marks, use: find_marks, params: {colour: $dot}}
  - {id: patch, use: find_patch, params: {thickness: 0.005, max_area: 0.08}}
  - {id: verdict, use: claim_holds}
