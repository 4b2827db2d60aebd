name: maze
description: One magenta line from a given start, followed closely enough to tell if it crosses a wall.
metrics: [avoids_walls]
hints: {start_point: required}
marks: {path: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Keep the line clear of every wall and obstacle. Add no text.
parser:
  steps:
    - {id: start, use: hinted_points, params: {hint: start_point, at_most: 1}}
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $path}}
    - {id: line, use: follow_line}
    - {id: points, use: line_points, params: {count: 400}}
checks:
  - {id: kept, use: scene_kept}
  - {id: started, use: starts_at}
  - {id: clear, use: crosses_no_wall}
painter: {use: line, params: {colour: $path}}
