description: The option nearest to the way that the `arrow` points.
steps:
  - {id: bearings, use: option_bearings, params: {axes: 2}}
  - {id: scene, use: align, params: {side: 576}}
  - {id: marks, use: find_marks, params: {colour: $arrow}}
  - {id: line, use: find_arrow}
  - {id: offset, use: arrow_offset}
  - {id: choice, use: bearing_choice}
