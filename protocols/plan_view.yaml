name: plan_view
description: A plan from above with two things and a viewer, read as a direction; with heights, if up or down is offered.
suits: place
order: 130
hints: {meaning: optional}
marks: {subject: "#FF00FF", reference: "#00FFFF", viewer: "#00FF00"}
prompt: |
  {% if views | length > 1 %}
  The {{ views | length }} images are views of one scene.
  {% endif %}
  Question: {{ question }}
  {% for choice in choices if not lettered %}
  - {{ choice.text }}
  {% endfor %}

  Answer by drawing, and not in words.
  {{ convention }}
  Use no other colour, and add no text.
parser:
  steps:
    - {id: bearings, use: option_bearings}
    - {id: sheet, use: plan_sheet}
    - {id: viewer_marks, use: find_marks, inputs: {scene: sheet}, params: {colour: $viewer}}
    - {id: viewer, use: find_arrow, inputs: {marks: viewer_marks}}
    - {id: reference_marks, use: find_marks, inputs: {scene: sheet}, params: {colour: $reference}}
    - {id: reference, use: find_markers, inputs: {marks: reference_marks}}
    - {id: subject_marks, use: find_marks, inputs: {scene: sheet}, params: {colour: $subject}}
    - {id: subject, use: find_markers, inputs: {marks: subject_marks}}
    - {id: offset, use: plan_offset}
    - {id: choice, use: bearing_choice}
painter:
  use: plan_of_places
  params: {viewer: $viewer, reference: $reference, subject: $subject}
