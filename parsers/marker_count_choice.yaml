description: The choice that allows as many `marker` shapes as were drawn, or 0 for a large `zero` mark.
steps:
  - {id: options, use: count_options}
  - {id: scene, use: align}
  - {id: marks, use: find_marks, params: {colour: $marker}}
  - {id: markers, use: find_markers}
  - {id: zero_marks, use: find_marks, params: {colour: $zero}}
  - {id: zero, use: find_markers, inputs: {marks: zero_marks}, params: {min_radius: 0.03}}
  - {id: count, use: count_markers}
  - {id: choice, use: count_choice}
