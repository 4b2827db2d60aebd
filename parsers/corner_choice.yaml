description: Which corner holds the `square`.
steps:
  - {id: options, use: choices, params: {at_most: 4}}
  - {id: scene, use: align, params: {shows: anything}}
  - {id: marks, use: find_marks, params: {colour: $square}}
  - {id: patch, use: find_patch, params: {thickness: 0.012}}
  - {id: choice, use: corner_choice}
