name: arrow_compass
description: One magenta arrow, read as the nearest of 8 named directions.
metrics: [accuracy, exact_match]
marks: {arrow: "#FF00FF"}
prompt: |
  Question: {{ question }}
  {% for choice in choices if not lettered %}
  - {{ choice.text }}
  {% endfor %}

  Answer by editing the image, and not in words.
  {{ convention }}
  Left and right are the image's. Make the arrow about a third of the image's height long. Add no text.
parser:
  steps:
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $arrow}}
    - {id: line, use: find_arrow}
    - {id: direction, use: line_direction, params: {compass: true}}
painter: {use: arrow, params: {colour: $arrow}}
