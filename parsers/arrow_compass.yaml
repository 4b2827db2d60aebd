description: The way that the `arrow` points, as one of 8 named directions.
steps:
  - {id: scene, use: align, params: {side: 576}}
  - {id: marks, use: find_marks, params: {colour: $arrow}}
  - {id: line, use: find_arrow}
  - {id: direction, use: line_direction, params: {compass: true}}
