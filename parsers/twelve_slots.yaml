description: Which of 12 slots along the bottom holds the `square`.
steps:
  - {id: options, use: choices, params: {numbered_up_to: 12}}
  - {id: scene, use: align, params: {shows: anything}}
  - {id: marks, use: find_marks, params: {colour: $square}}
  - {id: patch, use: find_patch, params: {thickness: 0.012}}
  - {id: slot, use: slot_number, params: {slots: 12}}
