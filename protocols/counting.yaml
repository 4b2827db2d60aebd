name: counting
description: A green star on each instance, or a magenta ring for none.
suits: how_many
tasks: [counting]
metrics: [exact_count, accuracy, exact_match, smape, mra, numeric_relative_error, numeric_absolute_error, qspatial_ratio]
marks: {marker: "#00FF00", zero: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image. Put one small, solid {{ marks.marker }} five-pointed star on each
  thing that the question counts: exactly one star for each, all of one size, and none touching
  another. Where things overlap or lie inside each other, put each star on a part that belongs to
  that thing alone. If there is no such thing, draw no star, and draw one large
  {{ marks.zero }} ring in the middle of the image instead.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: marker_count
painter: {use: stars, params: {colour: $marker, zero: $zero}}
