name: orientation
description: The cell of a 3×3 grid that an object faces, filled blue.
suits: heading_in_picture
tasks: [orientation]
marks: {cell: "#0000FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image. The answer is the direction that the object faces. Front is towards
  the camera, back is away from it, and left and right are those of the image.
  {{ convention }}
  Show the grid with thin black lines. Add no text.
parser: direction_grid
painter: {use: grid_cell, params: {colour: $cell}}
