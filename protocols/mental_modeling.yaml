name: mental_modeling
description: A choice about a scene seen in several views, as a magenta square in a corner.
shows: code
tasks: [mental_modeling]
marks: {square: "#FF00FF"}
prompt: |
  {% if views | length > 1 %}
  The {{ views | length }} images are views of one scene, in this order:
  {% for view in views %}
  - image {{ loop.index }}{{ ": " ~ view if view else "" }}
  {% endfor %}

  {% endif %}
  Question: {{ question }}

  Work out how the scene is laid out, and answer by drawing.
  {{ convention }}
  Make the shape a square, about an eighth of the image's height. Add no text.
parser: corner_choice
painter: {use: corner_square, params: {colour: $square}}
