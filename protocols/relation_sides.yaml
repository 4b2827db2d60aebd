name: relation_sides
description: As relation_choice, for choices that also offer blocking, or outside beside a side.
suits: place_in_picture
order: 120
hints: {meaning: optional}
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
    - {id: claims, use: option_relations, params: {several_may_hold: true}}
    - {id: scene, use: align, params: {side: 576}}
    - {id: subject_marks, use: find_marks, params: {colour: $subject}}
    - {id: first, use: find_outline, inputs: {marks: subject_marks}}
    - {id: object_marks, use: find_marks, params: {colour: $object}}
    - {id: second, use: find_outline, inputs: {marks: object_marks}}
    - {id: layout, use: relate, params: {tight: true}}
    - {id: choice, use: relation_choice}
painter: {use: related_boxes, params: {first: $subject, second: $object}}
