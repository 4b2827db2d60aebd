name: trajectory
description: One red line along the path, from a given start.
tasks: [trajectory]
metrics: [dfd]
hints: {start_point: required}
marks: {path: "#FF0000"}
prompt: |
  Task: {{ question }}

  Answer by editing the image with the path that carries out the task.
  {{ convention }}
  End the line where the movement ends. Add no text.
parser:
  steps:
    - {id: start, use: hinted_points, params: {hint: start_point, at_most: 1}}
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $path}}
    - {id: line, use: follow_line}
    - {id: points, use: line_points, params: {count: 20}}
checks:
  - {id: kept, use: scene_kept}
  - {id: started, use: starts_at}
painter: {use: line, params: {colour: $path}}
