name: checked_line
hints: {start_point: required}
marks: {path: "#FF0000"}
prompt: "{{ question }}"
metrics: [dfd]
tasks: [trajectory]
parser:
  steps:
    - {id: start, use: hinted_points, params: {hint: start_point, at_most: 1}}
    - {id: scene, use: align}
    - {id: kept, use: scene_kept}
    - {id: marks, use: find_marks, params: {colour: $path}}
    - {id: line, use: follow_line}
    - {id: started, use: starts_at}
    - {id: clear, use: crosses_no_wall, params: {contrast: 200}}
    - {id: points, use: line_points}
painter: {use: line, params: {colour: $path}}
