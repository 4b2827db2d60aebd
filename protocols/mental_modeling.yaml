name: mental_modeling
description: A choice about a scene seen in several views, as a magenta square in a corner.
shows: code
tasks: [mental_modeling]
marks: {square: "#FF00FF"}
prompt: |
  {% set corners = ["top left", "top right", "bottom left", "bottom right"] %}
  {% if views | length > 1 %}
  The {{ views | length }} images are views of one scene, in this order:
  {% for view in views %}
  - image {{ loop.index }}{{ ": " ~ view if view else "" }}
  {% endfor %}

  {% endif %}
  Question: {{ question }}

  Work out how the scene is laid out, and answer by editing the first image alone.
  Draw exactly one solid {{ marks.square }} square, about an eighth of the image's height, in the
  corner that stands for the right choice:
  {% for choice in choices %}
  - {{ corners[loop.index0] }} corner: {{ choice.text }}
  {% endfor %}
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: corner_choice
painter: {use: corner_square, params: {colour: $square}}
