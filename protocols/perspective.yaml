name: perspective
description: A direction from someone else's point of view, as a blue cell of a 3×3 grid.
tasks: [perspective]
marks: {cell: "#0000FF"}
prompt: |
  Question: {{ question }}
  {% for choice in choices if not lettered %}
  - {{ choice.text }}
  {% endfor %}

  Answer by editing the image. Take the point of view that the question describes: front, back, left
  and right are that observer's own, wherever the camera is.
  {{ convention }}
  Show the grid with thin black lines. Add no text.
parser: direction_grid
painter: {use: grid_cell, params: {colour: $cell}}
