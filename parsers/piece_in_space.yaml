description: Whether the `piece` outline stays inside the `space` outline.
steps:
  - {id: scene, use: align, params: {side: 576}}
  - {id: piece_marks, use: find_marks, params: {colour: $piece}}
  - {id: piece, use: find_outline, inputs: {marks: piece_marks}}
  - {id: space_marks, use: find_marks, params: {colour: $space}}
  - {id: space, use: find_outline, inputs: {marks: space_marks}}
  - {id: verdict, use: fits_within}
