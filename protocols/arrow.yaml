name: arrow
description: One magenta arrow, read as an angle in the image.
metrics: [angle_error]
marks: {arrow: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Make the arrow about a third of the image's height long. Towards the camera is straight down, and
  away from it is straight up. Add no text.
parser:
  steps:
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $arrow}}
    - {id: line, use: find_arrow}
    - {id: direction, use: line_direction}
painter: {use: arrow, params: {colour: $arrow}}
