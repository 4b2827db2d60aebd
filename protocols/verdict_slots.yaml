name: verdict_slots
description: Any yes or no, as a magenta square at the bottom left or the bottom right.
shows: code
metrics: [accuracy, exact_match]
marks: {square: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by drawing, and not in words.
  {{ convention }}
  Make the shape a square, about an eighth of the image's height. Add no text.
parser:
  steps:
    - {id: scene, use: align, params: {shows: anything}}
    - {id: marks, use: find_marks, params: {colour: $square}}
    - {id: patch, use: find_patch, params: {thickness: 0.012}}
    - {id: verdict, use: slot_verdict}
painter: {use: slot_square, params: {colour: $square}}
