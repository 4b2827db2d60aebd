name: orientation
description: The cell of a 3×3 grid that an object faces, filled blue.
suits: heading_in_picture
tasks: [orientation]
marks: {cell: "#0000FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image. Divide the whole image into a grid of 3 by 3 equal cells with thin
  black lines. Fill exactly one of the eight outer cells with solid {{ marks.cell }}: the one for
  the direction that the object faces. Front is towards the camera, back is away from it, and left
  and right are those of the image.
  - top row: back-left, back, back-right
  - middle row: left, (the centre, never filled), right
  - bottom row: front-left, front, front-right
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: direction_grid
painter: {use: grid_cell, params: {colour: $cell}}
