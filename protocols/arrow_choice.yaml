name: arrow_choice
description: One magenta arrow on the scene, read as the nearest of the directions that are offered.
suits: heading_in_picture
order: 90
hints: {meaning: optional}
marks: {arrow: "#FF00FF"}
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
    - {id: bearings, use: option_bearings, params: {axes: 2}}
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $arrow}}
    - {id: line, use: find_arrow}
    - {id: offset, use: arrow_offset}
    - {id: choice, use: bearing_choice}
painter: {use: arrow_for_choice, params: {colour: $arrow}}
