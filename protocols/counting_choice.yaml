name: counting_choice
description: A green star on each instance, read as the choice that allows that count.
suits: how_many
order: 10
marks: {marker: "#00FF00", zero: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Where things overlap or lie inside each other, mark a part that belongs to each alone. Add no text.
parser:
  steps:
    - {id: options, use: count_options}
    - {id: scene, use: align}
    - {id: marks, use: find_marks, params: {colour: $marker}}
    - {id: markers, use: find_markers}
    - {id: zero_marks, use: find_marks, params: {colour: $zero}}
    - {id: zero, use: find_markers, inputs: {marks: zero_marks}, params: {min_radius: 0.03}}
    - {id: count, use: count_markers}
    - {id: choice, use: count_choice}
painter: {use: stars, params: {colour: $marker, zero: $zero}}
