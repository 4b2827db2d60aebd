description: The option that says how the `subject` outline lies to the `object` outline.
steps:
  - {id: claims, use: option_relations}
  - {id: scene, use: align, params: {side: 576}}
  - {id: subject_marks, use: find_marks, params: {colour: $subject}}
  - {id: first, use: find_outline, inputs: {marks: subject_marks}}
  - {id: object_marks, use: find_marks, params: {colour: $object}}
  - {id: second, use: find_outline, inputs: {marks: object_marks}}
  - {id: layout, use: relate}
  - {id: choice, use: relation_choice}
