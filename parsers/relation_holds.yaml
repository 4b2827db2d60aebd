description: Whether the `subject` outline has the hinted relation to the `object` outline.
steps:
  - {id: claim, use: hinted_relation, params: {hint: relation}}
  - {id: scene, use: align, params: {side: 576}}
  - {id: subject_marks, use: find_marks, params: {colour: $subject}}
  - {id: first, use: find_outline, inputs: {marks: subject_marks}}
  - {id: object_marks, use: find_marks, params: {colour: $object}}
  - {id: second, use: find_outline, inputs: {marks: object_marks}}
  - {id: layout, use: relate}
  - {id: verdict, use: relation_holds}
