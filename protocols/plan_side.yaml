name: plan_side
description: A plan from above with an arrow for a thing's front, read as its side that is turned to a dot.
suits: side
order: 140
hints: {meaning: optional}
marks: {front: "#00FF00", other: "#FF00FF"}
prompt: |
  {% if views | length > 1 %}
  The {{ views | length }} images are views of one scene.
  {% endif %}
  Question: {{ question }}

  Answer by drawing, and not in words.
  {{ convention }}
  Use no other colour, and add no text.
parser:
  steps:
    - {id: bearings, use: level_bearings}
    - {id: sheet, use: plan_sheet}
    - {id: front_marks, use: find_marks, inputs: {scene: sheet}, params: {colour: $front}}
    - {id: front, use: find_arrow, inputs: {marks: front_marks}}
    - {id: other_marks, use: find_marks, inputs: {scene: sheet}, params: {colour: $other}}
    - {id: other, use: find_markers, inputs: {marks: other_marks}}
    - {id: offset, use: side_offset}
    - {id: choice, use: bearing_choice}
painter: {use: plan_of_side, params: {front: $front, other: $other}}
