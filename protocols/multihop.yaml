name: multihop
description: A choice about the scene after some moves, as a magenta square in a corner.
shows: code
tasks: [multihop]
marks: {square: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Follow each step in your mind, without drawing it, and answer by editing the image.
  {{ convention }}
  Make the shape a square, about an eighth of the image's height. Add no text.
parser: corner_choice
painter: {use: corner_square, params: {colour: $square}}
