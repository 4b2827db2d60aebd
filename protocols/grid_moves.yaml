name: grid_moves
description: A magenta route through a grid from a cyan dot, read as the choice that lists its moves.
suits: way_through_grid
hints: {cell: optional}
marks: {path: "#FF00FF", start: "#00FFFF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Add no text.
parser: path_moves
painter: {use: grid_route, params: {colour: $path, start: $start}}
