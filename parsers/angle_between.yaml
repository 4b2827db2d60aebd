description: The angle between the `first` line and the `second`.
steps:
  - {id: scene, use: align, params: {side: 576}}
  - {id: first_marks, use: find_marks, params: {colour: $first}}
  - {id: first, use: find_segment, inputs: {marks: first_marks}}
  - {id: second_marks, use: find_marks, params: {colour: $second}}
  - {id: second, use: find_segment, inputs: {marks: second_marks}}
  - {id: angle, use: angle_between}
