name: grid_moves
description: A magenta route through a grid from a cyan dot, read as the choice that lists its moves.
suits: way_through_grid
order: 30
hints: {cell: optional}
marks: {path: "#FF00FF", start: "#00FFFF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Add no text.
parser:
  steps:
    - {id: options, use: move_options}
    - {id: scene, use: align, params: {side: 576}}
    - {id: start_marks, use: find_marks, params: {colour: $start}}
    - {id: start, use: find_patch, inputs: {marks: start_marks}, params: {max_area: 0.1}}
    - {id: marks, use: find_marks, params: {colour: $path}}
    - {id: line, use: follow_line}
    - {id: choice, use: moves_choice}
painter: {use: grid_route, params: {colour: $path, start: $start}}
