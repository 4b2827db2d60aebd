name: perspective
description: A direction from someone else's point of view, as a blue cell of a 3×3 grid.
tasks: [perspective]
marks: {cell: "#0000FF"}
prompt: |
  Question: {{ question }}
  {% for choice in choices %}
  {{ choice.label }}. {{ choice.text }}
  {% endfor %}

  Answer by editing the image. Divide the whole image into a grid of 3 by 3 equal cells with thin
  black lines. Fill exactly one of the eight outer cells with solid {{ marks.cell }}: the one for
  the direction that answers the question. Take the point of view that the question describes:
  front, back, left and right are that observer's own, wherever the camera is.
  - top row: back-left, back, back-right
  - middle row: left, (the centre, never filled), right
  - bottom row: front-left, front, front-right
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: direction_grid
painter: {use: grid_cell, params: {colour: $cell}}
