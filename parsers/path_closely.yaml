description: The `path` that leaves the hinted start, in so many points that no corner is cut.
steps:
  - {id: start, use: hinted_points, params: {hint: start_point, at_most: 1}}
  - {id: scene, use: align, params: {side: 576}}
  - {id: marks, use: find_marks, params: {colour: $path}}
  - {id: line, use: follow_line}
  - {id: points, use: line_points, params: {count: 400}}
