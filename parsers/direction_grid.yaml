description: Which outer cell of a 3×3 grid is filled with the colour `cell`.
steps:
  - {id: scene, use: align, params: {shows: anything}}
  - {id: marks, use: find_marks, params: {colour: $cell}}
  - {id: patch, use: find_patch, params: {thickness: 0.03}}
  - {id: direction, use: grid_direction}
