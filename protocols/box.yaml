name: box
description: One magenta rectangle, tight around the target.
metrics: [bbox_iou]
marks: {box: "#FF00FF"}
prompt: |
  Request: {{ question }}

  Answer by editing the image, and not with coordinates. Draw exactly one upright rectangle around
  the object or place that is asked for, as tightly as will hold all of it. Draw only its four
  sides, as an unbroken {{ marks.box }} line about 1% of the image's width thick.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: outline_box
painter: {use: box_outline, params: {colour: $box}}
