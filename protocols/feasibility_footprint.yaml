name: feasibility_footprint
description: A piece's footprint at true scale, which fits if it stays inside the space.
hints: {space: required, piece: optional}
marks: {footprint: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Keep the piece's shape, and never shrink or trim it. Add no text.
parser:
  steps:
    - {id: space, use: hinted_points, params: {hint: space, at_least: 3}}
    - {id: scene, use: align}
    - {id: marks, use: find_marks, params: {colour: $footprint}}
    - {id: shape, use: find_patch, params: {max_area: 0.9, min_solidity: 0.3}}
    - {id: patch, use: at_true_size, inputs: {patch: shape}}
    - {id: fits, use: patch_inside}
painter: {use: footprint, params: {colour: $footprint}}
