name: position
description: A cyan dot on one thing, read as the part of the picture that it is in.
suits: position
order: 40
hints: {meaning: optional}
marks: {dot: "#00FFFF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Move nothing, and add no text.
parser:
  steps:
    - {id: parts, use: option_parts}
    - {id: scene, use: align}
    - {id: marks, use: find_marks, params: {colour: $dot}}
    - {id: patch, use: find_patch, params: {thickness: 0.005, max_area: 0.08}}
    - {id: choice, use: part_choice}
painter: {use: dot_in_part, params: {colour: $dot}}
