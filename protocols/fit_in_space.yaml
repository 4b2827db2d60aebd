name: fit_in_space
description: The outlines of a free space and of a thing tried in it; true if it stays inside.
suits: whether_it_fits
order: 180
hints: {meaning: optional}
marks: {piece: "#FF00FF", space: "#00FFFF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Move nothing, and add no text.
parser:
  steps:
    - {id: scene, use: align, params: {side: 576}}
    - {id: piece_marks, use: find_marks, params: {colour: $piece}}
    - {id: piece, use: find_outline, inputs: {marks: piece_marks}}
    - {id: space_marks, use: find_marks, params: {colour: $space}}
    - {id: space, use: find_outline, inputs: {marks: space_marks}}
    - {id: verdict, use: fits_within}
painter: {use: piece_in_space, params: {piece: $piece, space: $space}}
