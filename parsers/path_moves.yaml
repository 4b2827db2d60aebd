description: The choice whose moves the `path` makes, from the `start` dot.
steps:
  - {id: options, use: move_options}
  - {id: scene, use: align, params: {side: 576}}
  - {id: start_marks, use: find_marks, params: {colour: $start}}
  - {id: start, use: find_patch, inputs: {marks: start_marks}, params: {max_area: 0.1}}
  - {id: marks, use: find_marks, params: {colour: $path}}
  - {id: line, use: follow_from_mark}
  - {id: choice, use: moves_choice}
