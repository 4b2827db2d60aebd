description: Which choice's slot along the bottom holds the `square`.
steps:
  - {id: options, use: choices}
  - {id: scene, use: align, params: {shows: anything}}
  - {id: marks, use: find_marks, params: {colour: $square}}
  - {id: patch, use: find_patch}
  - {id: choice, use: slot_choice}
