name: prediction_path
description: A ball's bounced path in red, read by the column in which it ends.
hints: {start_point: required}
marks: {path: "#FF0000"}
prompt: |
  Question: {{ question }}

  Answer by editing the image with the ball's path. It starts at the ball, goes straight between
  bounces, and leaves each surface at the angle at which the ball met it. It ends inside the opening
  at the bottom that the ball enters first.
  {{ convention }}
  Add no text.
parser:
  steps:
    - {id: options, use: choices, params: {numbered_up_to: 12}}
    - {id: start, use: hinted_points, params: {hint: start_point, at_most: 1}}
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $path}}
    - {id: line, use: follow_line}
    - {id: column, use: end_column, params: {columns: 12, below: 0.82}}
checks:
  - {id: kept, use: scene_kept}
  - {id: started, use: starts_at}
painter: {use: bounced_line, params: {colour: $path, columns: 12}}
