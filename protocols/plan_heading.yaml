name: plan_heading
description: A plan from above with two arrows, read as the way that something faces or moves for a viewer.
suits: heading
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
parser: plan_heading
painter: {use: plan_of_heading, params: {viewer: $viewer, heading: $heading}}
