description: Every `box`, or none for a large `zero` mark.
steps:
  - {id: scene, use: align, params: {side: 640}}
  - {id: marks, use: find_marks, params: {colour: $box}}
  - {id: zero_marks, use: find_marks, params: {colour: $zero}}
  - {id: zero, use: find_markers, inputs: {marks: zero_marks}, params: {min_radius: 0.03}}
  - {id: boxes, use: outlined_boxes}
