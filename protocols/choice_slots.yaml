name: choice_slots
description: Any choice, as a magenta square in its own slot along the bottom.
shows: code
metrics: [accuracy, exact_match, exact_count]
marks: {square: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by drawing, and not in words.
  {{ convention }}
  Make the shape a square that is narrower than a slot. Add no text.
parser:
  steps:
    - {id: options, use: choices}
    - {id: scene, use: align, params: {shows: anything}}
    - {id: marks, use: find_marks, params: {colour: $square}}
    - {id: patch, use: find_patch}
    - {id: choice, use: slot_choice}
painter: {use: slot_square, params: {colour: $square}}
