name: multihop
description: A choice about the scene after some moves, as a magenta square in a corner.
shows: code
tasks: [multihop]
marks: {square: "#FF00FF"}
prompt: |
  {% set corners = ["top left", "top right", "bottom left", "bottom right"] %}
  Question: {{ question }}

  Follow each step in your mind, without drawing it, and answer by editing the image.
  Draw exactly one solid {{ marks.square }} square, about an eighth of the image's height, in the
  corner that stands for the right choice:
  {% for choice in choices %}
  - {{ corners[loop.index0] }} corner: {{ choice.text }}
  {% endfor %}
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: corner_choice
painter: {use: corner_square, params: {colour: $square}}
