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
parser: path_closely
checks:
  - {id: kept, use: scene_kept}
  - {id: started, use: starts_at}
  - {id: clear, use: crosses_no_wall}
painter: {use: line, params: {colour: $path}}
