name: prediction_path
description: A ball's bounced path in red, read by the column in which it ends.
hints: {start_point: required}
marks: {path: "#FF0000"}
prompt: |
  {% set x = (100 * hints.start_point[0]) | round | int %}
  {% set y = (100 * hints.start_point[1]) | round | int %}
  Question: {{ question }}

  Answer by editing the image. Draw the ball's whole path as one unbroken, solid {{ marks.path }}
  line, about 1% of the image's width thick. Start at the ball, {{ x }}% of the way from the left
  edge and {{ y }}% of the way from the top. Go straight between bounces, and leave each surface at
  the angle at which the ball met it. End the line inside the opening at the bottom that the ball
  enters first.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: path_column
checks:
  - {id: kept, use: scene_kept}
  - {id: started, use: starts_at}
painter: {use: bounced_line, params: {colour: $path, columns: 12}}
