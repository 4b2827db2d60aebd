description: True for a `square` at the bottom left, false for one at the bottom right.
steps:
  - {id: scene, use: align, params: {shows: anything}}
  - {id: marks, use: find_marks, params: {colour: $square}}
  - {id: patch, use: find_patch, params: {thickness: 0.012}}
  - {id: verdict, use: slot_verdict}
