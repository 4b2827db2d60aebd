name: plan_heading
description: A plan from above with two arrows, read as the way that something faces or moves for a viewer.
suits: heading
order: 100
hints: {meaning: optional}
marks: {heading: "#FF00FF", viewer: "#00FF00"}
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
    - {id: bearings, use: level_bearings}
    - {id: sheet, use: plan_sheet}
    - {id: viewer_marks, use: find_marks, inputs: {scene: sheet}, params: {colour: $viewer}}
    - {id: viewer, use: find_arrow, inputs: {marks: viewer_marks}}
    - {id: heading_marks, use: find_marks, inputs: {scene: sheet}, params: {colour: $heading}}
    - {id: heading, use: find_arrow, inputs: {marks: heading_marks}}
    - {id: offset, use: plan_heading}
    - {id: choice, use: bearing_choice}
painter: {use: plan_of_heading, params: {viewer: $viewer, heading: $heading}}
