name: grounding
description: One cyan dot on the target.
tasks: [grounding]
metrics: [point_in_mask]
marks: {dot: "#00FFFF"}
prompt: |
  Request: {{ question }}

  Answer by editing the image. Draw exactly one small, solid {{ marks.dot }} round dot, about 3% of
  the image's width across, with its centre well inside the object or place that is asked for.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: single_point
painter: {use: dots, params: {colour: $dot}}
