name: arrow_choice
description: One magenta arrow on the scene, read as the nearest of the directions that are offered.
suits: heading_in_picture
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
parser: arrow_choice
painter: {use: arrow_for_choice, params: {colour: $arrow}}
