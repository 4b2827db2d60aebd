name: relation_verdict
description: Two objects outlined in two colours, read as whether a stated relation holds.
hints: {relation: required, subj: optional, obj: optional}
marks: {subject: "#FF00FF", object: "#00FFFF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Make both outlines tight, upright rectangles. Move nothing, and add no text.
parser:
  steps:
    - {id: claim, use: hinted_relation, params: {hint: relation}}
    - {id: scene, use: align, params: {side: 576}}
    - {id: subject_marks, use: find_marks, params: {colour: $subject}}
    - {id: first, use: find_outline, inputs: {marks: subject_marks}}
    - {id: object_marks, use: find_marks, params: {colour: $object}}
    - {id: second, use: find_outline, inputs: {marks: object_marks}}
    - {id: layout, use: relate}
    - {id: verdict, use: relation_holds}
painter: {use: related_boxes, params: {first: $subject, second: $object}}
