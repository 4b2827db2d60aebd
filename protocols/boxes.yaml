name: boxes
description: A magenta rectangle around each target, or a cyan ring for none.
metrics: [box_f1]
marks: {box: "#FF00FF", zero: "#00FFFF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Add no text.
parser:
  steps:
    - {id: scene, use: align, params: {side: 640}}
    - {id: marks, use: find_marks, params: {colour: $box}}
    - {id: zero_marks, use: find_marks, params: {colour: $zero}}
    - {id: zero, use: find_markers, inputs: {marks: zero_marks}, params: {min_radius: 0.03}}
    - {id: boxes, use: outlined_boxes}
painter: {use: box_outlines, params: {colour: $box, zero: $zero}}
