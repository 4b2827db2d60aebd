name: relation_choice
description: Two objects outlined in two colours, read as the choice that says how they lie.
suits: place_in_picture
order: 110
hints: {meaning: optional, subj: optional, obj: optional}
marks: {subject: "#FF00FF", object: "#00FFFF"}
prompt: |
  Question: {{ question }}
  {% for choice in choices if not lettered %}
  - {{ choice.text }}
  {% endfor %}

  Answer by editing the image, and not in words.
  {{ convention }}
  Move nothing, and add no text.
parser:
  steps:
    - {id: claims, use: option_relations}
    - {id: scene, use: align, params: {side: 576}}
    - {id: subject_marks, use: find_marks, params: {colour: $subject}}
    - {id: first, use: find_outline, inputs: {marks: subject_marks}}
    - {id: object_marks, use: find_marks, params: {colour: $object}}
    - {id: second, use: find_outline, inputs: {marks: object_marks}}
    - {id: layout, use: relate, params: {tight: true}}
    - {id: choice, use: relation_choice}
painter: {use: related_boxes, params: {first: $subject, second: $object}}
