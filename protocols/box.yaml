name: box
description: One magenta rectangle, tight around the target.
metrics: [bbox_iou]
marks: {box: "#FF00FF"}
prompt: |
  Request: {{ question }}

  Answer by editing the image, and not with coordinates.
  {{ convention }}
  Add no text.
parser:
  steps:
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $box}}
    - {id: patch, use: find_outline}
    - {id: box, use: patch_box}
painter: {use: box_outline, params: {colour: $box}}
