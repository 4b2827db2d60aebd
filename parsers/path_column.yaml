description: In which of 12 columns the `path` from the hinted start ends, in the bottom 18%.
steps:
  - {id: options, use: choices, params: {numbered_up_to: 12}}
  - {id: start, use: hinted_points, params: {hint: start_point, at_most: 1}}
  - {id: scene, use: align, params: {side: 576}}
  - {id: marks, use: find_marks, params: {colour: $path}}
  - {id: line, use: follow_line}
  - {id: column, use: end_column, params: {columns: 12, below: 0.82}}
