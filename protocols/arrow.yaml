name: arrow
description: One magenta arrow, read as an angle in the image.
metrics: [angle_error]
marks: {arrow: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image. Draw exactly one straight, flat, solid {{ marks.arrow }} arrow, about
  a third of the image's height long, with a thin shaft and one clear triangular head. Point it in
  the direction that answers the question, as that direction runs across the picture. Towards the
  camera is straight down, and away from it is straight up.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: arrow_degrees
painter: {use: arrow, params: {colour: $arrow}}
