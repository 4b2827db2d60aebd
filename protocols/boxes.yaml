name: boxes
description: A magenta rectangle around each target, or a cyan ring for none.
metrics: [box_f1]
marks: {box: "#FF00FF", zero: "#00FFFF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Add no text.
parser: outline_boxes
painter: {use: box_outlines, params: {colour: $box, zero: $zero}}
