name: trajectory
description: One red line along the path, from a given start.
tasks: [trajectory]
metrics: [dfd]
hints: {start_point: required}
marks: {path: "#FF0000"}
prompt: |
  {% set x = (100 * hints.start_point[0]) | round | int %}
  {% set y = (100 * hints.start_point[1]) | round | int %}
  Task: {{ question }}

  Answer by editing the image. Draw the path that carries out the task as one unbroken, solid
  {{ marks.path }} line, about 1% of the image's width thick. Start it {{ x }}% of the way from the
  left edge and {{ y }}% of the way from the top, and end it where the movement ends. Draw no
  branch and no second line.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: path_points
checks:
  - {id: kept, use: scene_kept}
  - {id: started, use: starts_at}
painter: {use: line, params: {colour: $path}}
