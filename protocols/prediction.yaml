name: prediction
description: Where a ball ends, as a magenta square in one of 12 slots along the bottom.
shows: code
tasks: [prediction]
marks: {square: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Make the shape a square that is narrower than a slot. Add no text.
parser:
  steps:
    - {id: options, use: choices, params: {numbered_up_to: 12}}
    - {id: scene, use: align, params: {shows: anything}}
    - {id: marks, use: find_marks, params: {colour: $square}}
    - {id: patch, use: find_patch, params: {thickness: 0.012}}
    - {id: slot, use: slot_number, params: {slots: 12}}
painter: {use: slot_square, params: {colour: $square, slots: 12}}
